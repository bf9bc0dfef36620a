/* filters.c: places filters as early as they can run, and plans EXISTS and MINUS as semi joins. */
#include "graticule.h"

#include "sparql/plan/planning.h"

#define SEMI_JOIN_SELECTIVITY 0.5
#define MAX_MOVED_FILTER_SIZE 1000 /* planning each copy goes through all of it */

/* The pattern of a condition that is just EXISTS or NOT EXISTS, or NULL. */
static const Algebra *
semi_join_pattern(const Planner *planner, const Expression *condition)
{
    if (condition->kind == EXPRESSION_NOT)
        condition = condition->arguments[0];
    if (!planner->execution->optimize || condition->kind != EXPRESSION_EXISTS ||
        condition->pattern->is_volatile)
        return NULL;
    return condition->pattern;
}

static void
append_semi_join(Planner *planner, Existence *existence, bool keeps_matches)
{
    plan_append(&planner->plan, semi_join_create(existence, keeps_matches), NULL);
    plan_bind(&planner->plan, NULL, NULL, SEMI_JOIN_SELECTIVITY);
}

static void
apply_conditions(Planner *planner, List *conditions)
{
    List *plain = NIL;
    List *computations = NIL;
    List *branches = NIL;
    ListCell *cell;

    foreach (cell, conditions)
        if (semi_join_pattern(planner, lfirst(cell)) == NULL)
        {
            computations = lappend(computations, plan_expression(planner, lfirst(cell), &branches));
            plain = lappend(plain, lfirst(cell));
        }
    if (plain != NIL)
    {
        plan_filter(&planner->plan, computations, describe_conditions(planner->execution, plain));
        planner->plan.last->branches = branches;
    }
    foreach (cell, conditions)
    {
        const Expression *condition = lfirst(cell);
        const Algebra *pattern = semi_join_pattern(planner, condition);

        if (pattern != NULL)
            append_semi_join(planner, plan_exists(planner, pattern, &(List *){NIL}),
                             condition->kind == EXPRESSION_EXISTS);
    }
}

List *
take_pending(Planner *planner, bool (*test)(const PendingFilter *, const void *),
             const void *argument)
{
    List *taken = NIL;
    int kept = 0;
    ListCell *cell;

    CHECK_FOR_INTERRUPTS();
    foreach (cell, planner->pending)
        if (test(lfirst(cell), argument))
            taken = lappend(taken, lfirst(cell));
        else
            lfirst(list_nth_cell(planner->pending, kept++)) = lfirst(cell);
    planner->pending = list_truncate(planner->pending, kept);
    return taken;
}

static List *
add_conditions(List *conditions, const List *pending)
{
    for (int i = 0; i < list_length(pending); i++)
        conditions = lappend(conditions, ((PendingFilter *) list_nth(pending, i))->condition);
    return conditions;
}

static bool
is_ready(const PendingFilter *pending, const void *bound)
{
    return pending_is_ready(pending, bound);
}

static bool
is_one_of(const PendingFilter *pending, const void *conditions)
{
    return pending->conditions == conditions;
}

static bool
can_be_moved(const PendingFilter *pending, const void *bound)
{
    return pending_is_ready(pending, bound) && !expression_has_exists(pending->condition) &&
           expression_size(pending->condition) <= MAX_MOVED_FILTER_SIZE;
}

List *
take_movable_filters(Planner *planner, const VariableSet *bound)
{
    return take_pending(planner, can_be_moved, bound);
}

void
apply_ready_filters(Planner *planner)
{
    List *ready = take_pending(planner, is_ready, planner->plan.certain);

    apply_conditions(planner, add_conditions(NIL, ready));
}

/*
 * Joins the pattern with the terms that conditions such as ?x = <iri> leave to a variable. Lists
 * in *untested the conditions that this does not settle.
 */
static const Algebra *
join_with_choices(const Planner *planner, const Algebra *pattern, List *conditions, List **untested)
{
    VariableSet *candidates = bms_difference(pattern->certain, planner->plan.possible);
    Algebra *join = NULL;
    ListCell *cell;

    *untested = NIL;
    foreach (cell, conditions)
    {
        bool are_exact = false;
        Algebra *choices = condition_choices(planner, lfirst(cell), candidates, &are_exact);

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
plan_filtered(Planner *planner, const Algebra *pattern, List *conditions)
{
    bool optimize = planner->execution->optimize;
    List *late = NIL;
    ListCell *cell;

    if (optimize)
        pattern = join_with_choices(planner, pattern, conditions, &conditions);
    foreach (cell, conditions)
    {
        PendingFilter *pending = palloc(sizeof(PendingFilter));

        query_tick();
        pending->condition = lfirst(cell);
        pending->conditions = conditions;
        pending->awaited =
            bms_int_members(expression_add_variables(NULL, pending->condition), pattern->in_scope);
        pending->last_awaited = bms_prev_member(pending->awaited, -1);
        if (optimize && !expression_is_volatile(pending->condition))
            planner->pending = lappend(planner->pending, pending);
        else
            late = lappend(late, pending->condition);
    }

    if (!planner->plan.is_fresh)
        apply_ready_filters(planner);
    plan_input(planner, pattern,
               planner->plan.demand.may_merge ? expressions_add_variables(NULL, conditions) : NULL);
    late = add_conditions(late, take_pending(planner, is_one_of, conditions));
    apply_conditions(planner, late);
}

void
plan_anti_join(Planner *planner, const Algebra *right, VariableSet *overlap)
{
    require_graph(planner);

    Planner inner = planner_for(
        planner, plan_existence(&planner->plan, planner->plan.possible, !right->is_volatile));

    /* MINUS evaluates its right side once, so one that may vary is put in a table. */
    if (overlap != NULL || right->is_volatile)
        plan_hash_join(&inner, right, overlap);
    else
        plan_pattern(&inner, right);
    append_semi_join(planner, existence_create(inner.plan.last, false), false);
}
