/* prune.h: cuts a large operand down before an overlay with a small one. */
#ifndef GEOMETRY_PRUNE_H
#define GEOMETRY_PRUNE_H

#include "geometry/geometry.h"

/*
 * Polygons that GEOS cannot tell from the given ones in an intersection with, or a subtraction
 * from, something inside box. Far from the box they are not the same, nor valid.
 */
extern Geometry *prune_polygons(const Geometry *polygons, Box box);

#endif
