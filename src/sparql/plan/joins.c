/* joins.c: describes the patterns of a group to the engine, as the members of a join. */
#include "graticule.h"

#include <math.h>

#include "sparql/plan/planning.h"

/* Ordering them may take time in their square, and few stacks could run a longer chain. */
#define MAX_MEMBERS 10000

#define MAX_CANDIDATE_MEMBERS 8

/* How far from a reified triple the same triple is looked for. The parser puts it close by. */
#define ASSERTION_DISTANCE 16

#define FILTER_SELECTIVITY 0.25
#define PATH_FAN_OUT 50.0
#define PATTERN_FAN_OUT 2.0

static JoinMember
member_of_pattern(const Planner *planner, FactPattern pattern, const char *detail)
{
    const Place *places = pattern.places;
    ListCell *cell;

    if (places[FACT_SUBJECT].id == TERM_NONE && places[FACT_OBJECT].id == TERM_NONE)
    {
        ObjectRanges objects = pending_ranges(planner, places[FACT_OBJECT].variable);
        Size size = objects.count * sizeof(TermRange);

        pattern.range_count = objects.count;
        pattern.ranges = size == 0 ? NULL : memcpy(palloc(size), objects.ranges, size);
    }

    JoinMember member = join_member_of_pattern(planner->plan.engine, &pattern);

    member.detail = detail;
    foreach (cell, planner->pending)
        if (pattern.range_count == 0 && pending_is_ready(lfirst(cell), member.binds))
            member.selectivity = FILTER_SELECTIVITY;
    return member;
}

static double
other_fan_out(const JoinMember *member, const JoinProgress *state)
{
    const Algebra *node = member->definition;
    const Place *places = member->pattern.places;
    Boundness from = join_boundness(state, places[0]);
    Boundness to = join_boundness(state, places[2]);

    switch (node->kind)
    {
        case ALGEBRA_PATH:
            if (from == UNBOUND && to == UNBOUND)
                return member->size;
            return from == UNBOUND || to == UNBOUND ? PATH_FAN_OUT : 1;
        case ALGEBRA_TRIPLE_TERM:
            if (join_boundness(state, (Place){node->variable}) == CERTAINLY_BOUND)
                return FILTER_SELECTIVITY;
            return Min(Min(from, to), join_boundness(state, places[1])) == CERTAINLY_BOUND
                       ? 1
                       : INFINITY;
        case ALGEBRA_VALUES:
            return join_is_connected(state, member) ? FILTER_SELECTIVITY : member->size;
        default:
            return join_is_connected(state, member) ? Min(member->size, PATTERN_FAN_OUT)
                                                    : member->size;
    }
}

static PathExpression *
path_expression(Graph *graph, const PropertyPath *path)
{
    PathExpression *expression = palloc0(sizeof(PathExpression));

    check_stack_depth();
    query_tick();
    expression->kind = path->kind;
    if (path->kind == PATH_LINK)
        expression->predicate = rdf_term_id(graph, path->iri, MISSING_IS_LOCAL);
    for (int i = 0; i < list_length(path->parts); i++)
        expression->parts =
            lappend(expression->parts, path_expression(graph, list_nth(path->parts, i)));
    return expression;
}

static bool
acts_as_constant(const Planner *planner, Place place)
{
    return place.variable == NO_VARIABLE || (bms_is_member(place.variable, planner->pinned) &&
                                             bms_is_member(place.variable, planner->plan.certain));
}

static void
append_other(PlanBuilder *plan, const JoinMember *member, double fan_out)
{
    Planner *planner = (Planner *) plan;
    Graph *graph = planner->execution->graph;
    const Algebra *node = member->definition;
    const Place *places = member->pattern.places;
    Operator *step;

    if (node->kind == ALGEBRA_TRIPLE_TERM)
        step = triple_term_create(graph, node->variable, places);
    else if (node->kind == ALGEBRA_PATH)
    {
        require_graph(planner);
        step = path_create(&(PathPlan){.ends = {places[0], places[2]},
                                       .path = path_expression(graph, node->path),
                                       .extra = planner->graph.extra,
                                       .graph = planner->graph.name,
                                       .is_anchored = acts_as_constant(planner, places[0]) ||
                                                      acts_as_constant(planner, places[2])});
    }
    else
    {
        plan_pattern(planner, node);
        return;
    }
    plan_append(plan, step, describe_node(planner->execution, node));
    plan_bind(plan, node->in_scope, node->certain, fan_out);
}

