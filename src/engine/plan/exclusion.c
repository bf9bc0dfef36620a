/* exclusion.c: replaces the last scan of a plan by a difference. */
#include "graticule.h"

#include "engine/plan/exclusion.h"

/* Whether it scans one predicate for a variable at each end, of which just these are given. */
static bool
links_variables(const ScanPlan *scan, int given)
{
    const Place *places = scan->pattern.places;

    return scan->given == given && scan->optional == 0 && scan->pattern.range_count == 0 &&
           places[FACT_PREDICATE].variable == NO_VARIABLE &&
           places[FACT_EXTRA].variable == NO_VARIABLE &&
           places[FACT_SUBJECT].variable != NO_VARIABLE &&
           places[FACT_OBJECT].variable != NO_VARIABLE &&
           places[FACT_SUBJECT].variable != places[FACT_OBJECT].variable;
}

bool
plan_may_read_all_neighbours(const PlanBuilder *plan)
{
    return !plan->demand.stops_early && !plan->is_existence && !plan->engine->source_changes &&
           !plan->engine->source->is_mapped;
}

static bool
describe_last(const PlanBuilder *plan, DifferencePlan *difference)
{
    const ScanPlan *scan = scan_plan(plan->last);

    if (difference_plan(plan->last) != NULL)
    {
        *difference = *difference_plan(plan->last);
        return true;
    }
    if (scan == NULL || scan->key < 0 || !links_variables(scan, 1 << scan->key) ||
        !plan_may_read_all_neighbours(plan))
        return false;
    *difference = (DifferencePlan){scan->pattern.places[other_end(scan->key)].variable,
                                   {{scan->pattern, scan->key, true}},
                                   1,
                                   .lookups = scan->lookups};
    return true;
}

static void
replace_last(PlanBuilder *plan, const DifferencePlan *difference, const char *detail)
{
    const Operator *old = plan->last;

    plan->last = old->input;
    plan_append(plan, difference_create(difference),
                detail != NULL && old->detail != NULL ? psprintf("%s .%s", old->detail, detail)
                                                      : NULL);
}

bool
plan_exclude_equal(PlanBuilder *plan, Variable a, Variable b, const char *detail)
{
    DifferencePlan difference;

    if (!describe_last(plan, &difference) ||
        (difference.variable == a) == (difference.variable == b))
        return false;
    difference.others = variables_with(difference.others, difference.variable == a ? b : a);
    replace_last(plan, &difference, detail);
    return true;
}

bool
plan_exclude_matches(PlanBuilder *plan, const Operator *branch, const char *detail)
{
    const ScanPlan *test = scan_plan(branch);
    DifferencePlan difference;

    if (test == NULL || branch->input->input != NULL ||
        !links_variables(test, WANT_SUBJECT | WANT_OBJECT) || !describe_last(plan, &difference) ||
        difference.leg_count > 1)
        return false;

    const Place *places = test->pattern.places;
    FactColumn far =
        places[FACT_OBJECT].variable == difference.variable ? FACT_OBJECT : FACT_SUBJECT;

    if (places[far].variable != difference.variable)
        return false;
    difference.legs[difference.leg_count++] = (IntersectLeg){test->pattern, other_end(far), false};
    replace_last(plan, &difference, detail);
    return true;
}
