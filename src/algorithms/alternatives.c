/* alternatives.c: Yen's method, which finds each next route as a detour from an earlier one. */
#include "graticule.h"

#include "algorithms/search.h"

typedef struct Candidate
{
    Route *route;
    int fork; /* the step at which it leaves its parent; detours before it are known already */
} Candidate;

static bool
starts_alike(const Route *left, const Route *right, int count)
{
    if (left->count < count || right->count < count)
        return false;
    for (int i = count - 1; i > 0; i--)
        if (left->steps[i].edge != right->steps[i].edge)
            return false;
    return true;
}

static Route *
join_routes(const Route *start, int fork, const Route *rest)
{
    Route *route = route_allocate((int64) fork + rest->count);

    memcpy(route->steps, start->steps, (fork + 1) * sizeof(RouteStep));
    memcpy(route->steps + fork + 1, rest->steps + 1, (rest->count - 1) * sizeof(RouteStep));
    for (int i = 0; i < route->count; i++)
        route->total += route->steps[i].cost;
    return route;
}

static void
bar_known_edges(Detour *detour, const List *found, const Route *route, int fork)
{
    ListCell *cell;

    detour->from = route->steps[fork].vertex;
    id_set_clear(&detour->edges);
    foreach (cell, found)
    {
        const Route *known = lfirst(cell);

        query_tick();
        if (known->count > fork + 1 && starts_alike(known, route, fork + 1))
            id_set_add(&detour->edges, known->steps[fork + 1].edge);
    }
}

/* Keeps the candidates dearest first, and no more of them than may still be wanted. */
static List *
add_candidate(List *candidates, Route *route, int fork, int wanted)
{
    Candidate *candidate = palloc(sizeof(Candidate));
    int place = 0;

    *candidate = (Candidate){route, fork};
    while (place < list_length(candidates) &&
           ((Candidate *) list_nth(candidates, place))->route->total > route->total)
        place++;
    candidates = list_insert_nth(candidates, place, candidate);
    if (list_length(candidates) <= wanted)
        return candidates;
    pfree(((Candidate *) linitial(candidates))->route);
    pfree(linitial(candidates));
    return list_delete_first(candidates);
}

static List *
add_detours(Network *network, const List *found, const Candidate *last, List *candidates,
            int wanted)
{
    const Route *route = last->route;
    Detour detour = {id_set_make(CurrentMemoryContext), 0, id_set_make(CurrentMemoryContext)};

    for (int fork = 0; fork < route->count - 1; fork++)
    {
        if (fork >= last->fork)
        {
            bar_known_edges(&detour, found, route, fork);

            Route *rest =
                route_find(network, detour.from, route->steps[route->count - 1].vertex, &detour);

            if (rest != NULL)
            {
                candidates =
                    add_candidate(candidates, join_routes(route, fork, rest), fork, wanted);
                pfree(rest);
            }
        }
        id_set_add(&detour.vertices, route->steps[fork].vertex);
    }
    return candidates;
}

List *
routes_find(Network *network, uint32 source, uint32 target, int count)
{
    Route *best = count == 0 ? NULL : route_find(network, source, target, NULL);
    List *candidates = best == NULL ? NIL : add_candidate(NIL, best, 0, count);
    List *found = NIL;

    while (candidates != NIL && list_length(found) < count)
    {
        const Candidate *next = llast(candidates);

        candidates = list_delete_last(candidates);
        found = lappend(found, next->route);
        if (list_length(found) < count)
            candidates = add_detours(network, found, next, candidates, count - list_length(found));
    }
    return found;
}
