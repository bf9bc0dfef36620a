/* patterns.c: parses what stands between the braces of a graph pattern. */
#include "graticule.h"

#include "sparql/parse/parser.h"

/* A group's filters are kept apart, since those of an OPTIONAL also see its left side. */
typedef struct Group
{
    Algebra *pattern;
    List *conditions;
} Group;

static Group parse_group_parts(Parser *parser, Algebra *start);

static const RdfTerm *
parse_data_value(Parser *parser)
{
    if (parser_accept_keyword(parser, "UNDEF"))
        return NULL;
    if (parser_at_literal(parser))
        return parse_literal(parser);
    if (parser_at(parser, RDF_TOKEN_OPEN_TRIPLE))
        return parse_triple_term(parser, 0).constant;
    if (!parser_at_iri(parser))
        parser_expected(parser, "an IRI, a literal or UNDEF");
    return parse_iri(parser);
}

Algebra *
parse_values(Parser *parser)
{
    Algebra node = {.kind = ALGEBRA_VALUES};
    bool in_parentheses = parser_accept(parser, RDF_TOKEN_OPEN_PARENTHESIS);

    if (!in_parentheses)
        node.variables = list_make1_int(parse_variable(parser));
    while (in_parentheses && !parser_accept(parser, RDF_TOKEN_CLOSE_PARENTHESIS))
    {
        Variable variable = parse_variable(parser);

        if (list_member_int(node.variables, variable))
            parser_fail(parser, "VALUES lists ?%s twice", parser_variable_name(parser, variable));
        node.variables = lappend_int(node.variables, variable);
    }
    parser_expect(parser, RDF_TOKEN_OPEN_BRACE);
    while (!parser_accept(parser, RDF_TOKEN_CLOSE_BRACE))
    {
        const RdfTerm **row = palloc(list_length(node.variables) * sizeof(RdfTerm *));

        if (in_parentheses)
            parser_expect(parser, RDF_TOKEN_OPEN_PARENTHESIS);
        for (int i = 0; i < list_length(node.variables); i++)
            row[i] = parse_data_value(parser);
        if (in_parentheses)
            parser_expect(parser, RDF_TOKEN_CLOSE_PARENTHESIS);
        node.rows = lappend(node.rows, row);
    }
    return parser_node(parser, node);
}

static bool
is_named_in(const List *names, const char *name)
{
    for (int i = 0; i < list_length(names); i++)
        if (strcmp(list_nth(names, i), name) == 0)
            return true;
    return false;
}

Algebra *
parser_given_values(Parser *parser)
{
    Algebra *pattern = parser_node(parser, (Algebra){.kind = ALGEBRA_JOIN});
    ListCell *cell;

    foreach (cell, parser->source->values)
    {
        const GivenValues *given = lfirst(cell);

        CHECK_FOR_INTERRUPTS();
        if (!is_named_in(list_nth(parser->source->levels, parser->level), given->name))
            continue;

        Algebra values = {.kind = ALGEBRA_VALUES,
                          .variables =
                              list_make1_int(parser_named_variable(parser, rdf_text(given->name))),
                          .rows = given->rows,
                          .is_given = true};

        pattern = algebra_join(pattern, parser_node(parser, values));
    }
    return pattern;
}

static Algebra *
parse_optional(Parser *parser, Algebra *before)
{
    Group right = parse_group_parts(parser, NULL);

    return parser_node(parser, (Algebra){.kind = ALGEBRA_OPTIONAL,
                                         .input = before,
                                         .right = right.pattern,
                                         .conditions = right.conditions});
}

/* The variables that a pattern gives values to, rather than matches, and that show outside it. */
static VariableSet *
assigned_variables(const Algebra *node)
{
    VariableSet *assigned = NULL;

    check_stack_depth();
    if (node == NULL)
        return NULL;
    if (node->kind == ALGEBRA_VALUES)
        return node->is_given ? NULL : bms_copy(node->in_scope);
    if (node->kind == ALGEBRA_EXTEND)
        assigned = bms_make_singleton(node->variable);
    for (int i = 0; i < list_length(node->children); i++)
        assigned = bms_join(assigned, assigned_variables(list_nth(node->children, i)));
    if (node->kind != ALGEBRA_MINUS)
        assigned = bms_join(assigned, assigned_variables(node->right));
    return bms_int_members(bms_join(assigned, assigned_variables(node->input)), node->in_scope);
}

static Algebra *
parse_lateral(Parser *parser, Algebra *before)
{
    Algebra *right = parse_group(parser);
    Variable clash =
        bms_next_member(bms_int_members(assigned_variables(right), before->in_scope), -1);

    if (clash >= 0)
        parser_fail(parser, "LATERAL cannot assign ?%s, which is already in scope",
                    parser_variable_name(parser, clash));
    return parser_node(parser, (Algebra){.kind = ALGEBRA_LATERAL, .input = before, .right = right});
}

static Algebra *
parse_minus(Parser *parser, Algebra *before)
{
    return parser_node(
        parser, (Algebra){.kind = ALGEBRA_MINUS, .input = before, .right = parse_group(parser)});
}

static Algebra *
parse_graph(Parser *parser, Algebra *before)
{
    PatternTerm name = parse_variable_or_iri(parser);

    parser->graph_depth++;

    Algebra *pattern = parse_group(parser);

    parser->graph_depth--;
    return algebra_join(before, parser_graph_node(parser, name, pattern));
}

