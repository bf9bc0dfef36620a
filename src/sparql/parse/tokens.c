/* tokens.c: moves the parser over its tokens, and reports syntax errors. */
#include "graticule.h"

#include "lib/stringinfo.h"

#include "base/memory_limit.h"
#include "base/spelling.h"
#include "sparql/functions/catalog.h"
#include "sparql/parse/parser.h"

/* For hints only: the grammar names its keywords where it uses them. */
static const char *const keywords[] = {
    "SELECT", "WHERE",    "PREFIX",   "FILTER",  "OPTIONAL", "ORDER",     "GROUP",        "LIMIT",
    "OFFSET", "UNION",    "DISTINCT", "REDUCED", "ASK",      "CONSTRUCT", "DESCRIBE",     "FROM",
    "NAMED",  "GRAPH",    "MINUS",    "BIND",    "VALUES",   "UNDEF",     "HAVING",       "EXISTS",
    "ASC",    "DESC",     "BASE",     "VERSION", "SERVICE",  "SILENT",    "INSERT",       "DELETE",
    "DATA",   "WITH",     "USING",    "LOAD",    "INTO",     "CLEAR",     "DROP",         "CREATE",
    "ADD",    "COPY",     "MOVE",     "DEFAULT", "ALL",      "COUNT",     "SUM",          "MIN",
    "MAX",    "AVG",      "SAMPLE",   "NOT",     "IN",       "AS",        "GROUP_CONCAT", "BY",
    "TO",     "SEPARATOR"};

void
parser_advance(Parser *parser)
{
    query_tick();
    rdf_lexer_next(parser->lexer, &parser->token);
}

bool
parser_accept(Parser *parser, RdfTokenKind kind)
{
    if (!parser_at(parser, kind))
        return false;
    parser_advance(parser);
    return true;
}

void
parser_expect(Parser *parser, RdfTokenKind kind)
{
    if (!parser_accept(parser, kind))
        parser_expected(parser, psprintf("\"%s\"", rdf_token_spelling(kind)));
}

bool
parser_accept_keyword(Parser *parser, const char *keyword)
{
    if (!parser_at_keyword(parser, keyword))
        return false;
    parser_advance(parser);
    return true;
}

void
parser_expect_keyword(Parser *parser, const char *keyword)
{
    if (!parser_accept_keyword(parser, keyword))
        parser_expected(parser, keyword);
}

/* Finds what the next token may have been meant to be, if it is a word that we do not know. */
static Spelling
nearest_word(const Parser *parser)
{
    Spelling spelling = spelling_start(rdf_text_excerpt(parser->token.text));
    List *known = sparql_function_keywords();
    ListCell *cell;

    for (size_t i = 0; i < lengthof(keywords); i++)
        known = lappend(known, unconstify(char *, keywords[i]));
    foreach (cell, known)
    {
        if (!parser_at(parser, RDF_TOKEN_WORD) || parser_at_keyword(parser, lfirst(cell)))
            return spelling_start("");
        spelling_consider(&spelling, lfirst(cell));
    }
    return spelling;
}

void
parser_fail(Parser *parser, const char *format, ...)
{
    char problem[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);

    RdfPosition position = rdf_lexer_position(parser->lexer);
    Spelling spelling = nearest_word(parser);

    ereport(ERROR, (errcode(ERRCODE_SYNTAX_ERROR),
                    errmsg("SPARQL syntax error at line %lld, column %lld: %s",
                           (long long) position.line, (long long) position.column, problem),
                    errhint_spelling(&spelling)));
}

void
parser_expected(Parser *parser, const char *expected)
{
    parser_fail(parser, "expected %s, found %s", expected, rdf_token_describe(&parser->token));
}

void
parser_descend(Parser *parser)
{
    check_stack_depth();
    if (++parser->depth > SPARQL_MAX_NESTING)
        fail(ERRCODE_STATEMENT_TOO_COMPLEX, "SPARQL text nests deeper than the limit of %d levels",
             SPARQL_MAX_NESTING);
}

void
parser_ascend(Parser *parser)
{
    parser->depth--;
}
