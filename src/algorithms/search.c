/* search.c: settles vertices in the order of cost, and joins two such searches into a route. */
#include "graticule.h"

#include <math.h>

#include "algorithms/search.h"

void
search_restart(CostSearch *search)
{
    search->stamp = ++search->network->stamp;
    search->queue.count = 0;
}

static inline void
reach(CostSearch *search, uint32 vertex, Visit way)
{
    Visit *visit = &search->network->visits[search->heading][vertex];

    if (visit->stamp == search->stamp && visit->cost <= way.cost)
        return;
    way.stamp = search->stamp;
    way.arcs = visit->arcs;
    *visit = way;
    queue_push(&search->queue, way.cost, vertex);
    if (search->meeting == NULL)
        return;

    const Visit *other = &search->network->visits[!search->heading][vertex];

    if (other->stamp == search->stamp && way.cost + other->cost < search->meeting->cost)
        *search->meeting = (Meeting){way.cost + other->cost, vertex};
}

void
search_reach(CostSearch *search, uint32 vertex, Visit way)
{
    reach(search, vertex, way);
}

void
search_add_start(CostSearch *search, uint32 vertex)
{
    reach(search, vertex, (Visit){.previous = vertex, .start = vertex});
}

static bool
is_barred(const CostSearch *search, uint32 vertex, uint32 arc)
{
    const Detour *detour = search->detour;
    uint32 end = search->network->arcs[arc].end;

    return id_set_contains(&detour->vertices, end) ||
           ((search->heading == FORWARD ? vertex : end) == detour->from &&
            id_set_contains(&detour->edges, search->network->edges[arc]));
}

bool
search_settle(CostSearch *search, double max_cost, uint32 *vertex)
{
    const Visit *visits = search->network->visits[search->heading];

    while (search->queue.count > 0 && search->queue.items[0].cost <= max_cost)
    {
        Queued next = queue_pop(&search->queue);

        CHECK_FOR_INTERRUPTS();
        *vertex = next.vertex;
        if (next.cost <= visits[next.vertex].cost)
            return true;
    }
    return false;
}

bool
search_next(CostSearch *search, double max_cost, uint32 *vertex)
{
    if (!search_settle(search, max_cost, vertex))
        return false;

    Network *network = search->network;
    uint32 from = *vertex;
    ArcSpan span = network_arcs(network, from, search->heading);
    Visit visit = network->visits[search->heading][from];

    for (uint32 arc = span.first; arc < span.end; arc++)
        if (likely(search->detour == NULL) || !is_barred(search, from, arc))
            reach(search, network->arcs[arc].end,
                  (Visit){visit.cost + network->arcs[arc].cost, 0, from, arc, visit.start});
    return true;
}

Route *
route_allocate(int64 count)
{
    memory_limit_reserve(sizeof(Route) + count * sizeof(RouteStep));

    Route *route = palloc(sizeof(Route) + count * sizeof(RouteStep));

    *route = (Route){.count = (int) count};
    return route;
}

static int
count_arcs(const Visit *visits, uint32 vertex)
{
    int count = 0;

    for (; visits[vertex].arc != 0; vertex = visits[vertex].previous)
        count++;
    return count;
}

static Route *
route_through(const Network *network, uint32 meeting)
{
    const Visit *forward = network->visits[FORWARD];
    const Visit *backward = network->visits[BACKWARD];
    int middle = count_arcs(forward, meeting);
    Route *route = route_allocate(middle + 1 + count_arcs(backward, meeting));
    uint32 vertex = meeting;

    for (int i = middle; i > 0; i--, vertex = forward[vertex].previous)
        route->steps[i] = (RouteStep){vertex, network->edges[forward[vertex].arc],
                                      network->arcs[forward[vertex].arc].cost};
    route->steps[0] = (RouteStep){vertex};
    vertex = meeting;
    for (int i = middle + 1; i < route->count; i++, vertex = backward[vertex].previous)
        route->steps[i] =
            (RouteStep){backward[vertex].previous, network->edges[backward[vertex].arc],
                        network->arcs[backward[vertex].arc].cost};
    for (int i = 0; i < route->count; i++)
        route->total += route->steps[i].cost;
    return route;
}

/* The side with the shorter queue goes on. No cheaper way is left once the two fronts cost as much.
 */
Route *
route_find(Network *network, uint32 source, uint32 target, const Detour *detour)
{
    Meeting meeting = {INFINITY};
    CostSearch forward = {network, FORWARD, .detour = detour, .meeting = &meeting};
    uint32 vertex;

    search_restart(&forward);

    CostSearch backward = forward;

    backward.heading = BACKWARD;
    search_add_start(&forward, source);
    search_add_start(&backward, target);
    while (forward.queue.count > 0 && backward.queue.count > 0 &&
           forward.queue.items[0].cost + backward.queue.items[0].cost < meeting.cost)
    {
        CostSearch *side = forward.queue.count <= backward.queue.count ? &forward : &backward;

        (void) search_next(side, side->queue.items[0].cost, &vertex);
    }
    pfree(forward.queue.items);
    pfree(backward.queue.items);
    return isinf(meeting.cost) ? NULL : route_through(network, meeting.vertex);
}
