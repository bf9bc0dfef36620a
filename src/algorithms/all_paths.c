/* all_paths.c: keeps the ties that a search meets, and traces paths back through them. */
#include "graticule.h"

#include <math.h>

#include "algorithms/all_paths.h"
#include "algorithms/search.h"

typedef struct Place
{
    Arrival *arrivals; /* none at the source */
    bool is_on_path;   /* that is being traced */
} Place;

struct AllPaths
{
    PathRules rules;
    MemoryContext memory;
    CostSearch search;
    Place *places; /* by the network's numbers, in which the source is 0 */
    int64 place_capacity;
    uint32 expanding;

    /* The vertices at one cost, of which some have been given. */
    TermId *level;
    int64 level_count;
    int64 level_capacity;
    int64 given;

    const Arrival **hops;
    int64 hop_capacity;
};

/* Runs in the search's memory. */
static uint32
number_of(AllPaths *paths, TermId vertex)
{
    uint32 known = paths->search.network->vertices.count;
    uint32 number = network_number(paths->search.network, vertex);

    paths->places = array_grow(paths->places, &paths->place_capacity, number + 1, sizeof(Place));
    if (number == known)
        paths->places[number] = (Place){0};
    return number;
}

AllPaths *
all_paths_start(TermId source, PathRules rules)
{
    AllPaths *paths = palloc(sizeof(AllPaths));

    *paths = (AllPaths){rules, CurrentMemoryContext, {network_create(), FORWARD}};
    paths->level = array_grow(NULL, &paths->level_capacity, 1, sizeof(TermId));
    paths->hops = array_grow(NULL, &paths->hop_capacity, 1, sizeof(Arrival *));
    search_restart(&paths->search);
    search_add_start(&paths->search, number_of(paths, source));
    return paths;
}

Arrival *
all_paths_offer(AllPaths *paths, TermId far_end, double cost)
{
    MemoryContext caller = MemoryContextSwitchTo(paths->memory);
    uint32 from = paths->expanding;
    uint32 to = number_of(paths, far_end);
    const Visit *known = search_visit(&paths->search, to);
    Place *place = &paths->places[to];
    Arrival *arrival = NULL;

    /* The caller's rounding must not shorten the way to a vertex that has been left. */
    cost = Max(cost, search_visit(&paths->search, from)->cost);
    if (known == NULL || cost < known->cost)
    {
        search_reach(&paths->search, to, cost);
        known = search_visit(&paths->search, to);
        place->arrivals = NULL;
    }
    if (to != 0 && to != from && cost == known->cost &&
        !(paths->rules.merges_parallel && place->arrivals != NULL && place->arrivals->from == from))
    {
        arrival = palloc(paths->rules.arrival_size);
        *arrival = (Arrival){far_end, from, place->arrivals};
        place->arrivals = arrival;
    }
    MemoryContextSwitchTo(caller);
    return arrival;
}

static void
expand(AllPaths *paths, uint32 vertex)
{
    query_tick();
    paths->expanding = vertex;
    paths->rules.expand(paths->rules.context, network_vertex(paths->search.network, vertex),
                        paths->places[vertex].arrivals);
}

/*
 * With edges that cost nothing, a level's arrivals are complete only once all of it is expanded.
 * Otherwise expanding waits, in case no more paths are wanted.
 */
static bool
take_level(AllPaths *paths)
{
    double cost = INFINITY;

    for (int64 i = 0; i < paths->level_count && !paths->rules.has_free_edges; i++)
        expand(paths, paths->level[i]);
    paths->level_count = paths->given = 0;
    for (uint32 vertex; search_settle(&paths->search, cost, &vertex);)
    {
        cost = search_visit(&paths->search, vertex)->cost;
        paths->level = array_grow(paths->level, &paths->level_capacity, paths->level_count + 1,
                                  sizeof(TermId));
        paths->level[paths->level_count++] = vertex;
        if (paths->rules.has_free_edges)
            expand(paths, vertex);
    }
    ids_sort(paths->level, paths->level_count); /* into the order in which they were met */
    return paths->level_count > 0;
}

bool
all_paths_next(AllPaths *paths, TermId *vertex)
{
    if (paths->given == paths->level_count && !take_level(paths))
        return false;
    *vertex = network_vertex(paths->search.network, paths->level[paths->given++]);
    return true;
}

/* Edges of no length can close a cycle, so a path skips the vertices that it already has. */
bool
all_paths_each(AllPaths *paths, PathVisitor visit, void *context)
{
    Place *target = &paths->places[paths->level[paths->given - 1]];
    int depth = 0;

    if (target->arrivals == NULL)
        return visit(context, NULL, 0);
    target->is_on_path = true;
    paths->hops[0] = target->arrivals;
    while (depth > 0 || paths->hops[0] != NULL)
    {
        const Arrival *hop = paths->hops[depth];

        CHECK_FOR_INTERRUPTS();
        if (hop == NULL)
            paths->places[paths->hops[--depth]->from].is_on_path = false;
        else if (hop->from == 0 && !visit(context, paths->hops, depth + 1))
            return false;
        else if (hop->from != 0 && !paths->places[hop->from].is_on_path)
        {
            paths->places[hop->from].is_on_path = true;
            paths->hops =
                array_grow(paths->hops, &paths->hop_capacity, depth + 2, sizeof(Arrival *));
            paths->hops[++depth] = paths->places[hop->from].arrivals;
            continue;
        }
        paths->hops[depth] = paths->hops[depth]->next;
    }
    target->is_on_path = false;
    return true;
}
