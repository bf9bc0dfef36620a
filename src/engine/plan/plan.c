/* plan.c: appends operators to a chain, and keeps track of what they bind. */
#include "graticule.h"

#include "engine/plan/plan.h"

#define MOST_ROWS 1e30
#define FILTER_SELECTIVITY 0.5

PlanBuilder
plan_branch(const PlanBuilder *outer, const VariableSet *visible)
{
    PlanBuilder plan = *outer;

    plan.possible = bms_union(visible, plan.engine->parameters);
    plan.certain = bms_intersect(outer->certain, plan.possible);
    plan.last = argument_create(plan.possible);
    plan.last->engine = plan.engine;
    plan.last->estimate = plan.rows;
    plan.demand.may_merge = plan.is_fresh = false;
    return plan;
}

PlanBuilder
plan_subquery(const PlanBuilder *outer, const VariableSet *visible)
{
    PlanBuilder plan = plan_branch(outer, visible);

    plan.rows = plan.last->estimate = 1;
    plan.is_fresh = true;
    plan.is_existence = plan.has_fanned_out = plan.demand.stops_early = false;
    return plan;
}

PlanBuilder
plan_begin(Engine *engine, const VariableSet *given)
{
    return plan_subquery(&(PlanBuilder){engine, .certain = bms_union(given, engine->parameters)},
                         given);
}

PlanBuilder
plan_existence(const PlanBuilder *outer, const VariableSet *visible, bool ignores_counts)
{
    PlanBuilder plan = plan_branch(outer, visible);

    plan.demand.ignores_counts = ignores_counts;
    plan.is_existence = true;
    plan.has_fanned_out = false;
    return plan;
}

static void
link_operator(PlanBuilder *plan, Operator *step)
{
    step->engine = plan->engine;
    step->input = plan->last;
    step->estimate = plan->rows;
    plan->last = step;
}

void
plan_append(PlanBuilder *plan, Operator *step, const char *detail)
{
    if (plan->is_existence && plan->has_fanned_out)
        link_operator(plan, trickle_create());
    link_operator(plan, step);
    step->detail = detail;
    plan->is_fresh = plan->has_fanned_out = false;
}

void
plan_bind(PlanBuilder *plan, const VariableSet *possible, const VariableSet *certain,
          double fan_out)
{
    if (!bms_is_subset(possible, plan->possible))
    {
        plan->newest = bms_difference(possible, plan->possible);
        plan->has_fanned_out = fan_out != 1;
    }
    plan->possible = bms_union(plan->possible, possible);
    plan->certain = bms_union(plan->certain, certain);
    plan->rows = plan->last->estimate = Min(plan->rows * fan_out, MOST_ROWS);
}

void
plan_filter(PlanBuilder *plan, List *conditions, const char *detail)
{
    plan_append(plan, filter_create(conditions), detail);
    plan_bind(plan, NULL, NULL, FILTER_SELECTIVITY);
}
