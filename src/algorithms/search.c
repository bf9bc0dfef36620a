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
reach(CostSearch *search, uint32 vertex, double cost, uint32 previous, uint32 arc, uint32 start)
{
    const Network *network = search->network;
    Visit *visit = &network->visits[search->heading][vertex];

    if (visit->stamp == search->stamp && visit->cost <= cost)
        return;
    visit->cost = cost;
    visit->stamp = search->stamp;
    visit->previous = previous;
    visit->arc = arc;
    visit->start = start;
    if (visit->arcs.first != 0)
        __builtin_prefetch(&network->arcs[visit->arcs.first]);
    queue_push(&search->queue, cost, vertex);
}

void
search_reach(CostSearch *search, uint32 vertex, double cost)
{
    reach(search, vertex, cost, vertex, 0, vertex);
}

void
search_add_start(CostSearch *search, uint32 vertex)
{
    search_reach(search, vertex, 0);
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
    double cost = network->visits[search->heading][from].cost;
    uint32 start = network->visits[search->heading][from].start;

    for (uint32 arc = span.first; arc < span.end; arc++)
        if (likely(search->detour == NULL) || !is_barred(search, from, arc))
            reach(search, network->arcs[arc].end, cost + network->arcs[arc].cost, from, arc, start);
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

/*
 * The side with the shorter queue goes on. The sides meet at a vertex that one settles and the
 * other has reached, and no cheaper way is left once the two fronts cost as much.
 */
Route *
route_find(Network *network, uint32 source, uint32 target, const Detour *detour)
{
    CostSearch sides[] = {{network, FORWARD, .detour = detour},
                          {network, BACKWARD, .detour = detour}};
    const CostQueue *forward = &sides[FORWARD].queue;
    const CostQueue *backward = &sides[BACKWARD].queue;
    double least = INFINITY;
    uint32 meeting = 0;

    search_restart(&sides[FORWARD]);
    search_restart(&sides[BACKWARD]);
    search_add_start(&sides[FORWARD], source);
    search_add_start(&sides[BACKWARD], target);
    while (forward->count > 0 && backward->count > 0 &&
           forward->items[0].cost + backward->items[0].cost < least)
    {
        Heading heading = forward->count <= backward->count ? FORWARD : BACKWARD;
        Queued next = sides[heading].queue.items[0];
        uint32 vertex;

        __builtin_prefetch(&network->visits[!heading][next.vertex]);
        if (!search_next(&sides[heading], next.cost, &vertex))
            continue;

        const Visit *other = search_visit(&sides[!heading], vertex);

        if (other != NULL && next.cost + other->cost < least)
        {
            least = next.cost + other->cost;
            meeting = vertex;
        }
    }
    pfree(forward->items);
    pfree(backward->items);
    return isinf(least) ? NULL : route_through(network, meeting);
}
