/* span.h: the nearest or farthest places of two geometries in space. */
#ifndef GEOMETRY_SPAN_H
#define GEOMETRY_SPAN_H

#include "geometry/space/vector.h"

typedef struct Span
{
    double distance;
    Vector on_a, on_b;
    int32 srid;
    bool has_z;
} Span;

/*
 * For geometries of any type but the curved ones. A polygon is taken to be flat, and a geometry
 * without Z to be at every height. False if either is empty.
 */
extern bool span_nearest(const Geometry *a, const Geometry *b, Span *span);

/* The line from a to b, or the point on a. */
extern Geometry *span_geometry(const Span *span, GeometryType type);

#endif
