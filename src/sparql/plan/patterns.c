/*
 * patterns.c: plans each kind of pattern.
 *
 * SPARQL defines a pattern's solutions from the bottom up. We would rather hand each pattern the
 * bindings found so far, so that it reads only what can match them. takes_bindings says when that
 * gives the same answer; otherwise the pattern runs on its own, into a hash join.
 */
#include "graticule.h"

#include "sparql/plan/planner.h"
#include "sparql/plan/stream.h"

#define GROUPS_PER_ROW 0.25
#define MAX_FILTER_COPIES 64
#define MAX_COPIED_FILTER_SIZE 1000 /* planning each copy goes through all of it */
#define MAX_RUNS_BY_KEY 1000
#define ROWS_SAVED_BY_KEY 100 /* the least that makes a run for one key pay */

/* What a pattern that runs on its own may still see. */
static VariableSet *
inherited_variables(const Stream *stream, const Algebra *node)
{
    VariableSet *inherited = bms_intersect(stream->pinned, node->mentioned);

    if (stream->graph.name.variable != NO_VARIABLE)
        inherited = bms_add_member(inherited, stream->graph.name.variable);
    return bms_add_members(inherited, stream->execution->parameters);
}

static HashJoinPlan
hash_join_plan(const Stream *stream, const Algebra *node)
{
    return (HashJoinPlan){.columns = node->in_scope,
                          .shared = bms_intersect(node->in_scope, stream->possible)};
}

static bool
is_sliced(const Algebra *node)
{
    return node->kind == ALGEBRA_SELECT && (node->limit != NO_LIMIT || node->offset > 0);
}

/* Whether a subquery or a grouping can be cut down to given values of these variables. */
static bool
commutes_with_binding(const Algebra *node, const VariableSet *variables)
{
    return bms_is_empty(variables) ||
           (!is_sliced(node) && !node->is_volatile && bms_is_subset(variables, node->certain));
}

/* For a few rows, running a subquery for each one's key beats running it whole. */
static bool
is_cheaper_by_key(const Stream *stream, const Algebra *node, const VariableSet *keys)
{
    return stream->execution->optimize && node->kind == ALGEBRA_SELECT && !bms_is_empty(keys) &&
           commutes_with_binding(node, keys) && stream->rows <= MAX_RUNS_BY_KEY &&
           stream->rows * ROWS_SAVED_BY_KEY < estimate_solutions(stream, node);
}

void
plan_hash_join(Stream *stream, const Algebra *node, VariableSet *overlap)
{
    stream_require_graph(stream);

    HashJoinPlan plan = hash_join_plan(stream, node);
    VariableSet *keys = bms_intersect(node->certain, stream->certain);
    Stream inner = stream_branch(stream);
    Operator *last;

    plan.overlap = overlap;
    plan.inherited = inner.pinned = inner.possible = inherited_variables(stream, node);
    if (is_cheaper_by_key(stream, node, keys))
        plan.inherited = inner.possible = bms_union(inner.pinned, keys);
    inner.certain = bms_intersect(stream->certain, inner.possible);
    inner.rows = 1;
    inner.is_fresh = true;
    inner.stops_early = false;
    plan_pattern(&inner, node);

    Operator *join = hash_join_create(&plan, &last);

    join->branches = list_make1(stream_close(&inner, last));
    stream_append(stream, join, NULL);
    stream_bind(stream, node->in_scope, node->certain, bms_is_empty(plan.shared) ? inner.rows : 1);
}

static void
plan_values(Stream *stream, const Algebra *node)
{
    HashJoinPlan plan = hash_join_plan(stream, node);
    Operator *values = values_create(&plan, node);

    values->node = node;
    stream_append(stream, values, NULL);
    stream_bind(stream, node->in_scope, node->certain,
                bms_is_empty(plan.shared) ? list_length(node->rows) : 1);
}

void
plan_nulls(Stream *stream, const Algebra *node)
{
    const VariableSet *nulls = stream->execution->nulls;
    bool matches_null = node->kind == ALGEBRA_EXTEND && bms_is_member(node->variable, nulls);

    for (size_t i = 0; i < lengthof(node->terms); i++)
        matches_null |= node->terms[i].kind == PATTERN_VARIABLE &&
                        bms_is_member(node->terms[i].variable, nulls);
    if (matches_null || (node->kind == ALGEBRA_VALUES && bms_overlap(node->in_scope, nulls)))
        plan_values(stream, algebra_make((Algebra){.kind = ALGEBRA_VALUES}));
}

