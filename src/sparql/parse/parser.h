/* parser.h: what the parts of the recursive-descent parser share. */
#ifndef SPARQL_PARSER_H
#define SPARQL_PARSER_H

#include "formats/rdf/lexer.h"
#include "sparql/parse/parse.h"

typedef struct NameTable NameTable;

/* What the triples being read may hold. */
typedef enum TripleSyntax
{
    ALLOW_VARIABLES = 1,
    ALLOW_BLANKS = 2,
    ALLOW_PATHS = 4
} TripleSyntax;

typedef struct Parser
{
    RdfLexer *lexer;
    RdfToken token; /* the next one to consume */
    int depth;

    const RequestText *source;
    Request *request;
    RdfText base;
    NameTable *prefixes;

    SparqlQuery *query; /* the one being read */
    NameTable *variables;
    int level;       /* the place in request->levels of the innermost query being read */
    int graph_depth; /* how many GRAPH patterns are open */
    int pattern_count;
    List *blank_variables; /* by a blank node's number: its Variable, or NO_VARIABLE */

    NameTable *blank_labels;
    int blank_scope; /* numbers the basic graph pattern being read; no label may span two */
    int scope_count;

    int syntax;        /* a set of TripleSyntax */
    List *quads;       /* gathers the statements being read */
    PatternTerm graph; /* of those statements */
    List **aggregates; /* gathers aggregates; NULL where none may stand */
} Parser;

/* tokens.c */
extern void parser_advance(Parser *parser);
extern bool parser_accept(Parser *parser, RdfTokenKind kind);
extern void parser_expect(Parser *parser, RdfTokenKind kind);
extern bool parser_accept_keyword(Parser *parser, const char *keyword);
extern void parser_expect_keyword(Parser *parser, const char *keyword);

/* Both raise 42601 at the next token. */
extern _Noreturn void parser_fail(Parser *parser, const char *format, ...)
    pg_attribute_printf(2, 3);
extern _Noreturn void parser_expected(Parser *parser, const char *expected);

/* These go around each construct that can hold itself. */
extern void parser_descend(Parser *parser);
extern void parser_ascend(Parser *parser);

static inline bool
parser_at(const Parser *parser, RdfTokenKind kind)
{
    return parser->token.kind == kind;
}

static inline bool
parser_at_keyword(const Parser *parser, const char *keyword)
{
    return rdf_token_is_keyword(&parser->token, keyword);
}

static inline bool
parser_at_iri(const Parser *parser)
{
    return parser_at(parser, RDF_TOKEN_IRI) || parser_at(parser, RDF_TOKEN_PREFIXED_NAME);
}

/* names.c */
extern NameTable *name_table_create(void);
extern SparqlQuery *parser_begin_query(Parser *parser);
extern void parser_declare_prefix(Parser *parser, RdfText name, RdfText iri);
extern RdfText parser_prefix_iri(Parser *parser, RdfText name, RdfText local);
extern void parser_begin_level(Parser *parser);
extern Variable parser_named_variable(Parser *parser, RdfText name);
extern Variable parser_hidden_variable(Parser *parser);
extern const char *parser_variable_name(const Parser *parser, Variable variable);
extern Variable parse_variable(Parser *parser);
extern PatternTerm parser_new_blank(Parser *parser);
extern PatternTerm parse_blank_label(Parser *parser);

/* terms.c */
extern void parse_prologue(Parser *parser);
extern const RdfTerm *parser_term(RdfTerm term);
extern const RdfTerm *parse_iri(Parser *parser);
extern bool parser_at_predicate(const Parser *parser);
extern const RdfTerm *parse_predicate(Parser *parser); /* an IRI or "a" */
extern bool parser_at_literal(const Parser *parser);
extern const RdfTerm *parse_literal(Parser *parser);
extern PatternTerm parse_variable_or_iri(Parser *parser);

/* paths.c */
extern PropertyPath *parse_path(Parser *parser);

/* triples.c */
extern bool parser_at_triples(const Parser *parser);
extern PatternTerm parse_triple_term(Parser *parser, int syntax); /* for VALUES and expressions */
extern List *parse_triples(Parser *parser, int syntax, PatternTerm graph);

/* translate.c */
extern Algebra *parser_node(Parser *parser, Algebra node);
extern Algebra *parser_graph_node(Parser *parser, PatternTerm name, Algebra *pattern);
extern Algebra *translate_quads(Parser *parser, List *quads);

/* patterns.c */
extern Algebra *parse_group(Parser *parser);
extern Algebra *parse_where_group(Parser *parser); /* opens with the given values */
extern Algebra *parser_given_values(Parser *parser);
extern Algebra *parse_values(Parser *parser);

/* expressions.c */
extern Expression *parser_constant(Parser *parser, const RdfTerm *term);
extern Expression *parser_membership(Parser *parser, List *arguments, bool negated); /* IN */
extern Expression *parse_expression(Parser *parser);
extern bool parser_at_constraint(const Parser *parser);
extern Expression *parse_constraint(Parser *parser);

/* query.c */
extern Algebra *parse_subquery(Parser *parser);
extern void parse_dataset(Parser *parser, const char *keyword);

/* update.c */
extern bool parser_at_update(const Parser *parser);
extern List *parse_updates(Parser *parser);

#endif
