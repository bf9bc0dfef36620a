/* sphere.h: where two lon/lat geometries are nearest, their edges being arcs of great circles. */
#ifndef GEOMETRY_SPHERE_H
#define GEOMETRY_SPHERE_H

#include "geometry/operations.h"

#define RADIANS_PER_DEGREE (M_PI / 180)

/*
 * Of their points, lines and rings: being inside a polygon does not count. Neither may be empty,
 * and all coordinates must be finite. The distance is an angle in radians.
 */
extern Nearest sphere_nearest(const Geometry *a, const Geometry *b);

/*
 * Whether a polygon of outer holds the start of an inner path. The inside of a ring is the side
 * without a pole, or the smaller side if it runs round one.
 */
extern bool sphere_encloses_any(const Geometry *outer, const Geometry *inner);

/* Whether that inside is more than half the sphere. */
extern bool sphere_ring_holds_most(Points ring);

/*
 * The start of the first edge whose ends do not tell which way it is meant to run, such as one
 * from pole to pole or from -180 to 180; or NULL. The edge ends at the path's next point.
 */
extern const double *sphere_ambiguous_edge(Shape path);

#endif
