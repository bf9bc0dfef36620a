/*
 * patterns.c: plans each kind of pattern.
 *
 * SPARQL defines a pattern's solutions from the bottom up. We would rather hand each pattern the
 * bindings found so far, so that it reads only what can match them. takes_bindings says when that
 * gives the same answer; otherwise the pattern runs on its own, into a hash join.
 */
#include "graticule.h"

#include "engine/parallel/placement.h"
#include "sparql/plan/planner.h"
#include "sparql/plan/planning.h"

#define EXPECTED_GRAPHS 10
#define MAX_FILTER_COPIES 64
#define MAX_RUNS_BY_KEY 1000
#define ROWS_SAVED_BY_KEY 100 /* the least that makes a run for one key pay */

typedef struct InlineData
{
    Graph *graph;
    const Algebra *node;
} InlineData;

void
require_graph(Planner *planner)
{
    Variable active = planner->graph.name.variable;

    if (active == NO_VARIABLE || bms_is_member(active, planner->plan.certain))
        return;
    plan_append(&planner->plan, named_graphs_create(active, NO_VARIABLE), NULL);
    plan_bind(&planner->plan, bms_make_singleton(active), bms_make_singleton(active),
              EXPECTED_GRAPHS);
}

VariableSet *
inherited_variables(const Planner *planner, const Algebra *node)
{
    return bms_add_members(variables_with(bms_intersect(planner->pinned, node->mentioned),
                                          planner->graph.name.variable),
                           planner->execution->parameters);
}

static HashJoinPlan
hash_join_plan(const Planner *planner, const Algebra *node)
{
    return (HashJoinPlan){.columns = node->in_scope,
                          .shared = bms_intersect(node->in_scope, planner->plan.possible)};
}

/* For a few rows, running a subquery for each one's key beats running it whole. */
static bool
is_cheaper_by_key(const Planner *planner, const Algebra *node, const VariableSet *keys)
{
    double rows = planner->plan.rows;

    return planner->execution->optimize && node->kind == ALGEBRA_SELECT && !bms_is_empty(keys) &&
           commutes_with_binding(node, keys) && rows <= MAX_RUNS_BY_KEY &&
           rows * ROWS_SAVED_BY_KEY < estimate_solutions(planner, node);
}

void
plan_hash_join(Planner *planner, const Algebra *node, VariableSet *overlap)
{
    require_graph(planner);

    PlanBuilder *plan = &planner->plan;
    HashJoinPlan join = hash_join_plan(planner, node);
    VariableSet *keys = bms_intersect(node->certain, plan->certain);
    VariableSet *pinned = inherited_variables(planner, node);
    Planner inner = planner_for(planner, plan_subquery(plan, is_cheaper_by_key(planner, node, keys)
                                                                 ? bms_union(pinned, keys)
                                                                 : pinned));

    join.overlap = overlap;
    inner.pinned = pinned;
    plan_pattern(&inner, node);
    plan_append(plan, hash_join_create(&join, inner.plan.last), NULL);
    plan_bind(plan, node->in_scope, node->certain, bms_is_empty(join.shared) ? inner.plan.rows : 1);
}

static int64
read_inline_data(const void *argument, int64 number, TermId *row)
{
    const InlineData *data = argument;
    const RdfTerm **terms = list_nth(data->node->rows, number);

    for (int i = 0; i < list_length(data->node->variables); i++)
        row[list_nth_int(data->node->variables, i)] =
            terms[i] == NULL ? TERM_NONE : rdf_term_id(data->graph, terms[i], MISSING_IS_LOCAL);
    return 1;
}

static void
plan_values(Planner *planner, const Algebra *node)
{
    HashJoinPlan join = hash_join_plan(planner, node);
    InlineData *data = palloc(sizeof(InlineData));

    *data = (InlineData){planner->execution->graph, node};
    plan_append(&planner->plan,
                values_create(&join, read_inline_data, data, list_length(node->rows)),
                describe_node(planner->execution, node));
    plan_bind(&planner->plan, node->in_scope, node->certain,
              bms_is_empty(join.shared) ? list_length(node->rows) : 1);
}

static void
drop_all_rows(Planner *planner)
{
    plan_values(planner, algebra_make((Algebra){.kind = ALGEBRA_VALUES}));
}

