/*
 * leiden.c: communities of high modularity, by the method of Traag, Waltman and van Eck.
 *
 * Each level moves nodes between communities, splits the communities into well-connected parts,
 * and makes those parts the nodes of the next level. The splitting keeps every community connected.
 */
#include "graticule.h"

#include "common/pg_prng.h"
#include "utils/memutils.h"

#include "algorithms/analytics.h"
#include "algorithms/group_weights.h"

/* Smaller gains are rounding, on which two nodes could swap places for ever. */
#define LEAST_GAIN 1e-12

/* An undirected graph. A node's strength includes the edges within it, which have no arcs. */
typedef struct Level
{
    uint32 count;
    ArcLists arcs;
    double *strengths;
    double total; /* of the strengths */
    uint32 *communities;
} Level;

static uint32 *
identity(uint32 count)
{
    uint32 *numbers = array_of(count, sizeof(uint32));

    for (uint32 i = 0; i < count; i++)
        numbers[i] = i;
    return numbers;
}

static uint32 *
shuffled(uint32 count, pg_prng_state *random)
{
    uint32 *order = array_of(count, sizeof(uint32));

    for (uint32 i = 0; i < count; i++)
    {
        uint32 place = pg_prng_uint64_range(random, 0, i);

        order[i] = order[place];
        order[place] = i;
    }
    return order;
}

static ArcLists
room_for_arcs(uint32 node_count, int64 arc_count)
{
    return (ArcLists){array_of((int64) node_count + 1, sizeof(uint32)),
                      array_of(arc_count, sizeof(uint32)), array_of(arc_count, sizeof(double))};
}

/* The next node's arcs, to the other groups that it has weights for. */
static void
append_arcs(ArcLists *arcs, uint32 node, GroupWeights *sums)
{
    uint32 arc = arcs->starts[node];

    for (uint32 i = 0; i < sums->count; i++)
        if (sums->groups[i] != node)
        {
            arcs->ends[arc] = sums->groups[i];
            arcs->weights[arc++] = sums->weights[sums->groups[i]];
        }
    arcs->starts[node + 1] = arc;
    group_weights_clear(sums);
}

static Level
first_level(const Digraph *digraph)
{
    uint32 count = digraph->count;
    Level level = {count, room_for_arcs(count, 2 * (int64) digraph->out.starts[count]),
                   array_of(count, sizeof(double))};
    GroupWeights sums = group_weights_make(count);

    for (uint32 node = 0; node < count; node++)
    {
        CHECK_FOR_INTERRUPTS();
        for (int side = 0; side < 2; side++)
        {
            const ArcLists *lists = side == 0 ? &digraph->out : &digraph->in;

            for (uint32 arc = lists->starts[node]; arc < lists->starts[node + 1]; arc++)
            {
                group_weights_add(&sums, lists->ends[arc], arc_weight(lists, arc));
                level.strengths[node] += arc_weight(lists, arc);
            }
        }
        level.total += level.strengths[node];
        append_arcs(&level.arcs, node, &sums);
    }
    level.communities = identity(count);
    return level;
}

/* Of the groups in sums, the one that the node gains most by joining; or else own. */
static uint32
best_group(const Level *level, uint32 node, uint32 own, const GroupWeights *sums,
           const double *strengths)
{
    double share = level->strengths[node] / level->total;
    double best_gain = sums->weights[own] - share * strengths[own] + LEAST_GAIN * level->total;
    uint32 best = own;

    for (uint32 i = 0; i < sums->count; i++)
    {
        uint32 group = sums->groups[i];
        double gain = sums->weights[group] - share * strengths[group];

        if (gain > best_gain)
        {
            best = group;
            best_gain = gain;
        }
    }
    return best;
}

static double *
community_strengths(const Level *level)
{
    double *strengths = array_of(level->count, sizeof(double));

    for (uint32 node = 0; node < level->count; node++)
        strengths[level->communities[node]] += level->strengths[node];
    return strengths;
}

/* After a move, only the neighbours that it left behind are looked at again. */
static void
move_nodes(Level *level, pg_prng_state *random)
{
    const ArcLists *arcs = &level->arcs;
    uint32 *ring = shuffled(level->count, random);
    bool *is_settled = array_of(level->count, sizeof(bool));
    double *strengths = community_strengths(level);
    GroupWeights sums = group_weights_make(level->count);

    for (uint64 next = 0, end = level->count; next < end; next++)
    {
        uint32 node = ring[next % level->count];
        uint32 own = level->communities[node];

        CHECK_FOR_INTERRUPTS();
        is_settled[node] = true;
        for (uint32 arc = arcs->starts[node]; arc < arcs->starts[node + 1]; arc++)
            group_weights_add(&sums, level->communities[arcs->ends[arc]], arcs->weights[arc]);
        strengths[own] -= level->strengths[node];

        uint32 best = level->communities[node] = best_group(level, node, own, &sums, strengths);

        strengths[best] += level->strengths[node];
        group_weights_clear(&sums);
        for (uint32 arc = arcs->starts[node]; best != own && arc < arcs->starts[node + 1]; arc++)
            if (is_settled[arcs->ends[arc]] && level->communities[arcs->ends[arc]] != best)
                is_settled[ring[end++ % level->count] = arcs->ends[arc]] = false;
    }
}

