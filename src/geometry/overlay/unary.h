/* unary.h: the union of many geometries. */
#ifndef GEOMETRY_OVERLAY_UNARY_H
#define GEOMETRY_OVERLAY_UNARY_H

#include "geometry/functions/arguments.h"

/* Not all of them may be empty. A new value, or NULL if GEOS fails, for geos_fail to report. */
extern Geometry *try_unary_union(Geometries list, double grid_size);

#endif
