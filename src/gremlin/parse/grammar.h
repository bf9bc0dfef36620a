/* grammar.h: what the parts of the parser share. */
#ifndef GREMLIN_GRAMMAR_H
#define GREMLIN_GRAMMAR_H

#include "base/spelling.h"
#include "gremlin/parse/lexer.h"
#include "gremlin/parse/syntax.h"

/* How deep traversals, predicates and collections may lie inside each other. */
#define GREMLIN_NESTING_LIMIT 256

typedef struct Parser
{
    const char *text;
    const Lexeme *at;
    const ValueSet *parameters;
    Script *script;
    int depth;
    List *variables;   /* the Variables so far that a negation around them would concern */
    bool has_map_keys; /* select(keys) has come, so tokens such as T.id may be data */
} Parser;

static inline bool
grammar_accept(Parser *parser, int kind)
{
    if (parser->at->kind != kind)
        return false;
    parser->at++;
    return true;
}

static inline bool
lexeme_is_name(const Lexeme *lexeme, const char *name)
{
    return lexeme->kind == LEXEME_NAME && strcmp(lexeme->value.string, name) == 0;
}

/* Raises an error at the current lexeme. */
extern void grammar_expected(const Parser *parser, const char *what) __attribute__((noreturn));

/* Raises an error for a name that is no known one of its kind, such as "step". */
extern void grammar_unknown(const Parser *parser, const Lexeme *name, const char *kind,
                            const Spelling *spelling) __attribute__((noreturn));

extern const Lexeme *grammar_expect(Parser *parser, int kind, const char *what);

/* Reads a name and its arguments. Raises an error unless the signatures take them. */
extern ValueList *parse_call_arguments(Parser *parser, const char *signatures);

/* From "g" on. */
extern Statement *parse_statement(Parser *parser);

/* Steps parted by dots, from the first one's name on. */
extern Traversal *parse_chain(Parser *parser);

/* Any argument (literals.c). */
extern Value parse_value(Parser *parser);

/* Values in parentheses. */
extern ValueList *parse_arguments(Parser *parser);

/* A bare name. It is a variable until one of the next two makes it a token (variables.c). */
extern Value grammar_variable(Parser *parser, const Lexeme *name);

/* first_variable is how long parser->variables was before the arguments. */
extern void grammar_resolve_arguments(Parser *parser, const Lexeme *name, const char *signatures,
                                      ValueList *arguments, int first_variable);
extern void grammar_resolve_entry(const Parser *parser, Value *key, Value *value);

/* Raises 22023 if a name that has this meaning in its place is also a parameter's. */
extern void grammar_check_not_parameter(const Parser *parser, const char *name, int offset,
                                        const char *meaning);

/* Makes it an error for one variable, or for all from first_variable on, to be null. */
extern void grammar_refuse_null(Value value, const char *user);
extern void grammar_negate(Parser *parser, int first_variable, const char *user);

/* family may be NULL (constants.c). */
extern bool grammar_find_token(const char *family, const char *name, Token *token);

/* What a name such as T.id or PageRank.times stands for. Raises an error if it is unknown. */
extern Value grammar_constant(const Parser *parser, const Lexeme *family, const Lexeme *name);

/* Raises 22023 unless a with() names an option of its step, or a provider's. */
extern void grammar_check_option(const Parser *parser, const Step *step, const Step *with);

/* Offers the names of predicates and literal functions. */
extern void spelling_consider_functions(Spelling *spelling);

#endif
