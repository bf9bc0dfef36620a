/* assignment.c: tries each mapping for each relationship in turn, and then for each lone node. */
#include "graticule.h"

#include "cypher/tables/assignment.h"

#define MOST_ASSIGNMENTS 32
#define MOST_ELEMENTS 32
#define MOST_TRIES 100000

typedef struct Search
{
    const PatternJoin *join;
    MappedGraph *graph;
    int width;
    Mapping **mappings; /* by Variable */
    bool *is_turned;    /* by the number of the relationship */
    Mapping *refused;   /* one that the pattern names, and the caller may not read */
    List *found;
    int tries;
    bool has_failed;
} Search;

bool
label_is_matched(const LabelExpression *labels, const char *label)
{
    bool deciding = labels->kind != LABEL_AND;

    check_stack_depth();
    if (labels->kind == LABEL_NAME || labels->kind == LABEL_ANY)
        return labels->kind == LABEL_ANY || strcmp(labels->name, label) == 0;
    if (labels->kind == LABEL_NOT)
        return !label_is_matched(linitial(labels->operands), label);
    for (int i = 0; i < list_length(labels->operands); i++)
        if (label_is_matched(list_nth(labels->operands, i), label) == deciding)
            return deciding;
    return !deciding;
}

JoinedElement *
assigned_element(const Assignment *assignment, const Expression *expression)
{
    return expression->kind == EXPRESSION_VARIABLE && expression->variable < assignment->width
               ? assignment->elements[expression->variable]
               : NULL;
}

SourceColumn *
assigned_column(const JoinedElement *element, TermId key)
{
    SourceColumn *column = mapping_column(element->mapping, key);

    if (column != NULL && !column->is_readable)
        mapping_refuse(element->mapping, column);
    return column;
}

const char *
sql_same_element(JoinedElement *left, JoinedElement *right)
{
    if (left->mapping != right->mapping)
        return "false";
    return psprintf("(%s)",
                    sql_keys_equal(left->alias, joined_key(left), right->alias, joined_key(right)));
}

static bool
has_label_member(const PatternJoin *join, Variable node)
{
    for (int i = 0; i < join->label_count; i++)
        if (bms_is_member(node, join->members[i].binds))
            return true;
    return false;
}

static bool
labels_allow(const PatternJoin *join, Variable variable, const Mapping *mapping)
{
    for (const JoinMember *label = join->members; label < join->members + join->label_count;
         label++)
        if (bms_is_member(variable, label->binds) &&
            label->pattern.places[FACT_OBJECT].id != mapping->label)
            return false;
    for (int i = 0; i < list_length(join->conditions); i++)
    {
        const Expression *test =
            ((const PendingCondition *) list_nth(join->conditions, i))->expression;

        if (test->kind == EXPRESSION_LABELS &&
            expression_is_variable(operand_of(test, 0), variable) &&
            !label_is_matched(test->labels, mapping->definition->label))
            return false;
    }
    return true;
}

static void
join_relationship(const Search *search, Assignment *assignment, int number)
{
    const EdgeUse *use = list_nth(search->join->uses, number);
    bool is_turned = search->is_turned[number];
    JoinedElement *from = assignment->elements[is_turned ? use->to : use->from];
    JoinedElement *to = assignment->elements[is_turned ? use->from : use->to];
    Mapping *edges = search->mappings[use->variable];

    assignment->elements[use->variable] = join_edge(&assignment->join, edges, from, to);
    assignment->rows *=
        mapping_estimate(edges) / mapping_estimate(from->mapping) / mapping_estimate(to->mapping);

    /* A loop matches once. */
    if (is_turned && from->mapping == to->mapping)
        assignment->join.condition =
            sql_and(assignment->join.condition, psprintf("NOT %s", sql_same_element(from, to)));
}

static void
add_assignment(Search *search)
{
    Assignment *assignment = palloc(sizeof(Assignment));

    *assignment = (Assignment){.elements = palloc0(search->width * sizeof(JoinedElement *)),
                               .width = search->width,
                               .rows = 1};
    foreach_variable (node, search->join->nodes)
    {
        assignment->elements[node] = join_vertex(&assignment->join, search->mappings[node]);
        assignment->rows *= mapping_estimate(search->mappings[node]);
    }
    for (int i = 0; i < list_length(search->join->uses); i++)
        join_relationship(search, assignment, i);
    for (int i = 0; i < list_length(assignment->join.elements); i++)
        search->has_failed |=
            ((JoinedElement *) list_nth(assignment->join.elements, i))->mapping->source->is_foreign;
    search->found = lappend(search->found, assignment);
    search->has_failed |= list_length(search->found) > MOST_ASSIGNMENTS;
}

