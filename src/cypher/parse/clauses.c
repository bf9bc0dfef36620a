/* clauses.c: parses the clauses that read, and knows the keywords of all. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/parse/grammar.h"

Clause *
cypher_clause(ClauseKind kind)
{
    Clause *clause = palloc0(sizeof(Clause));

    query_tick();
    clause->kind = kind;
    if (kind == CLAUSE_WITH || kind == CLAUSE_RETURN)
        clause->projection = palloc0(sizeof(Projection));
    return clause;
}

Item *
cypher_item(Expression *expression, const char *name)
{
    Item *item = palloc(sizeof(Item));

    *item = (Item){expression, name, .has_alias = name != NULL, .variable = NO_VARIABLE};
    return item;
}

static Expression *
parse_where(Parser *parser)
{
    return take(parser, "WHERE") ? cypher_parse_expression(parser) : NULL;
}

/* Everything is indexed, and the planner has exact counts, so a hint has nothing to add. */
static void
skip_hint(Parser *parser)
{
    if (take_pair(parser, "JOIN", "ON"))
    {
        do
            expect_name(parser, "a variable");
        while (take(parser, ","));
        return;
    }
    if (!take(parser, "SCAN"))
    {
        (void) (take(parser, "TEXT") || take(parser, "RANGE") || take(parser, "POINT"));
        expect(parser, "INDEX");
        take(parser, "SEEK");
    }
    cypher_parse_postfix(parser);
    if (is_at(parser, 0, "("))
        parser->position += past_brackets(parser, 0);
}

Clause *
cypher_parse_match(Parser *parser)
{
    Clause *match = cypher_clause(CLAUSE_MATCH);

    match->span = peek(parser, 0)->span;
    if (!is_at(parser, 1, "=") && (take(parser, "REPEATABLE") || take(parser, "DIFFERENT")))
    {
        match->repeats_edges = is_at(parser, -1, "REPEATABLE");
        if (match->repeats_edges)
            expect(parser, "ELEMENTS");
        else if (!take(parser, "EDGES"))
            expect(parser, "RELATIONSHIPS");
    }
    match->paths = cypher_parse_paths(parser);
    while (take(parser, "USING"))
        skip_hint(parser);
    match->where = parse_where(parser);
    return match;
}

static Clause *
parse_unwind(Parser *parser)
{
    Clause *unwind = cypher_clause(CLAUSE_UNWIND);
    Expression *list = cypher_parse_expression(parser);

    expect(parser, "AS");
    unwind->item = cypher_item(list, expect_name(parser, "a variable"));
    return unwind;
}

Clause *
cypher_parse_for(Parser *parser)
{
    Clause *unwind = cypher_clause(CLAUSE_UNWIND);
    const char *name = expect_name(parser, "a variable");

    expect(parser, "IN");
    unwind->item = cypher_item(cypher_parse_expression(parser), name);
    unwind->span = unwind->item->expression->span;
    return unwind;
}

static Item *
parse_item(Parser *parser)
{
    Expression *expression = cypher_parse_expression(parser);
    Item *item = cypher_item(expression, take(parser, "AS") ? expect_name(parser, "a name") : NULL);

    if (item->has_alias)
        return item;

    /* A map projection is named for its subject. */
    const Expression *named =
        expression->kind == EXPRESSION_MAP_PROJECTION ? operand_of(expression, 0) : expression;

    item->has_alias = named->kind == EXPRESSION_VARIABLE;
    item->name = item->has_alias ? named->name
                                 : pnstrdup(parser->text + expression->span.start,
                                            expression->span.end - expression->span.start);
    return item;
}

/* Nulls are the greatest values, so putting them elsewhere takes a key of its own. */
static void
parse_sort_key(Parser *parser, Projection *projection)
{
    int start = parser->position;
    Item *key = cypher_item(cypher_parse_expression(parser), NULL);

    key->is_descending = take(parser, "DESC") || take(parser, "DESCENDING");
    (void) (key->is_descending || take(parser, "ASC") || take(parser, "ASCENDING"));
    if (take_pair(parser, "NULLS", "FIRST") || take_pair(parser, "NULLS", "LAST"))
    {
        int end = parser->position;
        Item *nulls = cypher_item(NULL, NULL);

        nulls->is_descending = is_at(parser, -1, "FIRST");
        parser->position = start;
        nulls->expression = cypher_expression(EXPRESSION_IS_NULL, key->expression->span,
                                              cypher_parse_expression(parser), NULL);
        parser->position = end;
        projection->order = lappend(projection->order, nulls);
    }
    projection->order = lappend(projection->order, key);
}

static void
parse_order_and_slice(Parser *parser, Projection *projection)
{
    if (take(parser, "ORDER"))
    {
        expect(parser, "BY");
        do
            parse_sort_key(parser, projection);
        while (take(parser, ","));
    }
    if (take(parser, "SKIP") || take(parser, "OFFSET"))
        projection->skip = cypher_parse_expression(parser);
    if (take(parser, "LIMIT"))
        projection->limit = cypher_parse_expression(parser);
}