static void
plan_member(Stream *stream, const Algebra *node)
{
    plan_join(stream, list_make1(unconstify(Algebra *, node)));
}

static void
plan_members(Stream *stream, const Algebra *node)
{
    plan_join(stream, node->children);
}

static bool
lacks_exists(const Pending *pending, const void *unused)
{
    return !expression_has_exists(pending->condition);
}

static bool
can_be_copied(const Pending *pending, const void *bound)
{
    return pending_is_ready(pending, bound) && !expression_has_exists(pending->condition) &&
           expression_size(pending->condition) <= MAX_COPIED_FILTER_SIZE;
}

/* Takes from the stream some filters that every branch of a union can apply by itself. */
static List *
take_filters_for(Stream *stream, const Algebra *node)
{
    List *taken =
        stream_take_pending(stream, can_be_copied, bms_union(stream->certain, node->certain));
    int most = MAX_FILTER_COPIES / list_length(node->children) + 1;

    stream->pending = list_concat(stream->pending, list_copy_tail(taken, most));
    return list_truncate(taken, most);
}

static void
plan_union(Stream *stream, const Algebra *node)
{
    Operator *branching = union_create();
    List *filters = take_filters_for(stream, node);
    List *unapplied = NIL;
    VariableSet *bound_by_all = NULL;
    double rows = 0;
    ListCell *cell;

    foreach (cell, node->children)
    {
        Stream branch = stream_branch(stream);

        branch.pending = list_copy(filters);
        plan_pattern(&branch, lfirst(cell));
        unapplied = list_concat_unique_ptr(unapplied, branch.pending);
        stream_require_graph(&branch);
        branching->branches =
            lappend(branching->branches, stream_close(&branch, branch_end_create(branching)));
        bound_by_all = foreach_current_index(cell) == 0
                           ? bms_copy(branch.certain)
                           : bms_int_members(bound_by_all, branch.certain);
        rows += branch.rows;
    }
    stream->pending = list_concat(stream->pending, unapplied);
    stream_append(stream, branching, NULL);
    stream->rows = 1;
    stream_bind(stream, bms_union(node->in_scope, bound_by_all), bound_by_all, rows);
}

static void
plan_optional(Stream *stream, const Algebra *node)
{
    plan_pattern(stream, node->input);
    stream_require_graph(stream);

    Operator *optional = optional_create();
    Stream branch = stream_branch(stream);

    plan_filtered(&branch, node->right, node->conditions);
    optional->branches = list_make1(stream_close(&branch, branch_end_create(optional)));
    stream_append(stream, optional, NULL);
    stream->rows = Max(stream->rows, branch.rows);
    stream_bind(stream, node->right->in_scope, NULL, 1);
}

static void
plan_minus(Stream *stream, const Algebra *node)
{
    VariableSet *shared = bms_intersect(node->input->in_scope, node->right->in_scope);
    bool always_overlaps = bms_overlap(node->input->certain, node->right->certain);

    plan_pattern(stream, node->input);
    if (!bms_is_empty(shared))
        plan_anti_join(stream, node->right, always_overlaps ? NULL : shared);
}

static void
plan_filter(Stream *stream, const Algebra *node)
{
    plan_filtered(stream, node->input, node->conditions);
}

static void
append_extend(Stream *stream, const Algebra *node)
{
    List *branches = stream_admit_expression(stream, node->expression, NIL);
    const Expression *expression = node->expression;
    VariableSet *bound = bms_make_singleton(node->variable);
    bool was_unrolled = stream->is_unrolled;
    bool never_fails = expression->kind == EXPRESSION_CONSTANT ||
                       (expression->kind == EXPRESSION_VARIABLE &&
                        bms_is_member(expression->variable, stream->certain));
    Operator *extend =
        extend_create(node->variable, expression, bms_overlap(bound, stream->possible));

    extend->node = node;
    extend->branches = branches;
    stream_append(stream, extend, NULL);
    stream_bind(stream, bound, never_fails ? bound : NULL, 1);
    stream->is_unrolled = was_unrolled;
}

static void
plan_extend(Stream *stream, const Algebra *node)
{
    List *conditions = distance_conditions(stream, node);

    if (conditions != NIL)
        plan_filtered(stream, node->input, conditions);
    else
        plan_pattern(stream, node->input);
    append_extend(stream, node);
}

/*
 * The pattern inside GRAPH ?g must not see ?g bound, so a hidden variable holds the active graph,
 * and ?g takes its value afterwards.
 */
