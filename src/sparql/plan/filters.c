/* filters.c: places filters as early as they can run, and plans EXISTS and MINUS as probes. */
#include "graticule.h"

#include "sparql/plan/stream.h"

#define FILTER_SELECTIVITY 0.5

/* The variables outside a pattern on which its solutions may depend. */
static VariableSet *
correlated_variables(const Stream *stream, const Algebra *pattern)
{
    VariableSet *variables = bms_intersect(pattern->mentioned, stream->possible);

    if (stream->graph.name.variable != NO_VARIABLE)
        variables = bms_add_member(variables, stream->graph.name.variable);
    return variables;
}

/* Adds the probe's pipeline to branches. */
static Probe *
plan_exists(Stream *stream, const Algebra *pattern, List **branches)
{
    stream_require_graph(stream);

    Operator *last;
    Probe *probe = probe_create(&last);
    VariableSet *correlated = correlated_variables(stream, pattern);
    Stream inner = stream_branch(stream);

    inner.possible = inner.pinned = bms_union(correlated, stream->execution->parameters);
    inner.certain = bms_intersect(stream->certain, inner.possible);
    inner.ignores_counts = !pattern->is_volatile;
    plan_pattern(&inner, pattern);
    probe_set_pipeline(probe, stream_close(&inner, last), correlated, pattern->is_volatile);
    *branches = lappend(*branches, inner.first);
    return probe;
}

static void
plan_every_exists(Stream *stream, const Expression *expression, List **branches)
{
    check_stack_depth();
    if (expression->kind == EXPRESSION_EXISTS)
        stream->execution->probes[expression->slot] =
            plan_exists(stream, expression->pattern, branches);
    for (int i = 0; i < expression->argument_count; i++)
        plan_every_exists(stream, expression->arguments[i], branches);
}

List *
stream_admit_expression(Stream *stream, const Expression *expression, List *branches)
{
    query_tick();
    plan_every_exists(stream, expression, &branches);
    if (!stream->is_unrolled && expression_is_volatile(expression))
    {
        stream_require_graph(stream);
        stream_append(stream, unroll_create(), NULL);
        stream->is_unrolled = true;
    }
    return branches;
}

/* The pattern of a condition that is just EXISTS or NOT EXISTS, or NULL. */
static const Algebra *
semi_join_pattern(const Stream *stream, const Expression *condition)
{
    if (condition->kind == EXPRESSION_NOT)
        condition = condition->arguments[0];
    if (!stream->execution->optimize || condition->kind != EXPRESSION_EXISTS ||
        condition->pattern->is_volatile)
        return NULL;
    return condition->pattern;
}

static void
append_filter(Stream *stream, Operator *filter, List *branches, const VariableSet *reads)
{
    filter->branches = branches;
    stream_append(stream, filter, reads);
    stream_bind(stream, NULL, NULL, FILTER_SELECTIVITY);
}

static void
apply_conditions(Stream *stream, List *conditions)
{
    List *plain = NIL;
    List *branches = NIL;
    ListCell *cell;

    foreach (cell, conditions)
        if (semi_join_pattern(stream, lfirst(cell)) == NULL)
        {
            branches = stream_admit_expression(stream, lfirst(cell), branches);
            plain = lappend(plain, lfirst(cell));
        }
    if (plain != NIL)
        append_filter(stream, filter_create(plain), branches,
                      expressions_add_variables(NULL, plain));
    foreach (cell, conditions)
    {
        const Expression *condition = lfirst(cell);
        const Algebra *pattern = semi_join_pattern(stream, condition);

        if (pattern == NULL)
            continue;
        branches = NIL;

        Probe *probe = plan_exists(stream, pattern, &branches);

        append_filter(stream, semi_join_create(probe, condition->kind == EXPRESSION_EXISTS),
                      branches, pattern->mentioned);
    }
}

