/* neighbours.h: finds which of many boxes meet a given one. */
#ifndef GEOMETRY_NEIGHBOURS_H
#define GEOMETRY_NEIGHBOURS_H

#include "geometry/box_tree.h"

typedef struct Neighbours
{
    const Box *boxes; /* the caller's */
    Shape diagonals;  /* a line across each box, for the sake of the tree that they get */
    BoxSearch search;
} Neighbours;

extern void neighbours_init(Neighbours *neighbours, const Box *boxes, int count);

/* Starts a search, ending the one before. */
extern void neighbours_find(Neighbours *neighbours, Box box);

/* The number of each box that meets it, in no particular order. */
extern bool neighbours_next(Neighbours *neighbours, int *index);

#endif
