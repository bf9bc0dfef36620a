/* subqueries.c: parses the expressions that hold a query or a pattern. */
#include "graticule.h"

#include "cypher/parse/grammar.h"

/* [pattern WHERE condition | result] is COLLECT { MATCH pattern WHERE condition RETURN result }. */
Expression *
cypher_parse_pattern_comprehension(Parser *parser, int bar)
{
    Expression *collect = begin_expression(parser, EXPRESSION_COLLECT);
    Clause *result = cypher_clause(CLAUSE_RETURN);
    int outer_bar = parser->bar;

    parser->bar = bar;

    Clause *match = cypher_parse_match(parser);

    parser->bar = outer_bar;
    expect(parser, "|");
    result->span = collect->span;
    result->projection->items = list_make1(cypher_item(cypher_parse_expression(parser), " item"));
    collect->query = cypher_query(list_make2(match, result));
    collect->is_pattern = true;
    return collect;
}

/* At the bracket after EXISTS, COUNT or COLLECT. A pattern alone stands for its MATCH. */
Expression *
cypher_parse_subquery(Parser *parser, ExpressionKind kind, const char *close)
{
    Expression *subquery = begin_expression(parser, kind);

    parser->position++;
    if (is_at(parser, 0, "(") || is_at(parser, 1, "=") || is_at(parser, 0, "ANY") ||
        is_at(parser, 0, "ALL") || is_at(parser, 0, "SHORTEST") || is_at(parser, 0, "SHORTESTPATH"))
        subquery->query = cypher_query(list_make1(cypher_parse_match(parser)));
    else
        subquery->query = cypher_parse_query(parser);
    expect(parser, close);
    return subquery;
}

Expression *
cypher_parse_bare_path(Parser *parser, ExpressionKind kind)
{
    Expression *subquery = begin_expression(parser, kind);
    Clause *match = cypher_clause(CLAUSE_MATCH);

    match->span = subquery->span;
    match->paths = list_make1(cypher_parse_path(parser));
    subquery->query = cypher_query(list_make1(match));
    subquery->is_pattern = true;
    return subquery;
}

/* As a value, shortestPath() is the path or null, and allShortestPaths() the list. */
Expression *
cypher_parse_shortest(Parser *parser)
{
    Expression *all = cypher_parse_bare_path(parser, EXPRESSION_COLLECT);
    List *clauses = linitial(all->query->parts);
    PathPattern *path = linitial(((Clause *) linitial(clauses))->paths);
    Clause *result = cypher_clause(CLAUSE_RETURN);

    all->span = result->span = path->span;
    path->name = psprintf(" %d", parser->depth);
    result->projection->items =
        list_make1(cypher_item(name_reference(path->span, path->name), " item"));
    linitial(all->query->parts) = lappend(clauses, result);
    if (path->selector == SELECT_GROUPS)
        return all;
    return cypher_named_expression(EXPRESSION_CALL, all->span, "head", all, NULL);
}

/* After EXISTS. */
Expression *
cypher_parse_exists(Parser *parser)
{
    if (is_at(parser, 0, "{"))
        return cypher_parse_subquery(parser, EXPRESSION_EXISTS, "}");
    if (is_at(parser, 1, "MATCH") || cypher_is_at_pattern(parser, 1))
        return cypher_parse_subquery(parser, EXPRESSION_EXISTS, ")");

    Expression *is_null = begin_expression(parser, EXPRESSION_IS_NULL);

    expect(parser, "(");
    parse_operand(parser, is_null);
    expect(parser, ")");
    if (operand_of(is_null, 0)->kind != EXPRESSION_PROPERTY)
        cypher_fail_at(SYNTAX_ERROR(InvalidArgumentExpression), parser->text, is_null->span.start,
                       NULL, "exists() takes a pattern or a property");
    return cypher_expression(EXPRESSION_NOT, is_null->span, is_null, NULL);
}
