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

/* Whether a polygon of outer, each smaller than a hemisphere, holds the start of an inner path. */
extern bool sphere_encloses_any(const Geometry *outer, const Geometry *inner);

#endif
