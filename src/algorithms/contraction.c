/* contraction.c: takes out vertices in the order of their numbers of neighbours. */
#include "graticule.h"

#include <math.h>

#include "algorithms/contraction.h"
#include "base/memory_limit.h"

/* Beyond this, a vertex can seldom go without adding links. */
#define MOST_NEIGHBOURS 6

/* Links come in pairs, one from each end, so link ^ 1 leads back. 0 and 1 stand for none. */
typedef struct Link
{
    double cost; /* INFINITY where only the way back is open */
    uint32 end;
    uint32 next; /* of the same vertex. Those to vertices that have gone are still listed */
} Link;

typedef struct Junction
{
    uint32 first;
    uint32 degree;
    bool is_gone;
    bool is_pending;
} Junction;

struct Contraction
{
    uint32 count;
    Junction *junctions;
    Link *links;
    int64 link_count;
    int64 link_capacity;
    IdMap pairs; /* the link from the lesser of two vertices to the greater */

    uint32 *pending;
    uint32 pending_count;
};

Contraction *
contraction_create(uint32 count)
{
    Contraction *contraction = palloc(sizeof(Contraction));

    *contraction =
        (Contraction){count, array_of(count, sizeof(Junction)), .link_count = 2,
                      .pairs = {CurrentMemoryContext}, .pending = array_of(count, sizeof(uint32))};
    return contraction;
}

static inline uint64
pair_of(uint32 one, uint32 other)
{
    return (uint64) Min(one, other) << 32 | Max(one, other);
}

static void
append_link(Contraction *contraction, uint32 from, uint32 to)
{
    Junction *junction = &contraction->junctions[from];

    contraction->links = array_grow(contraction->links, &contraction->link_capacity,
                                    contraction->link_count + 1, sizeof(Link));
    contraction->links[contraction->link_count] = (Link){INFINITY, to, junction->first};
    junction->first = contraction->link_count++;
    junction->degree++;
}

/* Lowers the costs between two vertices to these. */
static void
link_vertices(Contraction *contraction, uint32 from, uint32 to, double cost, double cost_back)
{
    int64 *known = id_map_enter(&contraction->pairs, pair_of(from, to));

    if (*known == 0)
    {
        *known = contraction->link_count;
        append_link(contraction, Min(from, to), Max(from, to));
        append_link(contraction, Max(from, to), Min(from, to));
    }

    Link *there = &contraction->links[*known + (from > to)];
    Link *back = &contraction->links[*known + (from < to)];

    there->cost = Min(there->cost, cost);
    back->cost = Min(back->cost, cost_back);
}

void
contraction_add_arc(Contraction *contraction, uint32 from, uint32 to, double cost)
{
    if (from != to)
        link_vertices(contraction, from, to, cost, INFINITY);
}

static void
add_pending(Contraction *contraction, uint32 vertex)
{
    if (!contraction->junctions[vertex].is_pending)
        contraction->pending[contraction->pending_count++] = vertex;
    contraction->junctions[vertex].is_pending = true;
}

/* Also drops from the vertex's list the links to those that have gone. */
static int
live_links(Contraction *contraction, uint32 vertex, uint32 *live)
{
    int count = 0;

    for (uint32 *link = &contraction->junctions[vertex].first; *link != 0;)
    {
        if (contraction->junctions[contraction->links[*link].end].is_gone)
            *link = contraction->links[*link].next;
        else
        {
            live[count++] = *link;
            link = &contraction->links[*link].next;
        }
    }
    return count;
}

/* Of coming in against one link of a vertex, and leaving by another. */
static inline double
cost_through(const Contraction *contraction, uint32 in, uint32 out)
{
    return contraction->links[in ^ 1].cost + contraction->links[out].cost;
}

static inline bool
has_way_through(const Contraction *contraction, uint32 one, uint32 other)
{
    return isfinite(cost_through(contraction, one, other)) ||
           isfinite(cost_through(contraction, other, one));
}

static bool
would_add_links(const Contraction *contraction, const uint32 *live, int count)
{
    int added = 0;

    if (count * (count - 1) / 2 <= count)
        return false;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++)
            added += has_way_through(contraction, live[i], live[j]) &&
                     id_map_get(&contraction->pairs, pair_of(contraction->links[live[i]].end,
                                                             contraction->links[live[j]].end)) == 0;
    return added > count;
}

static void
try_to_take_out(Contraction *contraction, uint32 vertex)
{
    uint32 live[MOST_NEIGHBOURS];
    int count = live_links(contraction, vertex, live);

    if (would_add_links(contraction, live, count))
        return;
    contraction->junctions[vertex].is_gone = true;
    for (int i = 0; i < count; i++)
    {
        uint32 neighbour = contraction->links[live[i]].end;

        contraction->junctions[neighbour].degree--;
        add_pending(contraction, neighbour);
        for (int j = 0; j < i; j++)
            if (has_way_through(contraction, live[i], live[j]))
                link_vertices(contraction, neighbour, contraction->links[live[j]].end,
                              cost_through(contraction, live[i], live[j]),
                              cost_through(contraction, live[j], live[i]));
    }
}

static void
take_out_up_to(Contraction *contraction, uint32 most_neighbours, const IdSet *kept)
{
    for (uint32 vertex = 0; vertex < contraction->count; vertex++)
        add_pending(contraction, vertex);
    while (contraction->pending_count > 0)
    {
        uint32 vertex = contraction->pending[--contraction->pending_count];
        Junction *junction = &contraction->junctions[vertex];

        CHECK_FOR_INTERRUPTS();
        junction->is_pending = false;
        if (!junction->is_gone && junction->degree <= most_neighbours &&
            !id_set_contains(kept, vertex))
            try_to_take_out(contraction, vertex);
    }
}

static CoreNetwork
remaining_core(const Contraction *contraction)
{
    CoreNetwork core = {0, array_of(contraction->count, sizeof(uint32))};
    int64 room = 0;
    uint32 arc = 0;

    for (uint32 vertex = 0; vertex < contraction->count; vertex++)
    {
        core.numbers[vertex] = core.count;
        core.count += !contraction->junctions[vertex].is_gone;
        room += contraction->junctions[vertex].is_gone ? 0 : contraction->junctions[vertex].degree;
    }
    core.arcs = (ArcLists){array_of((int64) core.count + 1, sizeof(uint32)),
                           array_of(room, sizeof(uint32)), array_of(room, sizeof(double))};
    for (uint32 vertex = 0; vertex < contraction->count; vertex++)
    {
        if (contraction->junctions[vertex].is_gone)
            continue;
        CHECK_FOR_INTERRUPTS();
        for (uint32 i = contraction->junctions[vertex].first; i != 0;
             i = contraction->links[i].next)
        {
            const Link *link = &contraction->links[i];

            if (contraction->junctions[link->end].is_gone || isinf(link->cost))
                continue;
            core.arcs.ends[arc] = core.numbers[link->end];
            core.arcs.weights[arc++] = link->cost;
        }
        core.arcs.starts[core.numbers[vertex] + 1] = arc;
    }
    return core;
}

CoreNetwork
contract(Contraction *contraction, const IdSet *kept)
{
    for (uint32 most_neighbours = 2; most_neighbours <= MOST_NEIGHBOURS; most_neighbours++)
        take_out_up_to(contraction, most_neighbours, kept);
    return remaining_core(contraction);
}
