/*
 * removal.h: removes many vertices and edges at once, for a caller that reads none in between.
 *
 * It reads their facts in the order of their ids, and takes many out as a load puts them in. That
 * is several times as fast as one by one, and needs memory for little more than the ids.
 */
#ifndef STORE_REMOVAL_H
#define STORE_REMOVAL_H

#include "store/graph_types.h"

/* Empty when zeroed but for the memory. */
typedef struct Removal
{
    MemoryContext memory;
    TermId *ids;
    int64 count;
    int64 capacity;
} Removal;

typedef struct RemovalCounts
{
    int64 vertices;
    int64 edges;
} RemovalCounts;

/* An edge, or a vertex with all its edges. It may be added again, or be gone already. */
extern void removal_add(Removal *removal, TermId element);

/* Removes them with their properties, and is then empty. Counts those that were there. */
extern RemovalCounts removal_finish(Removal *removal, Graph *graph);

#endif
