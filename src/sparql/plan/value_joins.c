/*
 * value_joins.c: turns FILTER(f(?a) = g(?b)) between unconnected patterns into a hash join.
 *
 * Each side's value gives a key that equal values share. The filter still runs, on the few pairs
 * whose keys agree.
 */
#include "graticule.h"

#include <math.h>

#include "sparql/plan/planning.h"

/* Finding the parts takes time in the square of the patterns, for each filter. */
#define MAX_NODES 64
#define MAX_FILTERS 64

typedef struct ValueJoin
{
    Algebra *part; /* which fills the table */
    const Expression *inner;
    const Expression *outer;
} ValueJoin;

/* Real keys are odd. A side that fails gets one of these, and so joins with nothing. */
#define FAILED_INNER 2
#define FAILED_OUTER 4

static inline TermId
evaluate_key(const Computation *self, const TermId *row, TermId of_failure)
{
    const Execution *execution = self->state;
    TermId key;

    return expression_join_key(execution->evaluator, self->expression, row, &key) ? key
                                                                                  : of_failure;
}

static TermId
evaluate_inner_key(const Computation *self, const TermId *row)
{
    return evaluate_key(self, row, FAILED_INNER);
}

static TermId
evaluate_outer_key(const Computation *self, const TermId *row)
{
    return evaluate_key(self, row, FAILED_OUTER);
}

static void
append_key(Planner *planner, const ValueJoin *join, const Expression *side, Variable variable)
{
    const Execution *execution = planner->execution;
    Computation *key = plan_expression(planner, side, &(List *){NIL});
    const char *detail = describe_conditions(execution, list_make1(unconstify(Expression *, side)));

    key->evaluate = side == join->inner ? evaluate_inner_key : evaluate_outer_key;
    key->formula = NULL;
    plan_append(&planner->plan, extend_create(variable, key, false),
                detail == NULL ? NULL : psprintf("%s as the key", detail));
}

static double
value_join_fan_out(const JoinMember *member, const JoinProgress *state)
{
    return join_has_inputs(state, member) ? 1 : INFINITY;
}

static void
append_value_join(PlanBuilder *plan, const JoinMember *member, double fan_out)
{
    Planner *planner = (Planner *) plan;
    const ValueJoin *join = member->definition;
    const Algebra *part = join->part;
    Variable key = engine_add_variable(plan->engine);

    require_graph(planner);

    Planner inner = planner_for(planner, plan_subquery(plan, inherited_variables(planner, part)));
    HashJoinPlan hashing = {.columns = variables_with(part->in_scope, key),
                            .shared =
                                variables_with(bms_intersect(part->in_scope, plan->possible), key)};

    inner.pinned = inner.plan.possible;
    inner.pending = take_movable_filters(planner, part->certain);
    plan_pattern(&inner, part);
    planner->pending = list_concat(planner->pending, inner.pending);
    append_key(&inner, join, join->inner, key);
    append_key(planner, join, join->outer, key);
    plan_append(plan, hash_join_create(&hashing, inner.plan.last), NULL);
    plan_bind(plan, part->in_scope, part->certain, fan_out);
}

/* Moves to a new join the nodes that are connected to some variables. */
static Algebra *
take_part(List **nodes, const VariableSet *variables, const VariableSet *constants)
{
    Algebra *part = algebra_make((Algebra){.kind = ALGEBRA_JOIN});
    ListCell *cell;

    for (int before = -1; before != list_length(*nodes);)
    {
        before = list_length(*nodes);
        foreach (cell, *nodes)
        {
            Algebra *node = lfirst(cell);
            VariableSet *reached = bms_del_members(bms_union(part->in_scope, variables), constants);

            query_tick();
            if (bms_overlap(node->in_scope, reached))
            {
                part = algebra_join(part, node);
                *nodes = foreach_delete_current(*nodes, cell);
            }
        }
    }
    return part;
}

/* Tries the patterns of one side of a condition as the table. */
static JoinMember *
try_side(const Planner *planner, const Expression *condition, int side, List **nodes)
{
    const VariableSet *constants = planner->execution->parameters;
    ValueJoin join = {.inner = condition->arguments[side], .outer = condition->arguments[1 - side]};
    VariableSet *inner = bms_del_members(expression_add_variables(NULL, join.inner), constants);
    VariableSet *outer = bms_del_members(expression_add_variables(NULL, join.outer), constants);
    VariableSet *bound = bms_difference(planner->plan.certain, constants);
    List *rest = list_copy(*nodes);

    join.part = take_part(&rest, inner, constants);
    for (int i = 0; i < list_length(rest); i++)
        bound = bms_add_members(bound, ((const Algebra *) list_nth(rest, i))->certain);
    if (bms_is_empty(inner) || bms_is_empty(outer) || !bms_is_subset(inner, join.part->certain) ||
        !bms_is_subset(outer, bound) || join.part->is_volatile ||
        bms_overlap(bms_difference(join.part->in_scope, constants), planner->plan.possible))
        return NULL;

    JoinMember *member = palloc(sizeof(JoinMember));

    *member = (JoinMember){.fan_out = value_join_fan_out,
                           .append = append_value_join,
                           .definition = memcpy(palloc(sizeof join), &join, sizeof join),
                           .binds = bms_difference(join.part->in_scope, constants),
                           .certain = join.part->certain,
                           .inputs = outer,
                           .size = estimate_solutions(planner, join.part),
                           .selectivity = 1};
    *nodes = rest;
    return member;
}

/* Where a side is a variable, candidates.c looks it up in the store by the value of the other. */
static bool
equates_expressions(const Expression *condition)
{
    return (condition->kind == EXPRESSION_EQUAL || expression_is_same_term(condition)) &&
           condition->arguments[0]->kind != EXPRESSION_VARIABLE &&
           condition->arguments[1]->kind != EXPRESSION_VARIABLE &&
           !expression_has_exists(condition);
}

List *
take_value_joins(Planner *planner, List *nodes, List **members)
{
    VariableSet *promised = NULL; /* to the joins so far, by the nodes that are left */

    for (int i = 0; i < Min(list_length(planner->pending), MAX_FILTERS); i++)
    {
        const Expression *condition = ((PendingFilter *) list_nth(planner->pending, i))->condition;
        JoinMember *best = NULL;
        List *best_rest = nodes;

        if (list_length(nodes) > MAX_NODES || !equates_expressions(condition))
            continue;
        for (int side = 0; side < 2; side++)
        {
            List *rest = nodes;
            JoinMember *member = try_side(planner, condition, side, &rest);

            if (member != NULL && !bms_overlap(member->binds, promised) &&
                (best == NULL || member->size < best->size))
            {
                best = member;
                best_rest = rest;
            }
        }
        if (best == NULL)
            continue;
        nodes = best_rest;
        promised = bms_add_members(promised, best->inputs);
        *members = lappend(*members, best);
    }
    return nodes;
}