static void
plan_variable_graph(Stream *stream, const Algebra *node, Place name)
{
    VariableSet *active = bms_make_singleton(node->variable);
    VariableSet *outer_pinned = stream->pinned;
    Algebra *assignment = palloc(sizeof(Algebra));

    stream->graph = (ActiveGraph){true, {node->variable, TERM_NONE}};
    stream->pinned = bms_union(stream->pinned, active);
    if (bms_is_member(name.variable, stream->possible))
    {
        stream_append(stream, graphs_create(node->variable, name),
                      bms_make_singleton(name.variable));
        stream_bind(stream, active, active, 1);
    }
    plan_pattern(stream, node->input);
    stream_require_graph(stream);
    stream->pinned = outer_pinned;
    *assignment = (Algebra){.kind = ALGEBRA_EXTEND,
                            .variable = name.variable,
                            .expression = expression_of_variable(node->variable)};
    append_extend(stream, assignment);
}

static void
plan_graph(Stream *stream, const Algebra *node)
{
    Place name = stream_place(stream, &node->terms[0]);

    stream_require_graph(stream);

    /* Outer filters wait, since an EXISTS in one of them belongs to the outer graph. */
    ActiveGraph outer_graph = stream->graph;
    List *inner_pending = stream_take_pending(stream, lacks_exists, NULL);
    List *outer_pending = stream->pending;

    stream->pending = inner_pending;
    if (name.variable != NO_VARIABLE)
        plan_variable_graph(stream, node, name);
    else
    {
        if (!source_has_graph(stream->execution->source, name.id))
            plan_values(stream, algebra_make((Algebra){.kind = ALGEBRA_VALUES}));
        stream->graph = (ActiveGraph){true, name};
        plan_pattern(stream, node->input);
    }
    stream->graph = outer_graph;
    stream->pending = list_concat(outer_pending, stream->pending);
}

/* A silent failure gives one solution that binds nothing, and joining that changes nothing. */
static void
plan_service(Stream *stream, const Algebra *node)
{
    stream->execution->calls_service |= !node->silent;
}

/* After GROUP or SELECT the rows hold only the node's own variables, and the pinned ones. */
static void
keep_only_scope(Stream *stream, const Algebra *node)
{
    stream->possible = bms_union(node->in_scope, stream->pinned);
    stream->certain = bms_intersect(stream->certain, stream->possible);
}

static void
plan_group(Stream *stream, const Algebra *node)
{
    Stream outer = *stream;
    List *branches = NIL;
    ListCell *cell;

    stream->pending = NIL;
    stream->stops_early = stream->ignores_counts = false;
    plan_pattern(stream, node->input);
    foreach (cell, node->aggregates)
    {
        const Aggregate *aggregate = lfirst(cell);

        if (aggregate->argument != NULL)
            branches = stream_admit_expression(stream, aggregate->argument, branches);
    }

    Operator *group =
        group_create(node, bms_difference(stream->pinned, stream->execution->parameters),
                     stream->execution->optimize ? stream->certain : NULL);

    group->branches = branches;
    stream->rows = node->variables == NIL ? 1 : stream->rows * GROUPS_PER_ROW;
    stream_append(stream, group, NULL);
    keep_only_scope(stream, node);
    stream->certain =
        bms_intersect(stream->certain, bms_union(node->certain, stream->execution->parameters));
    if (stream->graph.name.variable != NO_VARIABLE)
        stream->certain = bms_add_member(stream->certain, stream->graph.name.variable);
    stream->pending = outer.pending;
    stream->ignores_counts = outer.ignores_counts;
}

static void
append_order(Stream *stream, const Algebra *node, bool is_last_to_drop_rows)
{
    List *branches = NIL;
    int64 wanted = NO_LIMIT;
    ListCell *cell;

    foreach (cell, node->order)
        branches = stream_admit_expression(stream, ((OrderCondition *) lfirst(cell))->expression,
                                           branches);
    if (stream->execution->optimize && is_last_to_drop_rows && node->limit != NO_LIMIT)
        wanted = count_plus(node->limit, node->offset);

    Operator *order = order_create(node->order, wanted);

    order->node = node;
    order->branches = branches;
    stream_append(stream, order, NULL);
}

static bool
orders_by_projected(const Algebra *node)
{
    ListCell *cell;

    foreach (cell, node->order)
    {
        const Expression *key = ((OrderCondition *) lfirst(cell))->expression;

        if (expression_is_volatile(key) ||
            !bms_is_subset(expression_add_variables(NULL, key), node->in_scope))
            return false;
    }
    return true;
}