static JoinMember
member_of_node(const Planner *planner, const Algebra *node)
{
    const Execution *execution = planner->execution;

    if (node->kind == ALGEBRA_TRIPLE)
        return member_of_pattern(planner, pattern_of_triple(planner, node),
                                 describe_node(execution, node));
    return (JoinMember){.fan_out = other_fan_out,
                        .append = append_other,
                        .definition = node,
                        .pattern = pattern_of_triple(planner, node),
                        .binds = bms_difference(node->in_scope, execution->parameters),
                        .certain = node->certain,
                        .size = execution->optimize ? estimate_solutions(planner, node) : 1,
                        .selectivity = 1};
}

/* Whether two nodes in a row are "?e rdf:reifies <<( ?s :p ?o )>>", with that predicate known. */
static bool
is_reification(const Planner *planner, const Algebra *term, const Algebra *triple)
{
    return term->kind == ALGEBRA_TRIPLE_TERM && triple->kind == ALGEBRA_TRIPLE &&
           triple->terms[2].kind == PATTERN_VARIABLE &&
           triple->terms[2].variable == term->variable &&
           planner_place(planner, &term->terms[1]).variable == NO_VARIABLE &&
           triple->terms[1].kind == PATTERN_CONSTANT &&
           rdf_term_is_iri(triple->terms[1].constant, RDF_TEXT(RDF_NAMESPACE "reifies"));
}

static bool
is_assertion_of(const Planner *planner, const Algebra *node, const FactPattern *reified)
{
    for (int i = 0; i < 3 && node != NULL && node->kind == ALGEBRA_TRIPLE; i++)
    {
        Place place = planner_place(planner, &node->terms[i]);

        if (place.variable != reified->places[i].variable || place.id != reified->places[i].id)
            return false;
    }
    return node != NULL && node->kind == ALGEBRA_TRIPLE;
}

/*
 * In a property graph a reifier is an edge, which is stored with its triple. So one pattern stands
 * for the triple term, for its reifier, and for the triple itself. Returns the nodes that are left.
 */
static List *
take_edges(const Planner *planner, List *nodes, List **members)
{
    List *left = NIL;
    ListCell *cell;

    for (int i = 0; i + 1 < list_length(nodes); i++)
    {
        const Algebra *term = list_nth(nodes, i);
        const Algebra *triple = list_nth(nodes, i + 1);

        if (term == NULL || triple == NULL || !is_reification(planner, term, triple))
            continue;

        FactPattern edge = pattern_of_triple(planner, term);
        JoinMember *member = palloc(sizeof(JoinMember));

        edge.extra = EXTRA_EDGE;
        edge.places[FACT_EXTRA] = planner_place(planner, &triple->terms[0]);
        *member = member_of_pattern(planner, edge, describe_edge(planner->execution, term, triple));
        *members = lappend(*members, member);
        lfirst(list_nth_cell(nodes, i)) = lfirst(list_nth_cell(nodes, i + 1)) = NULL;
        for (int near = Max(i - ASSERTION_DISTANCE, 0);
             near < Min(i + ASSERTION_DISTANCE, list_length(nodes)); near++)
            if (is_assertion_of(planner, list_nth(nodes, near), &edge))
                lfirst(list_nth_cell(nodes, near)) = NULL;
    }
    foreach (cell, nodes)
        if (lfirst(cell) != NULL)
            left = lappend(left, lfirst(cell));
    return left;
}

static void
apply_filters_of_plan(PlanBuilder *plan)
{
    apply_ready_filters((Planner *) plan);
}

void
plan_members(Planner *planner, const List *nodes)
{
    const Execution *execution = planner->execution;
    List *left = unconstify(List *, nodes);
    List *combined = NIL;
    ListCell *cell;
    int count = 0;

    if (nodes == NIL)
        return;
    if (list_length(nodes) > MAX_MEMBERS)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             "SPARQL query joins more than the limit of %d patterns in one group", MAX_MEMBERS);
    foreach (cell, nodes)
        plan_nulls(planner, lfirst(cell));
    if (execution->optimize)
        left = take_value_joins(planner, left, &combined);
    if (execution->optimize && execution->has_edges && planner->graph.extra == EXTRA_NONE)
        left = take_edges(planner, list_copy(left), &combined);

    int room = list_length(left) + list_length(combined) +
               Min(2 * list_length(planner->pending), MAX_CANDIDATE_MEMBERS);
    JoinMember *members = palloc(room * sizeof(JoinMember));

    foreach (cell, left)
        members[count++] = member_of_node(planner, lfirst(cell));
    foreach (cell, combined)
        members[count++] = *(const JoinMember *) lfirst(cell);
    count = add_candidate_members(planner, members, count, room);
    plan_join(&planner->plan, members, count, apply_filters_of_plan);
    pfree(members);
}
