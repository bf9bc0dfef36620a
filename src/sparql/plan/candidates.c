/* candidates.c: recognises the filters that can give a variable its candidates, row by row. */
#include "graticule.h"

#include <math.h>

#include "sparql/functions/function.h"
#include "sparql/plan/planning.h"

#define CANDIDATES_GUESS 10.0
#define CANDIDATES_PER_TRIPLE 2 /* beyond which reading all the triples is cheaper */

/* Which argument of a comparison must be the smaller for it to hold, or -1. */
static int
smaller_side(const Expression *condition)
{
    if (condition->kind == EXPRESSION_LESS || condition->kind == EXPRESSION_LESS_OR_EQUAL)
        return 0;
    if (condition->kind == EXPRESSION_GREATER || condition->kind == EXPRESSION_GREATER_OR_EQUAL)
        return 1;
    return -1;
}

/* If the variable on a side, 0 or 1, can be given candidates, fills what the condition says. */
static bool
read_condition(Expression *condition, int side, CandidatePlan *plan)
{
    const Expression *call = condition;
    int smaller = smaller_side(condition);

    *plan = (CandidatePlan){.condition = condition};
    if (smaller >= 0 && expression_calls(condition->arguments[smaller], FUNCTION_IS_DISTANCE))
    {
        call = condition->arguments[smaller];
        plan->distance = condition->arguments[1 - smaller];
        plan->unit = call->argument_count > 2 ? call->arguments[2] : NULL;
    }
    else if (condition->kind == EXPRESSION_EQUAL || expression_is_same_term(condition))
        plan->kind = condition->kind == EXPRESSION_EQUAL ? CANDIDATES_EQUAL : CANDIDATES_SAME_TERM;
    else if (!expression_calls(call, FUNCTION_NEEDS_CONTACT))
        return false;
    if (call->arguments[side]->kind != EXPRESSION_VARIABLE || expression_has_exists(condition))
        return false;
    plan->variable = call->arguments[side]->variable;
    plan->other = call->arguments[1 - side];
    plan->other_is_first = side == 1;
    plan->inputs = expression_add_variables(NULL, plan->other);
    if (plan->distance != NULL)
        plan->inputs = expression_add_variables(plan->inputs, plan->distance);
    if (plan->unit != NULL)
        plan->inputs = expression_add_variables(plan->inputs, plan->unit);
    return !bms_is_member(plan->variable, plan->inputs);
}

/* For each row. Infinite if listing them is known to be of no help. */
static double
estimate_candidates(const Planner *planner, const CandidatePlan *plan)
{
    Execution *execution = planner->execution;
    const TermId *found;

    if (!bms_is_subset(plan->inputs, execution->parameters))
        return plan->kind == CANDIDATES_NEARBY ? CANDIDATES_GUESS : 1;
    if (plan->kind != CANDIDATES_NEARBY)
        return INFINITY; /* condition_choices and pending_ranges see to constants */

    int64 count = candidates_search_index(execution, plan, nearby_open(execution->graph),
                                          execution->first_row, &found);

    return count < 0 ? INFINITY : (double) count;
}

static double
candidates_fan_out(const JoinMember *member, const JoinProgress *state)
{
    const CandidatePlan *plan = member->definition;

    if (join_boundness(state, (Place){plan->variable}) != UNBOUND)
        return 1;
    return join_has_inputs(state, member) ? member->size : INFINITY;
}

static void
append_candidates(PlanBuilder *plan, const JoinMember *member, double fan_out)
{
    const Execution *execution = ((Planner *) plan)->execution;
    const CandidatePlan *candidates = member->definition;

    if (bms_is_member(candidates->variable, plan->possible))
        return;
    plan_append(plan, candidates_create(execution, candidates),
                describe_conditions(execution, list_make1(candidates->condition)));
    plan_bind(plan, member->binds, NULL, fan_out);
}

/* The smallest triple pattern that binds the variable, or NULL. */
static const JoinMember *
find_holder(const JoinMember *members, int count, Variable variable)
{
    const JoinMember *holder = NULL;

    for (const JoinMember *member = members; member < members + count; member++)
        if (member->append == NULL && bms_is_member(variable, member->binds) &&
            (holder == NULL || member->size < holder->size))
            holder = member;
    return holder;
}

/* Each is one more way to bind a variable, which the join takes if that turns out cheaper. */
int
add_candidate_members(const Planner *planner, JoinMember *members, int count, int room)
{
    for (int i = 0; i < list_length(planner->pending) * 2 && count < room; i++)
    {
        const PendingFilter *pending = list_nth(planner->pending, i / 2);
        const JoinMember *holder;
        CandidatePlan plan;

        query_tick();
        if (!read_condition(pending->condition, i % 2, &plan) ||
            bms_is_member(plan.variable, planner->plan.possible) ||
            (holder = find_holder(members, count, plan.variable)) == NULL)
            continue;
        plan.predicate = holder->pattern.places[FACT_PREDICATE].id;
        plan.extra = holder->pattern.extra;
        plan.limit =
            (int64) Min(holder->size * CANDIDATES_PER_TRIPLE + FACT_BATCH_SIZE, PG_INT32_MAX);
        members[count] =
            (JoinMember){.fan_out = candidates_fan_out,
                         .append = append_candidates,
                         .definition = memcpy(palloc(sizeof plan), &plan, sizeof plan),
                         .binds = bms_make_singleton(plan.variable),
                         .inputs = bms_difference(plan.inputs, planner->execution->parameters),
                         .size = estimate_candidates(planner, &plan),
                         .selectivity = 1};
        count += !isinf(members[count].size);
    }
    return count;
}

List *
distance_conditions(const Planner *planner, const Algebra *extend)
{
    List *conditions = NIL;
    ListCell *cell;

    if (!expression_calls(extend->expression, FUNCTION_IS_DISTANCE) ||
        bms_is_member(extend->variable, planner->plan.possible))
        return NIL;
    foreach (cell, planner->pending)
    {
        const Expression *condition = ((PendingFilter *) lfirst(cell))->condition;
        int smaller = smaller_side(condition);

        if (smaller < 0 || condition->arguments[smaller]->kind != EXPRESSION_VARIABLE ||
            condition->arguments[smaller]->variable != extend->variable ||
            expression_has_exists(extend->expression) || expression_has_exists(condition) ||
            !bms_is_subset(expression_add_variables(NULL, condition->arguments[1 - smaller]),
                           bms_union(planner->execution->parameters, extend->input->certain)))
            continue;

        Expression *direct = palloc(sizeof(Expression));

        *direct = *condition;
        direct->arguments = palloc(2 * sizeof(Expression *));
        direct->arguments[smaller] = extend->expression;
        direct->arguments[1 - smaller] = condition->arguments[1 - smaller];
        conditions = lappend(conditions, direct);
    }
    return expression_is_volatile(extend->expression) ? NIL : conditions;
}
