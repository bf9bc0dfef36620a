/* search.h: Dijkstra's search over a network, from one side or from both. */
#ifndef ALGORITHMS_SEARCH_H
#define ALGORITHMS_SEARCH_H

#include "algorithms/network.h"
#include "algorithms/queue.h"
#include "value/id_set.h"

/* What a search must keep clear of. */
typedef struct Detour
{
    IdSet vertices;
    uint32 from; /* and the edges that it may not take out of this vertex */
    IdSet edges;
} Detour;

typedef struct CostSearch
{
    Network *network;
    Heading heading;
    uint32 stamp;
    CostQueue queue;
    const Detour *detour; /* may be NULL */
} CostSearch;

/* Forgets the last search in this heading. It keeps the queue's memory. */
extern void search_restart(CostSearch *search);
extern void search_add_start(CostSearch *search, uint32 vertex);

/* Finds the next vertex in the order of cost. False at the end, or past max_cost. */
extern bool search_next(CostSearch *search, double max_cost, uint32 *vertex);

/* For a caller with arcs of its own: search_next without following any, and one step. */
extern bool search_settle(CostSearch *search, double max_cost, uint32 *vertex);
extern void search_reach(CostSearch *search, uint32 vertex, double cost);

static inline const Visit *
search_visit(const CostSearch *search, uint32 vertex)
{
    const Visit *visit = &search->network->visits[search->heading][vertex];

    return visit->stamp == search->stamp ? visit : NULL;
}

typedef struct RouteStep
{
    uint32 vertex;
    TermId edge; /* that leads to it; TERM_NONE for the first */
    double cost;
} RouteStep;

typedef struct Route
{
    double total;
    int count;
    RouteStep steps[FLEXIBLE_ARRAY_MEMBER];
} Route;

extern Route *route_allocate(int64 count);

/* NULL if there is no way. */
extern Route *route_find(Network *network, uint32 source, uint32 target, const Detour *detour);

/*
 * Visits each pair that has a way. The lists are of vertices' numbers, and a repeat counts once.
 * The visitor must not use the network.
 */
typedef void (*CostVisitor)(void *context, TermId source, TermId target, double cost);
extern void cost_matrix(Network *network, const List *sources, const List *targets,
                        CostVisitor visit, void *context);

/* The cheapest routes that visit no vertex twice, at most count of them, cheapest first. */
extern List *routes_find(Network *network, uint32 source, uint32 target, int count);

#endif
