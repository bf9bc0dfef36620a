/*
 * contraction.h: a smaller network with the same costs between some of its vertices.
 *
 * A vertex with few neighbours is taken out, and they are linked directly at the cost of the way
 * through it, provided that this makes no more links than it removes. Most of a road network goes.
 */
#ifndef ALGORITHMS_CONTRACTION_H
#define ALGORITHMS_CONTRACTION_H

#include "algorithms/digraph.h"
#include "value/id_set.h"

typedef struct Contraction Contraction;

/* Of vertices numbered below count. It lives in the current memory context. */
extern Contraction *contraction_create(uint32 count);
extern void contraction_add_arc(Contraction *contraction, uint32 from, uint32 to, double cost);

typedef struct CoreNetwork
{
    uint32 count;
    uint32 *numbers; /* here, by the old ones; good only for the vertices that were kept */
    ArcLists arcs;
} CoreNetwork;

/* The core has at least the vertices of the set, and keeps their order. */
extern CoreNetwork contract(Contraction *contraction, const IdSet *kept);

#endif
