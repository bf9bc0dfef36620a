/* nearest.h: the vertices whose geometry is nearest to a place. */
#ifndef ALGORITHMS_NEAREST_H
#define ALGORITHMS_NEAREST_H

#include "geometry/operations.h"
#include "store/graph_types.h"
#include "value/term.h"

typedef struct NearVertex
{
    double distance; /* in metres for longitude and latitude */
    TermId vertex;
} NearVertex;

/* Nearest first. count says how many are wanted, and then how many there are. */
extern NearVertex *nearest_vertices(Graph *graph, const char *key, const Geometry *place,
                                    int *count);

#endif