static void
plan_select(Stream *stream, const Algebra *node)
{
    Stream outer = *stream;
    bool distinct_first =
        node->distinct && stream->execution->optimize && orders_by_projected(node);

    stream->pending = NIL;
    stream->stops_early = node->order == NIL && (stream->stops_early || node->limit != NO_LIMIT);
    stream->ignores_counts =
        !node->is_volatile && (node->distinct || (outer.ignores_counts && !is_sliced(node)));
    plan_pattern(stream, node->input);
    if (distinct_first)
        stream_append(stream, distinct_create(node->in_scope), NULL);
    if (node->order != NIL)
        append_order(stream, node, distinct_first || !node->distinct);
    if (node->distinct && !distinct_first)
        stream_append(stream, distinct_create(node->in_scope), NULL);
    if (node->limit != NO_LIMIT)
        stream->rows = Min(stream->rows, node->limit);
    if (is_sliced(node))
        stream_append(stream, slice_create(node->offset, node->limit), NULL);
    keep_only_scope(stream, node);
    if (node != stream->execution->query->pattern)
        stream_append(stream, project_create(stream->possible), NULL);
    stream->pending = outer.pending;
    stream->ignores_counts = outer.ignores_counts;
}

static void (*const planners[])(Stream *stream, const Algebra *node) = {
    [ALGEBRA_TRIPLE] = plan_member,      [ALGEBRA_PATH] = plan_member,
    [ALGEBRA_TRIPLE_TERM] = plan_member, [ALGEBRA_VALUES] = plan_values,
    [ALGEBRA_JOIN] = plan_members,       [ALGEBRA_UNION] = plan_union,
    [ALGEBRA_OPTIONAL] = plan_optional,  [ALGEBRA_MINUS] = plan_minus,
    [ALGEBRA_FILTER] = plan_filter,      [ALGEBRA_EXTEND] = plan_extend,
    [ALGEBRA_GRAPH] = plan_graph,        [ALGEBRA_SERVICE] = plan_service,
    [ALGEBRA_GROUP] = plan_group,        [ALGEBRA_SELECT] = plan_select,
};

/* Whether the node may start from the stream's rows. Its children are asked in their turn. */
static bool
takes_bindings(const Stream *stream, const Algebra *node)
{
    if (node->kind == ALGEBRA_TRIPLE || node->kind == ALGEBRA_VALUES)
        return true;

    VariableSet *incoming = bms_difference(stream->possible, stream->pinned);
    Variable graph = stream->graph.name.variable;

    if (node->kind == ALGEBRA_SELECT || node->kind == ALGEBRA_GROUP)
        return stream->is_fresh && commutes_with_binding(node, incoming) &&
               bms_is_subset(stream->pinned, inherited_variables(stream, node)) &&
               (graph == NO_VARIABLE || bms_is_member(graph, stream->certain));
    if (stream->is_fresh && bms_is_empty(incoming))
        return true;

    /* Evaluating once for each row would draw new random values for each. */
    if (!stream->execution->optimize || node->is_volatile)
        return bms_is_empty(incoming) && stream->first == NULL;
    if (node->input == NULL || node->kind == ALGEBRA_GRAPH)
        return true;

    /* Joined by its result alone, a BIND would go through all of its input for every row. */
    if (node->kind == ALGEBRA_EXTEND && bms_is_member(node->variable, incoming) &&
        !bms_is_empty(node->input->in_scope) && !bms_overlap(node->input->in_scope, incoming) &&
        stream->rows > 1)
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
plan_pattern(Stream *stream, const Algebra *node)
{
    check_stack_depth();
    query_tick();
    if (takes_bindings(stream, node))
    {
        plan_nulls(stream, node);
        planners[node->kind](stream, node);
    }
    else
        plan_hash_join(stream, node, NULL);
    stream_apply_ready_filters(stream);
}

Operator *
plan_query(Execution *execution, Operator *last)
{
    Stream stream = {.execution = execution,
                     .certain = execution->parameters,
                     .possible = execution->parameters,
                     .pinned = execution->parameters,
                     .graph = {.name = {NO_VARIABLE, TERM_NONE}},
                     .rows = 1,
                     .is_fresh = true,
                     .stops_early = execution->query->form == QUERY_ASK,
                     .ignores_counts = execution->query->form == QUERY_ASK};

    plan_pattern(&stream, execution->query->pattern);
    return stream_close(&stream, last);
}