static Algebra *
parse_service(Parser *parser, Algebra *before)
{
    Algebra node = {.kind = ALGEBRA_SERVICE, .silent = parser_accept_keyword(parser, "SILENT")};

    parse_variable_or_iri(parser);
    node.in_scope = parse_group(parser)->in_scope;
    return algebra_join(before, parser_node(parser, node));
}

static Algebra *
parse_bind(Parser *parser, Algebra *before)
{
    Algebra node = {.kind = ALGEBRA_EXTEND, .input = before};

    parser_expect(parser, RDF_TOKEN_OPEN_PARENTHESIS);
    node.expression = parse_expression(parser);
    parser_expect_keyword(parser, "AS");
    node.variable = parse_variable(parser);
    if (bms_is_member(node.variable, before->in_scope))
        parser_fail(parser, "BIND cannot assign ?%s, which is already in scope",
                    parser_variable_name(parser, node.variable));
    parser_expect(parser, RDF_TOKEN_CLOSE_PARENTHESIS);
    return parser_node(parser, node);
}

static Algebra *
parse_inline_data(Parser *parser, Algebra *before)
{
    return algebra_join(before, parse_values(parser));
}

static Algebra *
parse_union(Parser *parser, Algebra *before)
{
    List *branches = NIL;

    do
        branches = lappend(branches, parse_group(parser));
    while (parser_accept_keyword(parser, "UNION"));
    if (list_length(branches) == 1)
        return algebra_join(before, linitial(branches));
    return algebra_join(
        before, parser_node(parser, (Algebra){.kind = ALGEBRA_UNION, .children = branches}));
}

/* Each reads what follows its keyword, and combines that with the group so far. */
static const struct
{
    const char *keyword;
    Algebra *(*parse)(Parser *parser, Algebra *before);
} elements[] = {
    {"OPTIONAL", parse_optional}, {"MINUS", parse_minus}, {"GRAPH", parse_graph},
    {"SERVICE", parse_service},   {"BIND", parse_bind},   {"VALUES", parse_inline_data},
    {"LATERAL", parse_lateral},
};

static Algebra *
parse_element(Parser *parser, Algebra *before)
{
    for (size_t i = 0; i < lengthof(elements); i++)
        if (parser_accept_keyword(parser, elements[i].keyword))
            return elements[i].parse(parser, before);
    if (!parser_at(parser, RDF_TOKEN_OPEN_BRACE))
        parser_expected(parser, "a pattern or \"}\"");
    return parse_union(parser, before);
}

/* Splits a && b, so that each half can be tested as early as its own variables allow. */
static List *
add_condition(List *conditions, Expression *condition)
{
    if (condition->kind != EXPRESSION_AND)
        return lappend(conditions, condition);
    for (int i = 0; i < condition->argument_count; i++)
        conditions = add_condition(conditions, condition->arguments[i]);
    return conditions;
}

static Group
parse_elements(Parser *parser, Algebra *start)
{
    Group group = {start != NULL ? start : parser_node(parser, (Algebra){.kind = ALGEBRA_JOIN})};
    int scope = ++parser->scope_count;

    for (;;)
    {
        parser->blank_scope = scope;

        List *quads = parse_triples(parser, ALLOW_VARIABLES | ALLOW_BLANKS | ALLOW_PATHS,
                                    (PatternTerm){PATTERN_ABSENT});

        if (quads != NIL)
            group.pattern = algebra_join(group.pattern, translate_quads(parser, quads));
        if (parser_at(parser, RDF_TOKEN_CLOSE_BRACE))
            return group;
        if (parser_accept_keyword(parser, "FILTER"))
            group.conditions = add_condition(group.conditions, parse_constraint(parser));
        else
        {
            group.pattern = parse_element(parser, group.pattern);
            scope = ++parser->scope_count;
        }
        parser_accept(parser, RDF_TOKEN_DOT);
    }
}

/* start, unless NULL, is a pattern that the group opens with. */
static Group
parse_group_parts(Parser *parser, Algebra *start)
{
    List **outer_aggregates = parser->aggregates;

    parser->aggregates = NULL;
    parser_descend(parser);
    parser_expect(parser, RDF_TOKEN_OPEN_BRACE);

    bool is_subquery = parser_at_keyword(parser, "SELECT");
    Group group = is_subquery ? (Group){parse_subquery(parser)} : parse_elements(parser, start);

    if (is_subquery && start != NULL)
        group.pattern = algebra_join(start, group.pattern);
    parser_expect(parser, RDF_TOKEN_CLOSE_BRACE);
    parser_ascend(parser);
    parser->aggregates = outer_aggregates;
    return group;
}

static Algebra *
filtered(Parser *parser, Group group)
{
    if (group.conditions == NIL)
        return group.pattern;
    return parser_node(
        parser,
        (Algebra){.kind = ALGEBRA_FILTER, .input = group.pattern, .conditions = group.conditions});
}

Algebra *
parse_group(Parser *parser)
{
    return filtered(parser, parse_group_parts(parser, NULL));
}

Algebra *
parse_where_group(Parser *parser)
{
    return filtered(parser, parse_group_parts(parser, parser->source->values == NIL
                                                          ? NULL
                                                          : parser_given_values(parser)));
}
