/* query.c: parses the four forms of query, with their grouping and solution modifiers. */
#include "graticule.h"

#include "common/int.h"

#include "sparql/parse/parser.h"
#include "store/model/view_iri.h"

typedef struct Assignment
{
    Variable variable;
    Expression *expression; /* NULL where the variable is only named */
} Assignment;

/* The clauses around a pattern. They are read in one order, and applied in another. */
typedef struct Clauses
{
    bool distinct;
    bool star;
    List *selected; /* of Assignment */
    List *aggregates;
} Clauses;

static Algebra *
extend(Parser *parser, Algebra *input, Assignment assignment)
{
    if (assignment.expression == NULL)
        return input;
    if (bms_is_member(assignment.variable, input->in_scope))
        parser_fail(parser, "AS cannot assign ?%s, which is already in scope",
                    parser_variable_name(parser, assignment.variable));
    return parser_node(parser, (Algebra){.kind = ALGEBRA_EXTEND,
                                         .input = input,
                                         .variable = assignment.variable,
                                         .expression = assignment.expression});
}

static VariableSet *
visible_variables(const Parser *parser, const Algebra *pattern)
{
    VariableSet *visible = NULL;

    foreach_variable (variable, pattern->in_scope)
        if (list_nth(parser->query->variable_names, variable) != NULL)
            visible = bms_add_member(visible, variable);
    return visible;
}

static void
parse_select_clause(Parser *parser, Clauses *clauses)
{
    parser_expect_keyword(parser, "SELECT");
    clauses->distinct =
        parser_accept_keyword(parser, "DISTINCT") || parser_accept_keyword(parser, "REDUCED");
    clauses->star = parser_accept(parser, RDF_TOKEN_STAR);
    parser->aggregates = &clauses->aggregates;
    while (!clauses->star &&
           (parser_at(parser, RDF_TOKEN_VARIABLE) || parser_at(parser, RDF_TOKEN_OPEN_PARENTHESIS)))
    {
        Assignment *item = palloc0(sizeof(Assignment));

        if (parser_accept(parser, RDF_TOKEN_OPEN_PARENTHESIS))
        {
            item->expression = parse_expression(parser);
            parser_expect_keyword(parser, "AS");
        }
        item->variable = parse_variable(parser);
        if (item->expression != NULL)
            parser_expect(parser, RDF_TOKEN_CLOSE_PARENTHESIS);
        clauses->selected = lappend(clauses->selected, item);
    }
    if (!clauses->star && clauses->selected == NIL)
        parser_expected(parser, "a variable, \"(\" or \"*\"");
}

static Assignment
parse_group_key(Parser *parser)
{
    Expression *expression;

    if (parser_at(parser, RDF_TOKEN_VARIABLE))
        return (Assignment){.variable = parse_variable(parser)};
    if (parser_accept(parser, RDF_TOKEN_OPEN_PARENTHESIS))
    {
        expression = parse_expression(parser);

        Variable name = parser_accept_keyword(parser, "AS") ? parse_variable(parser) : NO_VARIABLE;

        parser_expect(parser, RDF_TOKEN_CLOSE_PARENTHESIS);
        if (expression->kind == EXPRESSION_VARIABLE &&
            (name == NO_VARIABLE || name == expression->variable))
            return (Assignment){.variable = expression->variable};
        if (name != NO_VARIABLE)
            return (Assignment){name, expression};
    }
    else
        expression = parse_constraint(parser);
    return (Assignment){parser_hidden_variable(parser), expression};
}

static void
parse_group_by(Parser *parser, Algebra *group)
{
    parser->aggregates = NULL;
    parser_expect_keyword(parser, "BY");
    do
    {
        Assignment key = parse_group_key(parser);

        group->input = extend(parser, group->input, key);
        group->variables = list_append_unique_int(group->variables, key.variable);
    } while (parser_at(parser, RDF_TOKEN_VARIABLE) || parser_at_constraint(parser));
}

static bool
at_direction(const Parser *parser)
{
    return parser_at_keyword(parser, "ASC") || parser_at_keyword(parser, "DESC");
}

static List *
parse_order_by(Parser *parser)
{
    List *order = NIL;

    parser_expect_keyword(parser, "BY");
    do
    {
        OrderCondition *condition = palloc(sizeof(OrderCondition));

        condition->descending = parser_at_keyword(parser, "DESC");
        if (at_direction(parser))
        {
            parser_advance(parser);
            if (!parser_at(parser, RDF_TOKEN_OPEN_PARENTHESIS))
                parser_expected(parser, "\"(\"");
        }
        condition->expression = parser_at(parser, RDF_TOKEN_VARIABLE)
                                    ? expression_of_variable(parse_variable(parser))
                                    : parse_constraint(parser);
        order = lappend(order, condition);
    } while (parser_at(parser, RDF_TOKEN_VARIABLE) || at_direction(parser) ||
             parser_at_constraint(parser));
    return order;
}

