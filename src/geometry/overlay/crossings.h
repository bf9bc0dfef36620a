/*
 * crossings.h: measures what lies inside polygons, without making it and without GEOS.
 *
 * The polygons are taken to be moved by an infinitely small step, so that no vertex lies on an edge
 * and exact tests decide every crossing. The step changes no area. They must be valid, and the
 * other operand must be a valid polygon or multipolygon, or a line or multiline.
 */
#ifndef GEOMETRY_CROSSINGS_H
#define GEOMETRY_CROSSINGS_H

#include "geometry/geometry.h"

typedef struct Measures
{
    double size;     /* the area of the first operand, or for lines its length */
    double area;     /* of the polygons */
    double shared;   /* the part of size that is inside the polygons */
    double linework; /* no less than the length of all lines and rings */
} Measures;

/* Where lines run along the polygons' rings, they count as inside on some sides only. */
extern Measures measure_overlap(const Geometry *geometry, const Geometry *polygons);

/* Where a segment of one operand crosses a ring of the polygons. */
typedef struct Crossing
{
    const double *from, *to; /* the segment */
    double along;            /* from 0 to 1 */
    const double *ring_from, *ring_to;
    int turn; /* 1 if it crosses to the ring's left, and otherwise -1 */
} Crossing;

/* Calls visit for each crossing, in no particular order. */
extern void find_crossings(const Geometry *geometry, const Geometry *polygons,
                           void (*visit)(const Crossing *crossing, void *state), void *state);

#endif
