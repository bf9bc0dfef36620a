/* queries.c: parses a script, and the queries that UNION and NEXT make of clauses. */
#include "graticule.h"

#include "cypher/parse/grammar.h"
#include "cypher/parse/parse.h"
#include "cypher/schema/parse.h"

/* What other servers take, and what serves instead. */
static const char *const refusals[][2] = {
    {"EXPLAIN", "EXPLAIN is not supported; call cypher_explain"},
    {"PROFILE", "PROFILE is not supported; call cypher_explain with run => true"},
    {"LOAD", "LOAD CSV is not supported; call graph_load, or pass the rows as a parameter"},
    {"USE", "USE is not supported; the graph is the function's first argument"},
    {"SESSION", "SESSION is not supported; the graph is the function's first argument"},
};

Query *
cypher_query(List *clauses)
{
    Query *query = palloc0(sizeof(Query));

    query->parts = list_make1(clauses);
    return query;
}

static List *
parse_clauses(Parser *parser)
{
    List *clauses = NIL;
    Clause *clause;

    while ((clause = cypher_parse_clause(parser)) != NULL)
    {
        clauses = lappend(clauses, clause);
        if (clause->kind == CLAUSE_RETURN || clause->kind == CLAUSE_FINISH)
            return clauses;
    }
    for (size_t i = 0; i < lengthof(refusals); i++)
        if (is_at(parser, 0, refusals[i][0]))
            parser_fail(parser, UNSUPPORTED, "%s", refusals[i][1]);
    if (clauses == NIL)
        fail_expected(parser, "a clause");
    return clauses;
}

static Query *
parse_union(Parser *parser)
{
    Query *query = cypher_query(parse_clauses(parser));

    while (take(parser, "UNION"))
    {
        bool is_distinct = take(parser, "DISTINCT") || !take(parser, "ALL");

        if (list_length(query->parts) > 1 && is_distinct != query->is_distinct)
            parser_fail(parser, SYNTAX_ERROR(InvalidClauseComposition),
                        "UNION and UNION ALL cannot be mixed");
        query->is_distinct = is_distinct;
        query->parts = lappend(query->parts, parse_clauses(parser));
    }
    return query;
}

/* The clauses that leave a query's result as the rows for whatever follows. */
static List *
clauses_before_next(Parser *parser, Query *query)
{
    List *clauses = linitial(query->parts);
    Clause *last = llast(clauses);

    if (last->kind == CLAUSE_FINISH)
        parser_fail(parser, SYNTAX_ERROR(InvalidClauseComposition), "NEXT cannot follow FINISH");
    if (list_length(query->parts) == 1)
    {
        if (last->kind == CLAUSE_RETURN)
            last->kind = CLAUSE_WITH;
        return clauses;
    }

    Clause *call = cypher_clause(CLAUSE_SUBQUERY);

    call->span = last->span;
    call->query = query;
    call->import_kind = IMPORT_ALL;
    return list_make1(call);
}

Query *
cypher_parse_query(Parser *parser)
{
    Query *query = parse_union(parser);

    while (take(parser, "NEXT"))
    {
        List *clauses = clauses_before_next(parser, query);
        int start = next_offset(parser);

        query = parse_union(parser);
        if (list_length(query->parts) > 1)
            cypher_fail_at(UNSUPPORTED, parser->text, start, NULL,
                           "a UNION after NEXT must be inside CALL (*) { }");
        linitial(query->parts) = list_concat(clauses, linitial(query->parts));
    }
    return query;
}

static Statement *
parse_statement(Parser *parser)
{
    Statement *statement = palloc0(sizeof(Statement));

    if (is_at(parser, 0, "CYPHER") && peek(parser, 1)->kind == LEXEME_NUMBER)
        parser->position += 2;
    statement->query = cypher_parse_schema(parser);
    if (statement->query == NULL)
        statement->query = cypher_parse_query(parser);
    return statement;
}

Script *
cypher_parse(const char *text, int length)
{
    Parser parser = {.text = text, .lexemes = cypher_lex(text, length)};
    Script *script = palloc0(sizeof(Script));

    while (parser.lexemes[parser.last].kind != LEXEME_END)
        parser.last++;
    script->text = text;
    do
        script->statements = lappend(script->statements, parse_statement(&parser));
    while (take(&parser, ";") && parser.position < parser.last);
    if (parser.position < parser.last)
        fail_expected(&parser, "a clause or the end of the query");
    pfree(parser.lexemes);
    return script;
}
