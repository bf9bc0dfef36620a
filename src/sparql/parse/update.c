/* update.c: parses the operations of an update request. */
#include "graticule.h"

#include "sparql/parse/parser.h"

static List *
parse_quads(Parser *parser, int syntax)
{
    List *quads = NIL;

    parser_expect(parser, RDF_TOKEN_OPEN_BRACE);
    for (;;)
    {
        quads = list_concat(quads, parse_triples(parser, syntax, (PatternTerm){PATTERN_ABSENT}));
        if (!parser_accept_keyword(parser, "GRAPH"))
            break;

        PatternTerm graph = syntax & ALLOW_VARIABLES ? parse_variable_or_iri(parser)
                                                     : pattern_constant(parse_iri(parser));

        parser_expect(parser, RDF_TOKEN_OPEN_BRACE);
        quads = list_concat(quads, parse_triples(parser, syntax, graph));
        parser_expect(parser, RDF_TOKEN_CLOSE_BRACE);
        parser_accept(parser, RDF_TOKEN_DOT);
    }
    parser_expect(parser, RDF_TOKEN_CLOSE_BRACE);
    return quads;
}

/* Reads from the first template on. A template's blank node labels are its own. */
static void
parse_templates(Parser *parser, Update *update, bool deletes)
{
    NameTable *outer_labels = parser->blank_labels;

    parser->blank_labels = name_table_create();
    if (deletes)
        update->deleted = parse_quads(parser, ALLOW_VARIABLES);
    if (!deletes || parser_accept_keyword(parser, "INSERT"))
        update->inserted = parse_quads(parser, ALLOW_VARIABLES | ALLOW_BLANKS);
    parser->blank_labels = outer_labels;
    parse_dataset(parser, "USING");
    parser_expect_keyword(parser, "WHERE");
    update->where->pattern = parse_where_group(parser);
}

static void
parse_modify(Parser *parser, Update *update)
{
    update->where = parser_begin_query(parser);
    parser->blank_scope = ++parser->scope_count;
    if (parser_accept_keyword(parser, "WITH"))
        update->target = parse_iri(parser);

    bool deletes = parser_accept_keyword(parser, "DELETE");

    if (!deletes && !parser_accept_keyword(parser, "INSERT"))
        parser_expected(parser, "DELETE or INSERT");
    if (update->target == NULL && parser_accept_keyword(parser, "DATA"))
    {
        if (deletes)
            update->deleted = parse_quads(parser, 0);
        else
            update->inserted = parse_quads(parser, ALLOW_BLANKS);
        update->where->pattern = parser_node(parser, (Algebra){.kind = ALGEBRA_JOIN});
    }
    else if (update->target == NULL && deletes && parser_accept_keyword(parser, "WHERE"))
    {
        update->deleted = parse_quads(parser, ALLOW_VARIABLES);
        update->where->pattern =
            algebra_join(parser_given_values(parser), translate_quads(parser, update->deleted));
    }
    else
        parse_templates(parser, update, deletes);
}

static void
parse_target(Parser *parser, Update *update)
{
    parser_expect_keyword(parser, "GRAPH");
    update->target = parse_iri(parser);
}

static void
parse_load(Parser *parser, Update *update)
{
    update->source = parse_iri(parser);
    if (parser_accept_keyword(parser, "INTO"))
        parse_target(parser, update);
}

static void
parse_cleared(Parser *parser, Update *update)
{
    if (parser_accept_keyword(parser, "ALL"))
        update->default_graph = update->all_named = true;
    else if (parser_accept_keyword(parser, "DEFAULT"))
        update->default_graph = true;
    else if (parser_accept_keyword(parser, "NAMED"))
        update->all_named = true;
    else if (parser_at_keyword(parser, "GRAPH"))
        parse_target(parser, update);
    else
        parser_expected(parser, "GRAPH, DEFAULT, NAMED or ALL");
}

static const RdfTerm *
parse_graph_or_default(Parser *parser)
{
    if (parser_accept_keyword(parser, "DEFAULT"))
        return NULL;
    parser_accept_keyword(parser, "GRAPH");
    return parse_iri(parser);
}

static void
parse_transfer(Parser *parser, Update *update)
{
    update->source = parse_graph_or_default(parser);
    parser_expect_keyword(parser, "TO");
    update->target = parse_graph_or_default(parser);
}

/* Each reads what follows its keyword and SILENT. */
static void (*const management_parsers[])(Parser *, Update *) = {
    [UPDATE_LOAD] = parse_load,     [UPDATE_CREATE] = parse_target, [UPDATE_CLEAR] = parse_cleared,
    [UPDATE_DROP] = parse_cleared,  [UPDATE_ADD] = parse_transfer,  [UPDATE_COPY] = parse_transfer,
    [UPDATE_MOVE] = parse_transfer,
};

/* The UpdateKind that the next token starts, or -1. */
static int
update_at(const Parser *parser)
{
    if (parser_at_keyword(parser, "INSERT") || parser_at_keyword(parser, "DELETE") ||
        parser_at_keyword(parser, "WITH"))
        return UPDATE_MODIFY;
    for (int kind = UPDATE_LOAD; kind <= UPDATE_MOVE; kind++)
        if (parser_at_keyword(parser, update_names[kind]))
            return kind;
    return -1;
}

bool
parser_at_update(const Parser *parser)
{
    return update_at(parser) >= 0;
}

static Update *
parse_update(Parser *parser)
{
    Update *update = palloc0(sizeof(Update));

    if (!parser_at_update(parser))
        parser_expected(parser, "an update, such as INSERT or DELETE");
    update->kind = update_at(parser);
    if (update->kind == UPDATE_MODIFY)
        parse_modify(parser, update);
    else
    {
        parser_advance(parser);
        update->silent = parser_accept_keyword(parser, "SILENT");
        management_parsers[update->kind](parser, update);
    }
    return update;
}

List *
parse_updates(Parser *parser)
{
    List *updates = NIL;

    while (!parser_at(parser, RDF_TOKEN_END))
    {
        updates = lappend(updates, parse_update(parser));
        if (!parser_accept(parser, RDF_TOKEN_SEMICOLON))
            break;
        parse_prologue(parser);
    }
    return updates;
}