void
plan_nulls(Planner *planner, const Algebra *node)
{
    const VariableSet *nulls = planner->execution->nulls;
    bool matches_null = node->kind == ALGEBRA_EXTEND && bms_is_member(node->variable, nulls);

    for (size_t i = 0; i < lengthof(node->terms); i++)
        matches_null |= node->terms[i].kind == PATTERN_VARIABLE &&
                        bms_is_member(node->terms[i].variable, nulls);
    if (matches_null || (node->kind == ALGEBRA_VALUES && bms_overlap(node->in_scope, nulls)))
        drop_all_rows(planner);
}

void
plan_input(Planner *planner, const Algebra *node, const VariableSet *read_by_node)
{
    RowDemand *demand = &planner->plan.demand;
    VariableSet *read_later = demand->read_later;

    if (demand->may_merge)
        demand->read_later = bms_union(read_later, read_by_node);
    plan_pattern(planner, node);
    demand->read_later = read_later;
}

static void
plan_member(Planner *planner, const Algebra *node)
{
    plan_members(planner, list_make1(unconstify(Algebra *, node)));
}

static void
plan_children(Planner *planner, const Algebra *node)
{
    plan_members(planner, node->children);
}

/* Takes some filters that every branch of a union can apply by itself. */
static List *
take_filters_for(Planner *planner, const Algebra *node)
{
    List *taken = take_movable_filters(planner, bms_union(planner->plan.certain, node->certain));
    int most = MAX_FILTER_COPIES / list_length(node->children) + 1;

    planner->pending = list_concat(planner->pending, list_copy_tail(taken, most));
    return list_truncate(taken, most);
}

static void
plan_union(Planner *planner, const Algebra *node)
{
    PlanBuilder *plan = &planner->plan;
    List *filters = take_filters_for(planner, node);
    List *branches = NIL;
    List *unapplied = NIL;
    VariableSet *bound_by_all = NULL;
    double rows = 0;
    ListCell *cell;

    foreach (cell, node->children)
    {
        Planner branch = planner_for(planner, plan_branch(plan, plan->possible));

        branch.pending = list_copy(filters);
        plan_pattern(&branch, lfirst(cell));
        unapplied = list_concat_unique_ptr(unapplied, branch.pending);
        require_graph(&branch);
        branches = lappend(branches, branch.plan.last);
        bound_by_all = foreach_current_index(cell) == 0
                           ? bms_copy(branch.plan.certain)
                           : bms_int_members(bound_by_all, branch.plan.certain);
        rows += branch.plan.rows;
    }
    planner->pending = list_concat(planner->pending, unapplied);
    plan_append(plan, union_create(branches), NULL);
    plan->rows = 1;
    plan_bind(plan, bms_union(node->in_scope, bound_by_all), bound_by_all, rows);
}

static void
append_apply(Planner *planner, const Algebra *node, const Planner *branch, bool runs_by_row)
{
    PlanBuilder *plan = &planner->plan;
    ApplyPlan apply = {.binds = bms_difference(node->right->in_scope, plan->certain),
                       .is_optional = node->kind == ALGEBRA_OPTIONAL,
                       .runs_by_row = runs_by_row};
    double rows = runs_by_row ? plan->rows * branch->plan.rows : branch->plan.rows;

    plan_append(plan, apply_create(&apply, branch->plan.last), NULL);
    plan->rows = apply.is_optional ? Max(plan->rows, rows) : rows;
    plan_bind(plan, node->right->in_scope, apply.is_optional ? NULL : node->right->certain, 1);
}

static void
plan_optional(Planner *planner, const Algebra *node)
{
    plan_input(planner, node->input,
               expressions_add_variables(bms_copy(node->right->mentioned), node->conditions));
    require_graph(planner);
    for (int i = 0; i < list_length(node->conditions); i++)
        if (expression_is_volatile(list_nth(node->conditions, i)))
            plan_unroll(planner);

    Planner branch = planner_for(planner, plan_branch(&planner->plan, planner->plan.possible));

    plan_filtered(&branch, node->right, node->conditions);
    append_apply(planner, node, &branch, false);
}

