/* modifiers.c: plans grouping, and what a SELECT does with its solutions. */
#include "graticule.h"

#include "sparql/functions/accumulator.h"
#include "sparql/functions/ordering.h"
#include "sparql/plan/planning.h"

#define GROUPS_PER_ROW 0.25

static bool
is_sliced(const Algebra *node)
{
    return node->kind == ALGEBRA_SELECT && (node->limit != NO_LIMIT || node->offset > 0);
}

bool
commutes_with_binding(const Algebra *node, const VariableSet *variables)
{
    return bms_is_empty(variables) ||
           (!is_sliced(node) && !node->is_volatile && bms_is_subset(variables, node->certain));
}

/* Outer filters wait, since they cannot see inside. */
static void
plan_scoped_input(Planner *planner, const Algebra *node, RowDemand demand)
{
    RowDemand outer_demand = planner->plan.demand;
    List *outer_pending = planner->pending;

    planner->pending = NIL;
    planner->plan.demand = demand;
    plan_pattern(planner, node->input);
    planner->pending = outer_pending;
    planner->plan.demand = outer_demand;
}

/* After GROUP or SELECT the rows hold only the node's own variables, and the pinned ones. */
static void
keep_only_scope(Planner *planner, const Algebra *node)
{
    planner->plan.possible = bms_union(node->in_scope, planner->pinned);
    planner->plan.certain = bms_intersect(planner->plan.certain, planner->plan.possible);
}

/* A variable that is always bound need not be read to be counted. */
static bool
counts_rows(const Aggregate *aggregate, const VariableSet *certain)
{
    const Expression *argument = aggregate->argument;

    return argument == NULL ||
           (aggregate->kind == AGGREGATE_COUNT && !aggregate->distinct &&
            argument->kind == EXPRESSION_VARIABLE && bms_is_member(argument->variable, certain));
}

/* People sort in a subquery to have GROUP_CONCAT or SAMPLE follow that order, so those keep it.
 * So do the spatial aggregates, which take their CRS from the first value. */
static RowDemand
demand_of_group(const Algebra *node)
{
    RowDemand demand = {.may_merge = true, .read_later = variable_set_of_list(node->variables)};
    ListCell *cell;

    foreach (cell, node->aggregates)
    {
        const Aggregate *aggregate = lfirst(cell);

        demand.may_merge &= aggregate->kind < AGGREGATE_SAMPLE;
        if (!counts_rows(aggregate, node->input->certain))
            demand.read_later = expression_add_variables(demand.read_later, aggregate->argument);
        else if (aggregate->distinct)
            demand.read_later = bms_add_members(demand.read_later, node->visible);
    }
    return demand;
}

void
plan_group(Planner *planner, const Algebra *node)
{
    Execution *execution = planner->execution;
    PlanBuilder *plan = &planner->plan;
    List *aggregations = NIL;
    List *branches = NIL;
    ListCell *cell;

    plan_scoped_input(planner, node, demand_of_group(node));
    foreach (cell, node->aggregates)
    {
        const Aggregate *aggregate = lfirst(cell);
        Aggregation *aggregation = aggregation_create(execution->evaluator, aggregate);

        if (!counts_rows(aggregate, execution->optimize ? plan->certain : NULL))
            aggregation->argument = plan_expression(planner, aggregate->argument, &branches);
        else if (aggregate->distinct)
            aggregation->compared = node->visible;
        aggregations = lappend(aggregations, aggregation);
    }

    /* Pinned variables have one value throughout, so as keys they only pass through. */
    VariableSet *keys = bms_union(variable_set_of_list(node->variables), planner->pinned);
    Operator *group = group_create(bms_del_members(keys, execution->parameters), aggregations,
                                   node->variables == NIL);

    group->branches = branches;
    plan->rows = node->variables == NIL ? 1 : plan->rows * GROUPS_PER_ROW;
    plan_append(plan, group, describe_node(execution, node));
    keep_only_scope(planner, node);
    plan->certain = variables_with(
        bms_intersect(plan->certain, bms_union(node->certain, execution->parameters)),
        planner->graph.name.variable);
}

static void
append_order(Planner *planner, const Algebra *node, bool is_last_to_drop_rows)
{
    Execution *execution = planner->execution;
    bool *descending = palloc(list_length(node->order) * sizeof(bool));
    List *keys = NIL;
    List *branches = NIL;
    int64 wanted = NO_LIMIT;
    ListCell *cell;

    foreach (cell, node->order)
    {
        const OrderCondition *condition = lfirst(cell);

        keys = lappend(keys, plan_expression(planner, condition->expression, &branches));
        descending[foreach_current_index(cell)] = condition->descending;
    }
    if (execution->optimize && is_last_to_drop_rows && node->limit != NO_LIMIT)
        wanted = count_plus(node->limit, node->offset);

    Operator *sort = sort_create(keys, descending, term_order_create(execution->graph), wanted);

    sort->branches = branches;
    plan_append(&planner->plan, sort, describe_node(execution, node));
}

static VariableSet *
order_variables(const Algebra *node)
{
    VariableSet *variables = NULL;
    ListCell *cell;

    foreach (cell, node->order)
        variables =
            expression_add_variables(variables, ((OrderCondition *) lfirst(cell))->expression);
    return variables;
}

static bool
orders_by_projected(const Algebra *node)
{
    ListCell *cell;

    foreach (cell, node->order)
        if (expression_is_volatile(((OrderCondition *) lfirst(cell))->expression))
            return false;
    return bms_is_subset(order_variables(node), node->in_scope);
}

static RowDemand
demand_of_select(const Algebra *node, RowDemand outer)
{
    RowDemand demand = {
        .stops_early = node->order == NIL && (outer.stops_early || node->limit != NO_LIMIT),
        .ignores_counts =
            !node->is_volatile && (node->distinct || (outer.ignores_counts && !is_sliced(node))),
        .read_later = bms_add_members(order_variables(node), node->in_scope)};

    demand.may_merge =
        demand.ignores_counts || node->order != NIL || (outer.may_merge && !is_sliced(node));
    return demand;
}

void
plan_select(Planner *planner, const Algebra *node)
{
    PlanBuilder *plan = &planner->plan;
    bool distinct_first =
        node->distinct && planner->execution->optimize && orders_by_projected(node);

    plan_scoped_input(planner, node, demand_of_select(node, plan->demand));
    if (distinct_first)
        plan_append(plan, distinct_create(node->in_scope), NULL);
    if (node->order != NIL)
        append_order(planner, node, distinct_first || !node->distinct);
    if (node->distinct && !distinct_first)
        plan_append(plan, distinct_create(node->in_scope), NULL);
    if (node->limit != NO_LIMIT)
        plan->rows = Min(plan->rows, node->limit);
    if (is_sliced(node))
        plan_append(plan, slice_create(node->offset, node->limit), NULL);
    keep_only_scope(planner, node);
    if (node != planner->execution->query->pattern)
        plan_append(plan, project_create(plan->possible), NULL);
}