static bool
may_try(Search *search)
{
    CHECK_FOR_INTERRUPTS();
    search->has_failed |= ++search->tries > MOST_TRIES;
    return !search->has_failed;
}

static void
assign_nodes(Search *search, int node)
{
    do
        node = bms_next_member(search->join->nodes, node);
    while (node >= 0 && search->mappings[node] != NULL);
    if (node < 0)
        add_assignment(search);
    for (int i = 0; node >= 0 && i < search->graph->count && may_try(search); i++)
    {
        Mapping *vertices = &search->graph->mappings[i];

        if (mapping_is_edge(vertices) || !labels_allow(search->join, node, vertices))
            continue;
        search->mappings[node] = vertices;
        if (mapping_is_readable(vertices))
            assign_nodes(search, node);
        else if (has_label_member(search->join, node))
            search->refused = vertices;
        search->mappings[node] = NULL;
    }
}

static bool
place_node(Search *search, Variable node, Mapping *vertices)
{
    if (search->mappings[node] != NULL)
        return search->mappings[node] == vertices;
    search->mappings[node] = vertices;
    return labels_allow(search->join, node, vertices);
}

static bool
names_hidden_node(const Search *search, Variable node)
{
    return has_label_member(search->join, node) && !mapping_is_readable(search->mappings[node]);
}

static void assign_edges(Search *search, int number);

static void
try_edges(Search *search, int number, Mapping *edges, bool is_turned)
{
    const EdgeUse *use = list_nth(search->join->uses, number);
    const ElementPattern *pattern = linitial(use->segment->edges);
    Mapping *before[] = {search->mappings[use->from], search->mappings[use->to]};

    search->mappings[use->variable] = edges;
    search->is_turned[number] = is_turned;
    if (place_node(search, use->from, mapping_end(edges, is_turned ? END_TO : END_FROM)) &&
        place_node(search, use->to, mapping_end(edges, is_turned ? END_FROM : END_TO)))
    {
        if (mapping_is_readable(edges))
            assign_edges(search, number + 1);
        else if (pattern->types != NIL || names_hidden_node(search, use->from) ||
                 names_hidden_node(search, use->to))
            search->refused = edges;
    }
    search->mappings[use->from] = before[0];
    search->mappings[use->to] = before[1];
}

static bool
types_allow(const List *types, const Mapping *edges)
{
    for (int i = 0; i < list_length(types); i++)
        if (strcmp(list_nth(types, i), edges->definition->label) == 0)
            return true;
    return types == NIL;
}

static void
assign_edges(Search *search, int number)
{
    if (number == list_length(search->join->uses))
    {
        assign_nodes(search, -1);
        return;
    }

    const EdgeUse *use = list_nth(search->join->uses, number);
    const ElementPattern *pattern = linitial(use->segment->edges);

    for (int i = 0; i < search->graph->count && may_try(search); i++)
    {
        Mapping *edges = &search->graph->mappings[i];

        if (!mapping_is_edge(edges) || mapping_is_dormant(edges) ||
            !types_allow(pattern->types, edges) ||
            !labels_allow(search->join, use->variable, edges))
            continue;
        try_edges(search, number, edges, false);
        if (pattern->direction == DIRECTION_BOTH && use->from != use->to)
            try_edges(search, number, edges, true);
    }
}

bool
find_assignments(const PatternJoin *join, List **assignments)
{
    const Execution *execution = join->chain->execution;
    int width = execution->engine->width;
    Search search = {join, graph_mapped(execution->graph), width,
                     palloc0(width * sizeof(Mapping *)),
                     palloc(list_length(join->uses) * sizeof(bool))};

    if (bms_num_members(join->nodes) + list_length(join->uses) > MOST_ELEMENTS)
        return false;
    assign_edges(&search, 0);
    if (!search.has_failed && search.found == NIL && search.refused != NULL)
        mapping_refuse(search.refused, NULL);
    *assignments = search.found;
    return !search.has_failed;
}
