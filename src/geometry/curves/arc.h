/* arc.h: the circular arc through three points, and the arcs and segments of a shape. */
#ifndef GEOMETRY_ARC_H
#define GEOMETRY_ARC_H

#include "geometry/geometry.h"

/* A straight one stands for a segment from start to end, and has no other fields. */
typedef struct Arc
{
    const double *start, *end;
    bool is_straight;
    double centre[2];
    double radius;
    double start_angle;
    double sweep; /* negative if clockwise; a full circle runs anticlockwise */
} Arc;

/* False if no circle passes through the three. Where start is end, middle lies opposite. */
extern bool arc_through(const double *start, const double *middle, const double *end, Arc *arc);

/* How far the arc must turn from its start, in its own direction, to face a point: 0 to 2π. */
extern double arc_turn_to(const Arc *arc, const double *point);

static inline bool
arc_faces(const Arc *arc, const double *point)
{
    return arc_turn_to(arc, point) <= fabs(arc->sweep);
}

extern Box arc_box(const Arc *arc);

/*
 * Steps through the arcs and segments of a point, line, ring or circular string:
 *
 *     for (int next = 0; path_next_arc(path, &next, &arc);)
 *
 * A lone point is a segment of no length, and three points in line are two segments.
 */
extern bool path_next_arc(Shape path, int *next, Arc *arc);

/* Of any geometry, with the bulges of its arcs. */
extern Box box_of_arcs(const Geometry *geometry);

/* In the plane, along the arcs. */
extern double length_along_arcs(Shape path);

#endif