/* The right side runs for each solution of the left, whose variables are constants to it. */
static void
plan_lateral(Planner *planner, const Algebra *node)
{
    const Algebra *right = node->right;
    bool runs_by_row = right->kind == ALGEBRA_SELECT || right->is_volatile;

    plan_input(planner, node->input, right->mentioned);
    require_graph(planner);
    if (right->is_volatile)
        plan_unroll(planner);

    VariableSet *visible = correlated_variables(planner, right);
    Planner branch =
        planner_for(planner, (runs_by_row ? plan_subquery : plan_branch)(&planner->plan, visible));

    branch.pinned = branch.plan.possible;
    plan_pattern(&branch, right);
    append_apply(planner, node, &branch, runs_by_row);
}

static void
plan_minus(Planner *planner, const Algebra *node)
{
    VariableSet *shared = bms_intersect(node->input->in_scope, node->right->in_scope);
    bool always_overlaps = bms_overlap(node->input->certain, node->right->certain);

    plan_input(planner, node->input, shared);
    if (!bms_is_empty(shared))
        plan_anti_join(planner, node->right, always_overlaps ? NULL : shared);
}

static void
plan_filters(Planner *planner, const Algebra *node)
{
    plan_filtered(planner, node->input, node->conditions);
}

static void
append_extend(Planner *planner, const Algebra *node)
{
    PlanBuilder *plan = &planner->plan;
    const Expression *expression = node->expression;
    List *branches = NIL;
    Computation *value = plan_expression(planner, expression, &branches);
    VariableSet *bound = bms_make_singleton(node->variable);
    bool never_fails = expression->kind == EXPRESSION_CONSTANT ||
                       (expression->kind == EXPRESSION_VARIABLE &&
                        bms_is_member(expression->variable, plan->certain));
    Operator *extend = extend_create(node->variable, value, bms_overlap(bound, plan->possible));

    extend->branches = branches;
    if (planner->unrolled == plan->last)
        planner->unrolled = extend;
    plan_append(plan, extend, describe_node(planner->execution, node));
    plan_bind(plan, bound, never_fails ? bound : NULL, 1);
}

static void
plan_extend(Planner *planner, const Algebra *node)
{
    List *conditions = distance_conditions(planner, node);
    const Algebra *input = node->input;

    if (conditions != NIL)
        input = algebra_make(
            (Algebra){.kind = ALGEBRA_FILTER, .input = node->input, .conditions = conditions});
    plan_input(planner, input,
               planner->plan.demand.may_merge ? expression_add_variables(NULL, node->expression)
                                              : NULL);
    append_extend(planner, node);
}

/*
 * The pattern inside GRAPH ?g must not see ?g bound, so a hidden variable holds the active graph,
 * and ?g takes its value afterwards.
 */
static void
plan_variable_graph(Planner *planner, const Algebra *node, Variable name)
{
    VariableSet *active = bms_make_singleton(node->variable);
    VariableSet *outer_pinned = planner->pinned;
    Algebra *assignment = palloc(sizeof(Algebra));

    planner->graph = (ActiveGraph){EXTRA_GRAPH, {node->variable, TERM_NONE}};
    planner->pinned = bms_union(planner->pinned, active);
    if (bms_is_member(name, planner->plan.possible))
    {
        plan_append(&planner->plan, named_graphs_create(node->variable, name), NULL);
        plan_bind(&planner->plan, active, active, 1);
    }
    plan_input(planner, node->input, active);
    require_graph(planner);
    planner->pinned = outer_pinned;
    *assignment = (Algebra){.kind = ALGEBRA_EXTEND,
                            .variable = name,
                            .expression = expression_of_variable(node->variable)};
    append_extend(planner, assignment);
}

static bool
lacks_exists(const PendingFilter *pending, const void *unused)
{
    return !expression_has_exists(pending->condition);
}

static void
plan_graph(Planner *planner, const Algebra *node)
{
    Place name = planner_place(planner, &node->terms[0]);

    require_graph(planner);

    /* Outer filters wait, since an EXISTS in one of them belongs to the outer graph. */
    ActiveGraph outer_graph = planner->graph;
    List *inner_pending = take_pending(planner, lacks_exists, NULL);
    List *outer_pending = planner->pending;

    planner->pending = inner_pending;
    if (name.variable != NO_VARIABLE)
        plan_variable_graph(planner, node, name.variable);
    else
    {
        if (!source_has_graph(planner->plan.engine->source, name.id))
            drop_all_rows(planner);
        planner->graph = (ActiveGraph){EXTRA_GRAPH, name};
        plan_pattern(planner, node->input);
    }
    planner->graph = outer_graph;
    planner->pending = list_concat(outer_pending, planner->pending);
}