/* A node that is still alone joins the neighbouring part of its community that suits it best. */
static uint32 *
refine(const Level *level, pg_prng_state *random)
{
    const ArcLists *arcs = &level->arcs;
    uint32 *order = shuffled(level->count, random);
    uint32 *parts = identity(level->count);
    bool *is_joined = array_of(level->count, sizeof(bool));
    double *strengths = memcpy(array_of(level->count, sizeof(double)), level->strengths,
                               level->count * sizeof(double));
    GroupWeights sums = group_weights_make(level->count);

    for (uint32 i = 0; i < level->count; i++)
    {
        uint32 node = order[i];

        CHECK_FOR_INTERRUPTS();
        if (is_joined[node])
            continue;
        for (uint32 arc = arcs->starts[node]; arc < arcs->starts[node + 1]; arc++)
            if (level->communities[arcs->ends[arc]] == level->communities[node])
                group_weights_add(&sums, parts[arcs->ends[arc]], arcs->weights[arc]);
        strengths[node] = 0;
        parts[node] = best_group(level, node, node, &sums, strengths);
        strengths[parts[node]] += level->strengths[node];
        is_joined[parts[node]] |= parts[node] != node;
        group_weights_clear(&sums);
    }
    return parts;
}

/* Numbers the groups from 0 without gaps, and returns how many there are. */
static uint32
renumber(uint32 *groups, uint32 count, uint32 bound)
{
    uint32 *numbers = array_of(bound, sizeof(uint32));
    uint32 used = 0;

    for (uint32 i = 0; i < count; i++)
    {
        if (numbers[groups[i]] == 0)
            numbers[groups[i]] = ++used;
        groups[i] = numbers[groups[i]] - 1;
    }
    return used;
}

static Level
aggregate(const Level *level, const uint32 *parts, uint32 count)
{
    const ArcLists *arcs = &level->arcs;
    Level next = {count, room_for_arcs(count, arcs->starts[level->count]),
                  array_of(count, sizeof(double)), level->total, array_of(count, sizeof(uint32))};
    uint32 *firsts = array_of(count, sizeof(uint32)); /* of each part's chain of nodes, from 1 */
    uint32 *links = array_of(level->count, sizeof(uint32));
    GroupWeights sums = group_weights_make(count);

    for (uint32 node = 0; node < level->count; node++)
    {
        links[node] = firsts[parts[node]];
        firsts[parts[node]] = node + 1;
        next.strengths[parts[node]] += level->strengths[node];
        next.communities[parts[node]] = level->communities[node];
    }
    for (uint32 part = 0; part < count; part++)
    {
        CHECK_FOR_INTERRUPTS();
        for (uint32 link = firsts[part]; link != 0; link = links[link - 1])
            for (uint32 arc = arcs->starts[link - 1]; arc < arcs->starts[link]; arc++)
                group_weights_add(&sums, parts[arcs->ends[arc]], arcs->weights[arc]);
        append_arcs(&next.arcs, part, &sums);
    }
    (void) renumber(next.communities, count, level->count);
    return next;
}

/* Replaces the first level's communities by the nodes of the last, which are connected. */
static void
improve(Level *first, pg_prng_state *random)
{
    MemoryContext caller = CurrentMemoryContext;
    MemoryContext memories[2];
    uint32 *nodes = identity(first->count);
    Level level = *first;

    for (int i = 0; i < 2; i++)
        memories[i] = AllocSetContextCreate(caller, "communities", ALLOCSET_DEFAULT_SIZES);
    for (int depth = 0;; depth++)
    {
        MemoryContextReset(memories[depth % 2]);
        MemoryContextSwitchTo(memories[depth % 2]);
        move_nodes(&level, random);

        uint32 *parts = refine(&level, random);
        uint32 count = renumber(parts, level.count, level.count);

        if (count == level.count)
            break;
        for (uint32 i = 0; i < first->count; i++)
            nodes[i] = parts[nodes[i]];
        level = aggregate(&level, parts, count);
    }
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(memories[0]);
    MemoryContextDelete(memories[1]);
    pfree(first->communities);
    first->communities = nodes;
}

uint32 *
leiden_communities(const Digraph *digraph, int iterations)
{
    Level first = first_level(digraph);
    pg_prng_state random;

    pg_prng_seed(&random, 1);
    for (int i = 0; i < iterations && first.total > 0; i++)
        improve(&first, &random);
    return name_by_least(first.communities, digraph->count);
}