/* A count too large to hold is as good as the largest. */
static int64
parse_count(Parser *parser)
{
    RdfText digits = parser->token.text;
    int64 count = 0;

    if (!parser_at(parser, RDF_TOKEN_INTEGER) || digits.data[0] < '0')
        parser_expected(parser, "a whole number with no sign");
    for (int i = 0; i < digits.length; i++)
        if (pg_mul_s64_overflow(count, 10, &count) ||
            pg_add_s64_overflow(count, digits.data[i] - '0', &count))
            count = PG_INT64_MAX;
    parser_advance(parser);
    return count;
}

static void
parse_slice(Parser *parser, Algebra *select)
{
    select->limit = parser_accept_keyword(parser, "LIMIT") ? parse_count(parser) : NO_LIMIT;
    if (parser_accept_keyword(parser, "OFFSET"))
        select->offset = parse_count(parser);
    if (select->limit == NO_LIMIT && parser_accept_keyword(parser, "LIMIT"))
        select->limit = parse_count(parser);
}

static void
require_grouped(Parser *parser, const Expression *expression, const VariableSet *available)
{
    check_stack_depth();
    if (expression->kind == EXPRESSION_VARIABLE && !bms_is_member(expression->variable, available))
        parser_fail(parser, "?%s must be in GROUP BY or inside an aggregate",
                    parser_variable_name(parser, expression->variable));
    for (int i = 0; i < expression->argument_count; i++)
        require_grouped(parser, expression->arguments[i], available);
}

static void
apply_selection(Parser *parser, const Clauses *clauses, bool grouped, Algebra *select)
{
    VariableSet *listed = NULL;
    ListCell *cell;

    if (clauses->star && grouped)
        parser_fail(parser, "SELECT * cannot be used with grouping");
    foreach (cell, clauses->selected)
    {
        const Assignment *item = lfirst(cell);

        if (grouped)
            require_grouped(parser,
                            item->expression ? item->expression
                                             : expression_of_variable(item->variable),
                            select->input->in_scope);
        select->input = extend(parser, select->input, *item);
        if (!bms_is_member(item->variable, listed))
            select->variables = lappend_int(select->variables, item->variable);
        listed = bms_add_member(listed, item->variable);
    }
    if (clauses->selected != NIL)
        return;
    listed = visible_variables(parser, select->input);
    foreach_variable (variable, listed)
        select->variables = lappend_int(select->variables, variable);
}

/* Reads all that follows a WHERE clause, and wraps its pattern in that. */
static Algebra *
parse_modifiers(Parser *parser, Clauses *clauses, Algebra *pattern)
{
    Algebra group = {.kind = ALGEBRA_GROUP, .input = pattern};
    Algebra select = {.kind = ALGEBRA_SELECT, .distinct = clauses->distinct};
    List *having = NIL;

    if (parser_accept_keyword(parser, "GROUP"))
        parse_group_by(parser, &group);
    parser->aggregates = &clauses->aggregates;
    if (parser_accept_keyword(parser, "HAVING"))
        do
            having = lappend(having, parse_constraint(parser));
        while (parser_at_constraint(parser));
    if (parser_accept_keyword(parser, "ORDER"))
        select.order = parse_order_by(parser);
    parser->aggregates = NULL;
    parse_slice(parser, &select);

    bool grouped = group.variables != NIL || clauses->aggregates != NIL;

    if (grouped)
    {
        group.aggregates = clauses->aggregates;
        group.visible = visible_variables(parser, pattern);
        pattern = parser_node(parser, group);
    }
    if (having != NIL)
        pattern = parser_node(
            parser, (Algebra){.kind = ALGEBRA_FILTER, .input = pattern, .conditions = having});
    if (parser_accept_keyword(parser, "VALUES"))
        pattern = algebra_join(pattern, parse_values(parser));
    select.input = pattern;
    apply_selection(parser, clauses, grouped, &select);
    return parser_node(parser, select);
}

static Algebra *
parse_where(Parser *parser)
{
    parser_accept_keyword(parser, "WHERE");
    return parse_where_group(parser);
}

Algebra *
parse_subquery(Parser *parser)
{
    Clauses clauses = {0};
    int outer_level = parser->level;

    parser_begin_level(parser);
    parse_select_clause(parser, &clauses);

    Algebra *subquery = parse_modifiers(parser, &clauses, parse_where(parser));

    parser->level = outer_level;
    return subquery;
}