/* A silent failure gives one solution that binds nothing, and joining that changes nothing. */
static void
plan_service(Planner *planner, const Algebra *node)
{
    planner->execution->calls_service |= !node->silent;
}

static void (*const planners[])(Planner *planner, const Algebra *node) = {
    [ALGEBRA_TRIPLE] = plan_member,      [ALGEBRA_PATH] = plan_member,
    [ALGEBRA_TRIPLE_TERM] = plan_member, [ALGEBRA_VALUES] = plan_values,
    [ALGEBRA_JOIN] = plan_children,      [ALGEBRA_UNION] = plan_union,
    [ALGEBRA_OPTIONAL] = plan_optional,  [ALGEBRA_LATERAL] = plan_lateral,
    [ALGEBRA_MINUS] = plan_minus,        [ALGEBRA_FILTER] = plan_filters,
    [ALGEBRA_EXTEND] = plan_extend,      [ALGEBRA_GRAPH] = plan_graph,
    [ALGEBRA_SERVICE] = plan_service,    [ALGEBRA_GROUP] = plan_group,
    [ALGEBRA_SELECT] = plan_select,
};

/* Whether the node may start from the rows so far. Its children are asked in their turn. */
static bool
takes_bindings(const Planner *planner, const Algebra *node)
{
    if (node->kind == ALGEBRA_TRIPLE || node->kind == ALGEBRA_VALUES)
        return true;

    const PlanBuilder *plan = &planner->plan;
    VariableSet *incoming = bms_difference(plan->possible, planner->pinned);
    Variable graph = planner->graph.name.variable;

    if (node->kind == ALGEBRA_SELECT || node->kind == ALGEBRA_GROUP)
        return plan->is_fresh && commutes_with_binding(node, incoming) &&
               bms_is_subset(planner->pinned, inherited_variables(planner, node)) &&
               (graph == NO_VARIABLE || bms_is_member(graph, plan->certain));
    if (plan->is_fresh && bms_is_empty(incoming))
        return true;

    /* Evaluating once for each row would draw new random values for each. */
    if (!planner->execution->optimize || node->is_volatile)
        return bms_is_empty(incoming) && plan->last->input == NULL;
    if (node->input == NULL || node->kind == ALGEBRA_GRAPH)
        return true;

    /* Joined by its result alone, a BIND would go through all of its input for every row. */
    if (node->kind == ALGEBRA_EXTEND && bms_is_member(node->variable, incoming) &&
        !bms_is_empty(node->input->in_scope) && !bms_overlap(node->input->in_scope, incoming) &&
        plan->rows > 1)
        return false;

    /* What comes after the input must see only what the input itself would have bound. */
    VariableSet *read = expressions_add_variables(NULL, node->conditions);

    if (node->expression != NULL)
        read = expression_add_variables(read, node->expression);
    if (node->right != NULL)
        read = bms_add_members(read, node->right->mentioned);
    return bms_is_subset(bms_int_members(read, incoming), node->input->certain);
}

void
plan_pattern(Planner *planner, const Algebra *node)
{
    check_stack_depth();
    query_tick();
    if (takes_bindings(planner, node))
    {
        plan_nulls(planner, node);
        planners[node->kind](planner, node);
    }
    else
        plan_hash_join(planner, node, NULL);
    apply_ready_filters(planner);
}

/* A worker knows the call's text, parameters and base IRI, but not a dataset beside them. */
static void
allow_workers(const Execution *execution)
{
    const SparqlCall *call = execution->call;

    if (execution->query == call->request->query && !dataset_is_chosen(&call->dataset))
        plan_parallel(execution->plan,
                      &(Job){call->sql, "graticule_sparql_worker", call->base_iri});
}

void
plan_query(Execution *execution, const VariableSet *needed)
{
    Planner planner = {.plan = plan_begin(execution->engine, NULL),
                       .execution = execution,
                       .pinned = execution->parameters,
                       .graph = {.name = {NO_VARIABLE, TERM_NONE}}};

    planner.plan.demand.stops_early = planner.plan.demand.ignores_counts =
        execution->query->form == QUERY_ASK;
    plan_pattern(&planner, execution->query->pattern);
    execution->plan = planner.plan.last;
    allow_workers(execution);
    operator_prepare(execution->plan, needed);
}
