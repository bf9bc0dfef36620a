/*
 * spokes.c: counts the relationships that a MATCH would list only to keep them apart.
 *
 * A spoke is a relationship of which nothing is read, not even its far node. Spokes of one type at
 * one hub leave the join. Afterwards the hub's degree tells in how many ways they can be chosen,
 * and the ends of the other relationships tell which of the hub's are taken.
 */
#include "graticule.h"

#include <math.h>

#include "cypher/plan/patterns.h"
#include "engine/plan/exclusion.h"

/* Looking for spokes can take time by the cube of this. */
#define MOST_USES 40

typedef struct SpokeGroup
{
    Variable hub;
    FactColumn end; /* at which the hub is */
    List *spokes;   /* of EdgeUse */
    List *rivals;   /* the other uses that may be one of the hub's edges */
} SpokeGroup;

typedef struct PendingSpokes
{
    SpokesPlan plan;
    double degree;
    const char *detail;
} PendingSpokes;

static inline Variable
end_of(const EdgeUse *use, FactColumn end)
{
    return end == FACT_SUBJECT ? use->from : use->to;
}

static int
count_uses_at(const PatternJoin *join, Variable node)
{
    int count = 0;

    query_tick();
    for (int i = 0; i < list_length(join->uses); i++)
    {
        const EdgeUse *use = list_nth(join->uses, i);

        count += (use->from == node) + (use->to == node);
    }
    return count;
}

static bool
is_unread_node(const PatternJoin *join, Variable node)
{
    if (!bms_is_member(node, join->nodes) || bms_is_member(node, join->read))
        return false;
    for (int i = 0; i < join->count; i++)
        if (bms_is_member(node, join->members[i].binds))
            return false;
    return count_uses_at(join, node) == 1;
}

static bool
is_spoke(const PatternJoin *join, const EdgeUse *use, FactColumn hub_end)
{
    return use->relation != TERM_NONE && !use->is_spoke &&
           bms_is_member(use->variable, join->edges) && !bms_is_member(use->variable, join->read) &&
           is_unread_node(join, end_of(use, other_end(hub_end)));
}

static bool
belongs(const PatternJoin *join, const SpokeGroup *group, const EdgeUse *use)
{
    FactColumn end = use_is_undirected(use) && end_of(use, group->end) != group->hub
                         ? other_end(group->end)
                         : group->end;

    return end_of(use, end) == group->hub && is_spoke(join, use, end);
}

/* False if one of the clause's relationships is kept apart in a way that ends cannot tell. */
static bool
gather_group(const PatternJoin *join, EdgeUse *first, SpokeGroup *group)
{
    group->spokes = list_make1(first);
    for (int i = 0; i < list_length(join->uses); i++)
    {
        EdgeUse *use = list_nth(join->uses, i);

        query_tick();
        if (use == first || use->clause != first->clause)
            continue;
        if (!uses_must_differ(first, use))
            return false;
        if (!uses_may_overlap(join, first, use))
            continue;
        if (use->relation != first->relation || use->is_spoke)
            return false;
        if (belongs(join, group, use))
            group->spokes = lappend(group->spokes, use);
        else
            group->rivals = lappend(group->rivals, use);
    }
    return true;
}

/* A rival that is at the hub in every row has no need of its other end. */
static void
note_rival(PatternJoin *join, const SpokeGroup *group, const EdgeUse *rival, Variable *ends)
{
    ends[0] = end_of(rival, group->end);
    ends[1] = use_is_undirected(rival) ? end_of(rival, other_end(group->end)) : ends[0];
    if (ends[0] == group->hub || ends[1] == group->hub)
        ends[0] = ends[1] = group->hub;
    for (int i = 0; i < 2; i++)
    {
        join->read = bms_add_member(join->read, ends[i]);
        join->spoke_reads = bms_add_member(join->spoke_reads, ends[i]);
    }
}

static void
take_out(PatternJoin *join, const SpokeGroup *group)
{
    const EdgeUse *first = linitial(group->spokes);
    JoinMember member = join_edge_member(join, first->relation, first->from, first->to, true);
    PendingSpokes *pending = palloc(sizeof(PendingSpokes));
    int rivals = list_length(group->rivals);
    Variable *ends = palloc(2 * rivals * sizeof(Variable));

    member.pattern.places[group->end].variable = group->hub;
    *pending = (PendingSpokes){
        {{member.pattern, group->end, true}, list_length(group->spokes), ends, rivals},
        member.size / Max(member.distinct[group->end], 1),
        chain_detail(join->chain, first->segment->span)};
    for (int i = 0; i < rivals; i++)
        note_rival(join, group, list_nth(group->rivals, i), ends + 2 * i);
    for (int i = 0; i < list_length(group->spokes); i++)
    {
        EdgeUse *use = list_nth(group->spokes, i);

        use->is_spoke = true;
        join->nodes = bms_del_member(join->nodes, use->from == group->hub ? use->to : use->from);
    }
    join->spoke_reads = bms_add_member(join->spoke_reads, group->hub);
    join->spokes = lappend(join->spokes, pending);
}

static void
try_group(PatternJoin *join, EdgeUse *first, FactColumn hub_end)
{
    SpokeGroup group = {end_of(first, hub_end), hub_end};

    if (!is_spoke(join, first, hub_end) || !gather_group(join, first, &group))
        return;

    /* One stays in the join if it can be counted there, or if nothing else would find the hub. */
    if (group.rivals == NIL || (!chain_has(join->chain, group.hub) &&
                                count_uses_at(join, group.hub) == list_length(group.spokes)))
    {
        group.rivals = lappend(group.rivals, first);
        group.spokes = list_delete_first(group.spokes);
    }
    if (group.spokes != NIL)
        take_out(join, &group);
}

void
join_take_out_spokes(PatternJoin *join)
{
    int count = list_length(join->uses);

    if (!plan_may_read_all_neighbours(&join->chain->plan) || count < 2 || count > MOST_USES)
        return;
    for (int i = count - 1; i >= 0; i--)
    {
        try_group(join, list_nth(join->uses, i), FACT_SUBJECT);
        try_group(join, list_nth(join->uses, i), FACT_OBJECT);
    }
}

void
join_append_spokes(PatternJoin *join)
{
    Chain *chain = join->chain;

    for (int i = 0; i < list_length(join->spokes); i++)
    {
        PendingSpokes *pending = list_nth(join->spokes, i);

        pending->plan.lookups = chain->plan.rows;
        plan_append(&chain->plan, spokes_create(&pending->plan), pending->detail);
        chain_declare(chain, NULL, pow(pending->degree, pending->plan.count));
    }
}
