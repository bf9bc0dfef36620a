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

/* Edges that are being gathered for a digraph. Zeroed but for that, it is empty. */
typedef struct EdgeArrays
{
    const Digraph *digraph;
    uint32 *ends[2]; /* the numbers of their sources and their targets */
    double *weights;
    int64 count;
    int64 capacity;
} EdgeArrays;

/* For a caller with edges of its own: set the vertices, add the edges, and then link them. */
extern void digraph_add_edges(void *edge_arrays, const EdgeBatch *batch);
extern void digraph_link(Digraph *digraph, EdgeArrays *edges);

/* -1 for a term that is not among the vertices. */
extern int64 digraph_find(const Digraph *digraph, TermId vertex);

/* A zeroed array, within graticule.memory_limit. */
extern void *array_of(int64 count, Size item_size);

static inline double
arc_weight(const ArcLists *lists, uint32 arc)
{
    return lists->weights == NULL ? 1 : lists->weights[arc];
}

#endif
