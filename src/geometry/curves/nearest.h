/* nearest.h: the least distance between geometries that have arcs, measured to the arcs. */
#ifndef GEOMETRY_CURVES_NEAREST_H
#define GEOMETRY_CURVES_NEAREST_H

#include "geometry/operations.h"

/* For geometries of any types. Stops at a distance of enough. Infinite if either is empty. */
extern Nearest nearest_on_arcs(const Geometry *a, const Geometry *b, double enough);

#endif