static Clause *
parse_projection(Parser *parser, ClauseKind kind)
{
    Clause *clause = cypher_clause(kind);
    Projection *projection = clause->projection;

    projection->is_distinct = take(parser, "DISTINCT");
    projection->has_star = take(parser, "*");
    for (bool more = !projection->has_star || take(parser, ","); more; more = take(parser, ","))
        projection->items = lappend(projection->items, parse_item(parser));
    parse_order_and_slice(parser, projection);
    return clause;
}

static Clause *
parse_with(Parser *parser)
{
    Clause *with = parse_projection(parser, CLAUSE_WITH);

    with->where = parse_where(parser);
    return with;
}

static Clause *
parse_return(Parser *parser)
{
    return parse_projection(parser, CLAUSE_RETURN);
}

static Clause *
parse_finish(Parser *parser)
{
    return cypher_clause(CLAUSE_FINISH);
}

/* Several of GQL's statements are each a part of WITH *. */
static Clause *
with_everything(void)
{
    Clause *with = cypher_clause(CLAUSE_WITH);

    with->projection->has_star = with->projection->keeps_names = true;
    return with;
}

static Clause *
parse_let(Parser *parser)
{
    Clause *with = with_everything();

    do
    {
        const char *name = expect_name(parser, "a variable");

        expect(parser, "=");
        with->projection->items =
            lappend(with->projection->items, cypher_item(cypher_parse_expression(parser), name));
    } while (take(parser, ","));
    return with;
}

static Clause *
parse_filter(Parser *parser)
{
    Clause *with = with_everything();

    take(parser, "WHERE");
    with->where = cypher_parse_expression(parser);
    return with;
}

static Clause *
parse_page(Parser *parser)
{
    Clause *with = with_everything();

    parser->position--;
    parse_order_and_slice(parser, with->projection);
    return with;
}

static Clause *
parse_subquery(Parser *parser)
{
    Clause *call = cypher_clause(CLAUSE_SUBQUERY);

    if (take(parser, "("))
    {
        call->import_kind = take(parser, "*") ? IMPORT_ALL : IMPORT_LISTED;
        for (bool more = call->import_kind == IMPORT_LISTED && !is_at(parser, 0, ")"); more;
             more = take(parser, ","))
            call->imports = lappend(call->imports, cypher_parse_variable(parser));
        expect(parser, ")");
    }
    expect(parser, "{");
    cypher_descend(parser);
    call->query = cypher_parse_query(parser);
    parser->depth--;
    expect(parser, "}");
    if (is_at(parser, 0, "IN"))
        parser_fail(parser, UNSUPPORTED,
                    "IN TRANSACTIONS is not supported; leave it out, and commit from SQL");
    return call;
}

void
cypher_parse_yields(Parser *parser, Clause *call)
{
    if (!take(parser, "YIELD") || take(parser, "*"))
        return;
    do
    {
        Expression *column = cypher_parse_variable(parser);
        const char *name = take(parser, "AS") ? expect_name(parser, "a variable") : column->name;

        call->yields = lappend(call->yields, cypher_item(column, name));
    } while (take(parser, ","));
    call->where = parse_where(parser);
}

static Clause *
parse_call(Parser *parser)
{
    if (is_at(parser, 0, "(") || is_at(parser, 0, "{"))
        return parse_subquery(parser);

    Clause *call = cypher_clause(CLAUSE_PROCEDURE);

    call->call = cypher_parse_call(parser, false);
    cypher_parse_yields(parser, call);
    return call;
}

static Clause *
parse_optional(Parser *parser)
{
    bool is_call = take(parser, "CALL");

    if (!is_call)
        expect(parser, "MATCH");

    Clause *clause = is_call ? parse_call(parser) : cypher_parse_match(parser);

    clause->is_optional = true;
    return clause;
}

static const struct
{
    const char *keyword;
    Clause *(*parse)(Parser *parser); /* after it */
} clause_parsers[] = {
    {"MATCH", cypher_parse_match},
    {"RETURN", parse_return},
    {"WITH", parse_with},
    {"OPTIONAL", parse_optional},
    {"UNWIND", parse_unwind},
    {"CALL", parse_call},
    {"CREATE", cypher_parse_create},
    {"MERGE", cypher_parse_merge},
    {"SET", cypher_parse_set},
    {"REMOVE", cypher_parse_set},
    {"DELETE", cypher_parse_delete},
    {"DETACH", cypher_parse_delete},
    {"NODETACH", cypher_parse_delete},
    {"FOREACH", cypher_parse_foreach},
    {"FINISH", parse_finish},
    {"INSERT", cypher_parse_create},
    {"FOR", cypher_parse_for},
    {"LET", parse_let},
    {"FILTER", parse_filter},
    {"ORDER", parse_page},
    {"SKIP", parse_page},
    {"OFFSET", parse_page},
    {"LIMIT", parse_page},
};

Clause *
cypher_parse_clause(Parser *parser)
{
    int start = next_offset(parser);

    for (size_t i = 0; i < lengthof(clause_parsers); i++)
        if (take(parser, clause_parsers[i].keyword))
        {
            Clause *clause = clause_parsers[i].parse(parser);

            clause->span = span_from(parser, start);
            return clause;
        }
    return NULL;
}