void
parse_dataset(Parser *parser, const char *keyword)
{
    DatasetClause *dataset = &parser->query->dataset;

    while (parser_accept_keyword(parser, keyword))
    {
        List **graphs = parser_accept_keyword(parser, "NAMED") ? &dataset->named_graphs
                                                               : &dataset->default_graphs;

        *graphs = lappend(*graphs, unconstify(RdfTerm *, parse_iri(parser)));
    }
}

/* A template's blank node labels have nothing to do with those of any pattern. */
static List *
parse_template(Parser *parser)
{
    NameTable *outer_labels = parser->blank_labels;

    parser->blank_labels = name_table_create();
    parser_expect(parser, RDF_TOKEN_OPEN_BRACE);

    List *template =
        parse_triples(parser, ALLOW_VARIABLES | ALLOW_BLANKS, (PatternTerm){PATTERN_ABSENT});

    parser_expect(parser, RDF_TOKEN_CLOSE_BRACE);
    parser->blank_labels = outer_labels;
    return template;
}

static Algebra *
parse_construct(Parser *parser)
{
    bool short_form = !parser_at(parser, RDF_TOKEN_OPEN_BRACE);

    if (short_form)
    {
        parse_dataset(parser, "FROM");
        parser_expect_keyword(parser, "WHERE");
    }
    parser->query->template = parse_template(parser);
    if (short_form)
        return algebra_join(parser_given_values(parser),
                            translate_quads(parser, parser->query->template));
    parse_dataset(parser, "FROM");
    return parse_where(parser);
}

static void
describe(Parser *parser, PatternTerm term)
{
    PatternTerm *copy = palloc(sizeof(PatternTerm));

    *copy = term;
    parser->query->described = lappend(parser->query->described, copy);
}

static Algebra *
parse_describe(Parser *parser)
{
    bool star = parser_accept(parser, RDF_TOKEN_STAR);

    if (!star)
        do
            describe(parser, parse_variable_or_iri(parser));
        while (parser_at(parser, RDF_TOKEN_VARIABLE) || parser_at_iri(parser));
    parse_dataset(parser, "FROM");
    if (!parser_at_keyword(parser, "WHERE") && !parser_at(parser, RDF_TOKEN_OPEN_BRACE))
        return parser_given_values(parser);

    Algebra *pattern = parse_where(parser);
    VariableSet *described = star ? visible_variables(parser, pattern) : NULL;

    foreach_variable (variable, described)
        describe(parser, pattern_variable(variable));
    return pattern;
}

static SparqlQuery *
parse_query(Parser *parser)
{
    SparqlQuery *query = parser_begin_query(parser);
    Clauses clauses = {0};
    Algebra *pattern;

    if (parser_accept_keyword(parser, "CONSTRUCT"))
    {
        query->form = QUERY_CONSTRUCT;
        pattern = parse_construct(parser);
    }
    else if (parser_accept_keyword(parser, "DESCRIBE"))
    {
        query->form = QUERY_DESCRIBE;
        query->reads_default_graph = true;
        pattern = parse_describe(parser);
    }
    else
    {
        if (parser_accept_keyword(parser, "ASK"))
            query->form = QUERY_ASK;
        else if (parser_at_keyword(parser, "SELECT"))
            parse_select_clause(parser, &clauses);
        else if (parser_at_update(parser))
            parser_fail(parser, "this is an update, which only sparql_update runs");
        else
            parser_expected(parser, "SELECT, ASK, CONSTRUCT or DESCRIBE");
        parse_dataset(parser, "FROM");
        pattern = parse_where(parser);
    }
    query->pattern = parse_modifiers(parser, &clauses, pattern);
    return query;
}

Request *
sparql_parse(const RequestText *request)
{
    Parser parser = {.lexer = rdf_lexer_for_query(request->text.data, request->text.length),
                     .source = request,
                     .request = palloc0(sizeof(Request)),
                     .base = rdf_text_copy(request->base_iri),
                     .prefixes = name_table_create(),
                     .blank_labels = name_table_create()};

    List *declared = request->on_property_graph ? view_prefixes() : NIL;

    for (int i = 0; i < list_length(declared); i++)
    {
        const Prefix *prefix = list_nth(declared, i);

        parser_declare_prefix(&parser, rdf_text(prefix->name), rdf_text(prefix->iri));
    }
    parser_advance(&parser);
    parse_prologue(&parser);
    if (request->kind == REQUEST_UPDATE ||
        (request->kind == REQUEST_EITHER &&
         (parser_at_update(&parser) || parser_at(&parser, RDF_TOKEN_END))))
        parser.request->updates = parse_updates(&parser);
    else
        parser.request->query = parse_query(&parser);
    if (!parser_at(&parser, RDF_TOKEN_END))
        parser_expected(&parser, parser.request->query ? "the end of the query" : "\";\"");
    return parser.request;
}
