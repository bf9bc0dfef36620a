/* finders.c: recognises the filters that can give a variable its candidates, row by row. */
#include "graticule.h"

#include "sparql/functions/functions.h"
#include "sparql/plan/stream.h"

#define CANDIDATES_GUESS 10.0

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

bool
finder_plan_of(Expression *condition, int side, FinderPlan *plan)
{
    const Expression *call = condition;
    int smaller = smaller_side(condition);

    *plan = (FinderPlan){.condition = condition};
    if (smaller >= 0 && expression_calls(condition->arguments[smaller], FUNCTION_IS_DISTANCE))
    {
        call = condition->arguments[smaller];
        plan->distance = condition->arguments[1 - smaller];
        plan->unit = call->argument_count > 2 ? call->arguments[2] : NULL;
    }
    else if (condition->kind == EXPRESSION_EQUAL || expression_is_same_term(condition))
        plan->kind = condition->kind == EXPRESSION_EQUAL ? FIND_EQUAL : FIND_SAME_TERM;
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

double
estimate_candidates(const Stream *stream, const FinderPlan *plan)
{
    Execution *execution = stream->execution;
    const TermId *found;

    if (!bms_is_subset(plan->inputs, execution->parameters))
        return plan->kind == FIND_NEARBY ? CANDIDATES_GUESS : 1;
    if (plan->kind != FIND_NEARBY)
        return INFINITY; /* condition_choices and pending_ranges see to constants */

    int64 count = finder_search_index(execution, plan, nearby_open(execution->graph),
                                      execution->first_row, &found);

    return count < 0 ? INFINITY : (double) count;
}

List *
distance_conditions(const Stream *stream, const Algebra *extend)
{
    List *conditions = NIL;
    ListCell *cell;

    if (!expression_calls(extend->expression, FUNCTION_IS_DISTANCE) ||
        bms_is_member(extend->variable, stream->possible))
        return NIL;
    foreach (cell, stream->pending)
    {
        const Expression *condition = ((Pending *) lfirst(cell))->condition;
        int smaller = smaller_side(condition);

        if (smaller < 0 || condition->arguments[smaller]->kind != EXPRESSION_VARIABLE ||
            condition->arguments[smaller]->variable != extend->variable ||
            expression_has_exists(extend->expression) || expression_has_exists(condition) ||
            !bms_is_subset(expression_add_variables(NULL, condition->arguments[1 - smaller]),
                           bms_union(stream->execution->parameters, extend->input->certain)))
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
