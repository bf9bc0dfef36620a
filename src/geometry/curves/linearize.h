/*
 * linearize.h: curves as lines, and surfaces as polygons, for the code that knows only those.
 *
 * A quarter of a circle becomes 32 segments. Each returns a simple geometry as it is.
 */
#ifndef GEOMETRY_LINEARIZE_H
#define GEOMETRY_LINEARIZE_H

#include "geometry/geometry.h"

/* ST_ForceSFS: a triangle becomes a polygon, and a TIN or a polyhedral surface a collection. */
extern const Geometry *geometry_simplest_types(const Geometry *geometry);

/* The same, but raises 0A000 for a polyhedral surface, whose faces overlap in the plane. */
extern const Geometry *geometry_linearized(const Geometry *geometry);

/* The same, but raises 0A000 for curves too, so that no coordinate changes. */
extern const Geometry *geometry_without_triangles(const Geometry *geometry);

#define PG_GETARG_LINEARIZED(n) geometry_linearized(PG_GETARG_ANY_GEOMETRY(n))

/* The first two arguments, which must have one SRID. */
extern void get_linearized_pair(FunctionCallInfo fcinfo, const Geometry **a, const Geometry **b);

#endif