List *
stream_take_pending(Stream *stream, bool (*test)(const Pending *, const void *),
                    const void *argument)
{
    List *taken = NIL;
    int kept = 0;
    ListCell *cell;

    CHECK_FOR_INTERRUPTS();
    foreach (cell, stream->pending)
        if (test(lfirst(cell), argument))
            taken = lappend(taken, lfirst(cell));
        else
            lfirst(list_nth_cell(stream->pending, kept++)) = lfirst(cell);
    stream->pending = list_truncate(stream->pending, kept);
    return taken;
}

static List *
add_conditions(List *conditions, const List *pending)
{
    for (int i = 0; i < list_length(pending); i++)
        conditions = lappend(conditions, ((Pending *) list_nth(pending, i))->condition);
    return conditions;
}

static bool
is_ready(const Pending *pending, const void *bound)
{
    return pending_is_ready(pending, bound);
}

static bool
is_one_of(const Pending *pending, const void *conditions)
{
    return pending->conditions == conditions;
}

void
stream_apply_ready_filters(Stream *stream)
{
    List *ready = stream_take_pending(stream, is_ready, stream->certain);

    apply_conditions(stream, add_conditions(NIL, ready));
}

/*
 * Joins the pattern with the terms that conditions such as ?x = <iri> leave to a variable. Lists
 * in *untested the conditions that this does not settle.
 */
static const Algebra *
join_with_choices(const Stream *stream, const Algebra *pattern, List *conditions, List **untested)
{
    VariableSet *candidates = bms_difference(pattern->certain, stream->possible);
    Algebra *join = NULL;
    ListCell *cell;

    *untested = NIL;
    foreach (cell, conditions)
    {
        bool are_exact = false;
        Algebra *choices = condition_choices(stream, lfirst(cell), candidates, &are_exact);

        if (!are_exact)
            *untested = lappend(*untested, lfirst(cell));
        if (choices == NULL)
            continue;
        candidates = bms_del_members(candidates, choices->in_scope);
        join = algebra_join(join ? join : algebra_make((Algebra){.kind = ALGEBRA_JOIN}), choices);
    }
    return join == NULL ? pattern : algebra_join(join, unconstify(Algebra *, pattern));
}

void
plan_filtered(Stream *stream, const Algebra *pattern, List *conditions)
{
    bool optimize = stream->execution->optimize;
    List *late = NIL;
    ListCell *cell;

    if (optimize)
        pattern = join_with_choices(stream, pattern, conditions, &conditions);
    foreach (cell, conditions)
    {
        Pending *pending = palloc(sizeof(Pending));

        query_tick();
        pending->condition = lfirst(cell);
        pending->conditions = conditions;
        pending->awaited =
            bms_int_members(expression_add_variables(NULL, pending->condition), pattern->in_scope);
        pending->last_awaited = bms_prev_member(pending->awaited, -1);
        if (optimize && !expression_is_volatile(pending->condition))
            stream->pending = lappend(stream->pending, pending);
        else
            late = lappend(late, pending->condition);
    }

    if (!stream->is_fresh)
        stream_apply_ready_filters(stream);
    plan_pattern(stream, pattern);
    late = add_conditions(late, stream_take_pending(stream, is_one_of, conditions));
    apply_conditions(stream, late);
}

void
plan_anti_join(Stream *stream, const Algebra *right, VariableSet *overlap)
{
    stream_require_graph(stream);

    Operator *last;
    Probe *probe = probe_create(&last);
    VariableSet *correlated = correlated_variables(stream, right);
    Stream inner = stream_branch(stream);

    inner.ignores_counts = !right->is_volatile;

    /* MINUS evaluates its right side once, so one that may vary is put in a table. */
    if (overlap != NULL || right->is_volatile)
        plan_hash_join(&inner, right, overlap);
    else
        plan_pattern(&inner, right);
    probe_set_pipeline(probe, stream_close(&inner, last), correlated, false);
    append_filter(stream, semi_join_create(probe, false), list_make1(inner.first), correlated);
}
