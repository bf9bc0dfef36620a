/*
 * neighbourhood.h: answers "is there a triple between these two?" while one end stays the same.
 *
 * The last pattern of a cycle asks that of every path that might close it, and the answer is
 * nearly always no. So the steady end's neighbours are kept at hand, behind a filter of bits.
 */
#ifndef SPARQL_NEIGHBOURHOOD_H
#define SPARQL_NEIGHBOURHOOD_H

#include "sparql/operators/adjacency.h"

#define NEIGHBOUR_FILTER_BITS 4096

typedef struct Neighbourhood
{
    TermId key;
    int64 repeats; /* look-ups of the key so far */
    int64 due;     /* at how many it is worth loading */
    bool is_loaded;
    Neighbours neighbours;
    uint64 filter[NEIGHBOUR_FILTER_BITS / 64];

    /* For neighbours that are read from the store. */
    TripleScan *scan;
    TermId *buffer;
    int64 capacity;
} Neighbourhood;

extern void neighbourhood_consider(Neighbourhood *near, const LazyAdjacency *adjacency,
                                   Execution *execution);

/* Call it for each look-up. True if neighbourhood_contains can answer for the key. */
static inline bool
neighbourhood_covers(Neighbourhood *near, TermId key, const LazyAdjacency *adjacency,
                     Execution *execution)
{
    if (key != near->key)
    {
        near->key = key;
        near->repeats = 0;
        near->due = 4;
        near->is_loaded = false;
    }
    if (!near->is_loaded && ++near->repeats == near->due)
        neighbourhood_consider(near, adjacency, execution);
    return near->is_loaded;
}

static inline uint32
neighbour_bit(TermId id)
{
    return (id * UINT64CONST(0x9E3779B97F4A7C15) >> 32) /
           (PG_UINT32_MAX / NEIGHBOUR_FILTER_BITS + 1);
}

static inline bool
neighbourhood_contains(const Neighbourhood *near, TermId id)
{
    return (near->filter[neighbour_bit(id) / 64] >> neighbour_bit(id) % 64 & 1) &&
           ids_contain(near->neighbours.ids, near->neighbours.count, id);
}

#endif
