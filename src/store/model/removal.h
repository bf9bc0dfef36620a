/*
 * removal.h: removes many vertices and edges at once, for a caller that reads none in between.
 *
 * It reads their facts in the order of their ids, and takes many out as a load puts them in. That
 * is several times as fast as one by one, and what does not fit in memory goes to temporary files.
 */
#ifndef STORE_REMOVAL_H
#define STORE_REMOVAL_H

#include "store/load/id_sorter.h"
#include "store/model/elements.h"

typedef struct Removal
{
    IdSorter vertices;
    IdSorter dependents; /* edges, and the properties of vertices */

    /* Optional. Is told of each edge that goes, in the order of their ids. */
    void (*note_edge)(void *argument, const Fact *edge);
    void *argument;
} Removal;

typedef struct RemovalCounts
{
    int64 vertices;
    int64 edges;
} RemovalCounts;

static inline Removal
removal_make(MemoryContext memory)
{
    return (Removal){{memory}, {memory}};
}

/* An edge, or a vertex with all its edges. It may be added again, or be gone already. */
static inline void
removal_add(Removal *removal, TermId element)
{
    id_sorter_add(term_is_vertex(element) ? &removal->vertices : &removal->dependents, element);
}

/* Removes them with their properties, and is then empty. Counts those that were there. */
extern RemovalCounts removal_finish(Removal *removal, Graph *graph);

#endif
