/* grammar.h: what the files of the recursive-descent parser share. No keyword is reserved. */
#ifndef CYPHER_GRAMMAR_H
#define CYPHER_GRAMMAR_H

#include "cypher/parse/lexer.h"

#define MAX_NESTING 256
#define MAX_TRIED 64

typedef struct Parser
{
    const char *text;
    Lexeme *lexemes;
    int position;
    int last; /* the number of LEXEME_END */
    int depth;
    int bar; /* the lexeme that parts a comprehension, and so is no operator on labels */

    /* The keywords that were looked for at one position, among which a mistake is sought. */
    int tried_at;
    int tried_count;
    const char *tried[MAX_TRIED];
} Parser;

#define parser_fail(parser, kind, ...)                                                             \
    cypher_fail_at(kind, (parser)->text, peek(parser, 0)->span.start, NULL, __VA_ARGS__)

/* lexemes.c. A word is a keyword in capitals, or else a symbol. */

extern const Lexeme *cypher_peek(const Parser *parser, int ahead);
extern bool cypher_is_at(const Parser *parser, int ahead, const char *word);
extern bool cypher_accept(Parser *parser, const char *word);
extern bool cypher_accept_pair(Parser *parser, const char *first, const char *second);
extern void cypher_expect(Parser *parser, const char *word);
extern const char *cypher_expect_name(Parser *parser, const char *what);
extern void cypher_fail_expected(Parser *parser, const char *what) __attribute__((noreturn));

/* Counts a level of nesting, which the caller takes off depth again. */
extern void cypher_descend(Parser *parser);

#define peek cypher_peek
#define is_at cypher_is_at
#define take cypher_accept
#define take_pair cypher_accept_pair
#define expect cypher_expect
#define expect_name cypher_expect_name
#define fail_expected cypher_fail_expected

static inline bool
is_at_name(const Parser *parser, int ahead)
{
    LexemeKind kind = peek(parser, ahead)->kind;

    return kind == LEXEME_WORD || kind == LEXEME_QUOTED_NAME;
}

/* How far ahead the lexeme is that follows the brackets which open so far ahead. */
static inline int
past_brackets(const Parser *parser, int ahead)
{
    return peek(parser, ahead)->partner + 1 - parser->position;
}

static inline int
next_offset(const Parser *parser)
{
    return peek(parser, 0)->span.start;
}

/* From an offset to the end of what has been read. */
static inline Span
span_from(const Parser *parser, int start)
{
    return (Span){start, Max(start, parser->lexemes[Max(parser->position - 1, 0)].span.end)};
}

/* operators.c */
extern Expression *cypher_parse_expression(Parser *parser);
extern Expression *cypher_parse_postfix(Parser *parser);

/* The rest of a comparison or a test after its left side, or NULL if none follows. */
extern Expression *cypher_parse_test(Parser *parser, Expression *left);

/* atoms.c */
extern Expression *cypher_parse_atom(Parser *parser);
extern Expression *cypher_parse_variable(Parser *parser);
extern Expression *cypher_parse_call(Parser *parser, bool needs_arguments);
extern Expression *cypher_named_expression(ExpressionKind kind, Span span, const char *name,
                                           Expression *first, Expression *second);

/* cypher_parse_atom gives it its whole span. */
static inline Expression *
begin_expression(const Parser *parser, ExpressionKind kind)
{
    return cypher_expression(kind, peek(parser, 0)->span, NULL, NULL);
}

static inline Expression *
name_reference(Span span, const char *name)
{
    return cypher_named_expression(EXPRESSION_VARIABLE, span, name, NULL, NULL);
}

static inline void
parse_operand(Parser *parser, Expression *expression)
{
    cypher_add_operand(expression, cypher_parse_expression(parser));
}

/* subqueries.c */
extern Expression *cypher_parse_pattern_comprehension(Parser *parser, int bar);
extern Expression *cypher_parse_subquery(Parser *parser, ExpressionKind kind, const char *close);
extern Expression *cypher_parse_bare_path(Parser *parser, ExpressionKind kind);
extern Expression *cypher_parse_shortest(Parser *parser);
extern Expression *cypher_parse_exists(Parser *parser);

/* literals.c */
extern Value cypher_parse_number(Parser *parser, bool is_negative);
extern LabelExpression *cypher_parse_labels(Parser *parser); /* after ":" or IS */
extern List *cypher_parse_type(Parser *parser);

/* patterns.c */
extern PathPattern *cypher_parse_path(Parser *parser);
extern List *cypher_parse_paths(Parser *parser);

/* Whether a node and a relationship start so far ahead, and not an expression in parentheses. */
extern bool cypher_is_at_pattern(const Parser *parser, int ahead);

/* clauses.c. The first gives NULL where none starts. */
extern Clause *cypher_parse_clause(Parser *parser);
extern Clause *cypher_clause(ClauseKind kind);
extern Clause *cypher_parse_match(Parser *parser);             /* after MATCH */
extern void cypher_parse_yields(Parser *parser, Clause *call); /* if there are any */
extern Clause *cypher_parse_for(Parser *parser);               /* after FOR */
extern Item *cypher_item(Expression *expression, const char *name);

/* updates.c. Each comes after its first keyword. */
extern Clause *cypher_parse_create(Parser *parser);
extern Clause *cypher_parse_set(Parser *parser);
extern Clause *cypher_parse_merge(Parser *parser);
extern Clause *cypher_parse_delete(Parser *parser);
extern Clause *cypher_parse_foreach(Parser *parser);

/* queries.c */
extern Query *cypher_parse_query(Parser *parser);
extern Query *cypher_query(List *clauses);

#endif
