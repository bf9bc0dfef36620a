/* join.c: turns the steps of a join into scans, intersections and merges. */
#include "graticule.h"

#include "engine/plan/estimate.h"
#include "engine/plan/join.h"

#define FEWER_TO_LEAD 4

JoinMember
join_member_of_pattern(Engine *engine, const FactPattern *pattern)
{
    JoinMember member = {.pattern = *pattern, .size = 1, .selectivity = 1};

    query_tick();
    for (int column = 0; column < FACT_COLUMNS; column++)
        if (pattern->places[column].variable != NO_VARIABLE &&
            (column != FACT_EXTRA || pattern->extra == EXTRA_EDGE))
            member.binds = bms_add_member(member.binds, pattern->places[column].variable);
    member.certain = member.binds;
    if (engine->optimize)
        member.size = estimate_facts(engine, pattern, false);
    if (pattern->range_count > 0 && member.size > 0)
        member.selectivity = estimate_facts(engine, pattern, true) / member.size;
    return member;
}

/* Of two bound ends, the one bound first changes least often, and its facts stay in cache. */
static int
choose_key(const PlanBuilder *plan, const Place *places)
{
    Variable subject = places[FACT_SUBJECT].variable;
    Variable object = places[FACT_OBJECT].variable;
    bool by_subject = subject != NO_VARIABLE && bms_is_member(subject, plan->possible);
    bool by_object = object != NO_VARIABLE && bms_is_member(object, plan->possible);

    if (!plan->engine->optimize || !(by_subject || by_object))
        return -1;
    if (by_subject && by_object)
        return bms_is_member(subject, plan->newest) && !bms_is_member(object, plan->newest)
                   ? FACT_OBJECT
                   : FACT_SUBJECT;
    return by_subject ? FACT_SUBJECT : FACT_OBJECT;
}

static void
append_scan(PlanBuilder *plan, const JoinMember *member, double fan_out, double lookups,
            bool leads_by_object)
{
    const Place *places = member->pattern.places;
    VariableSet *variables = NULL;
    ScanPlan scan = {.pattern = member->pattern,
                     .key = choose_key(plan, places),
                     .lookups = plan->demand.stops_early ? 0 : lookups,
                     .leads_by_object = leads_by_object,
                     .ignores_counts = plan->demand.ignores_counts && plan->engine->optimize};

    for (int column = 0; column < FACT_COLUMNS; column++)
    {
        Variable variable = places[column].variable;

        if (variable == NO_VARIABLE)
            continue;
        variables = bms_add_member(variables, variable);
        if (bms_is_member(variable, plan->certain))
            scan.given |= 1 << column;
        else if (bms_is_member(variable, plan->possible))
            scan.optional |= 1 << column;
    }
    if (scan.key >= 0)
        scan.pattern.range_count = 0;
    plan_append(plan, scan_create(&scan), member->detail);
    plan_bind(plan, variables, variables, fan_out);

    /* In a scan of both ends, the one that leads changes less often. */
    Variable follower = places[leads_by_object ? FACT_SUBJECT : FACT_OBJECT].variable;

    if (scan.key < 0 && follower != NO_VARIABLE)
        plan->newest = bms_make_singleton(follower);
}

/* An intersection does least where one of its keys stays for many rows. */
static bool
should_lead_by_object(const JoinStep *step, const JoinStep *end)
{
    const double *distinct = step->member->distinct;

    return step + 1 < end && step[1].closers > 0 && step->lookups <= 1 &&
           distinct[FACT_OBJECT] > 0 &&
           distinct[FACT_OBJECT] * FEWER_TO_LEAD < distinct[FACT_SUBJECT];
}

static inline bool
binds_edge(const JoinMember *member)
{
    return member->pattern.places[FACT_EXTRA].variable != NO_VARIABLE;
}

/* A leg that binds its edge only narrows the intersection. A scan then finds the few edges. */
static void
append_intersection(PlanBuilder *plan, const JoinStep *step)
{
    int count = step->closers + 1;
    IntersectLeg *legs = palloc(count * sizeof(IntersectLeg));
    VariableSet *bound = bms_make_singleton(step->variable);
    const char *detail = NULL;
    double fan_out = 1;

    for (int i = 0; i < count; i++)
    {
        const JoinMember *member = step[i].member;
        bool is_forward = member->pattern.places[FACT_OBJECT].variable == step->variable;

        legs[i] = (IntersectLeg){member->pattern, is_forward ? FACT_SUBJECT : FACT_OBJECT,
                                 !binds_edge(member)};
        fan_out *= step[i].fan_out;
        if (member->detail != NULL)
            detail = i == 0 ? member->detail : psprintf("%s .%s", detail, member->detail);
    }
    plan_append(
        plan,
        intersect_create(step->variable, legs, count, plan->demand.stops_early ? 0 : step->lookups),
        detail);
    plan_bind(plan, bound, bound, fan_out);
    for (int i = 0; i < count; i++)
        if (binds_edge(step[i].member))
            append_scan(plan, step[i].member, 1, step->lookups * fan_out, false);
    pfree(legs);
}

/* While one member is planned, the variables of all the others are yet to be read. */
static void
append_other(PlanBuilder *plan, const JoinStep *step, const JoinStep *end)
{
    VariableSet *read_later = plan->demand.read_later;

    if (plan->demand.may_merge)
    {
        plan->demand.read_later = bms_copy(read_later);
        for (const JoinStep *later = step + 1; later < end; later++)
            plan->demand.read_later =
                bms_add_members(bms_add_members(plan->demand.read_later, later->member->binds),
                                later->member->inputs);
    }
    step->member->append(plan, step->member, step->fan_out);
    plan->demand.read_later = read_later;
}

static void
note_joined(JoinMember *members, JoinMember *member)
{
    member->is_joined = true;
    for (int i = -1; (i = bms_next_member(member->implies, i)) >= 0;)
        members[i].is_joined = true;
}

void
plan_join(PlanBuilder *plan, JoinMember *members, int count, void (*after_each)(PlanBuilder *plan))
{
    JoinStep *steps = join_choose_order(plan, members, count);

    for (const JoinStep *step = steps; step < steps + count; step++)
    {
        if (step->member->is_joined)
            ; /* An earlier member implies it. */
        else if (step->member->append != NULL)
            append_other(plan, step, steps + count);
        else if (step->closers > 0)
            append_intersection(plan, step);
        else
            append_scan(plan, step->member, step->fan_out, step->lookups,
                        should_lead_by_object(step, steps + count));
        for (int i = 0; i <= step->closers; i++)
            note_joined(members, step[i].member);
        step += step->closers;
        plan->next_fan_out = step + 1 < steps + count && step[1].closers == 0 ? step[1].fan_out : 0;
        if (after_each != NULL)
            after_each(plan);
        plan->next_fan_out = 0;
        if (step->merged_rows > 0)
            plan_append(plan,
                        merge_create(bms_difference(plan->possible, plan->engine->parameters),
                                     plan->demand.ignores_counts, step->merged_rows),
                        NULL);
    }
    pfree(steps);
}
