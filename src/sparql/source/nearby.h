/* nearby.h: asks a graph's spatial index which geometry literals may lie near another. */
#ifndef SPARQL_NEARBY_H
#define SPARQL_NEARBY_H

#include "store/graph.h"

typedef struct NearbySearch NearbySearch;

/* How far from a geometry to look. */
typedef struct Reach
{
    double distance;
    bool in_degrees;    /* otherwise in metres */
    bool is_from_first; /* the geometry is a function's first argument, and what is found its second
                         */
} Reach;

/* Lives in the current memory context. */
extern NearbySearch *nearby_open(Graph *graph);

/*
 * Finds, among others, every geometry literal of the graph within reach of a term. The ids are
 * distinct, and valid until the next search. Returns -1 if the index cannot tell, or finds more
 * than limit.
 */
extern int64 nearby_find(NearbySearch *search, TermId term, Reach reach, int64 limit,
                         const TermId **found);

#endif
