/* digraph.h: all of a graph's vertices and chosen edges, as arrays, for algorithms that visit them
 * all. */
#ifndef ALGORITHMS_DIGRAPH_H
#define ALGORITHMS_DIGRAPH_H

#include "algorithms/edges.h"

/* The arcs of vertex v are from starts[v] up to starts[v + 1]. */
typedef struct ArcLists
{
    uint32 *starts;
    uint32 *ends;
    double *weights; /* NULL if each is 1 */
} ArcLists;

typedef struct Digraph
{
    MemoryContext memory;
    uint32 count;
    TermId *vertices; /* in order, so whole-number ids ascend; a vertex's number is its place */
    ArcLists out;
    ArcLists in;
} Digraph;

/* Edges that the weight closes are left out. The next call may reuse what close is given. */
extern Digraph *digraph_open(Graph *graph, const EdgeChoice *choice);
extern void digraph_close(Digraph *digraph, Graph *graph, const EdgeChoice *choice);

/* A zeroed array, within graticule.memory_limit. */
extern void *array_of(int64 count, Size item_size);

static inline double
arc_weight(const ArcLists *lists, uint32 arc)
{
    return lists->weights == NULL ? 1 : lists->weights[arc];
}

#endif
