/*
 * pair.h: overlay by GEOS of two geometries that are no GeometryCollections.
 *
 * Both functions give NULL if GEOS fails, for geos_fail to report.
 */
#ifndef GEOMETRY_OVERLAY_PAIR_H
#define GEOMETRY_OVERLAY_PAIR_H

#include "geometry/operations.h"

/* Checks GEOS's result, and computes a wrong one again with snapping. */
extern Geometry *try_overlay_pair(Overlay overlay, const Geometry *a, const Geometry *b,
                                  double grid_size);

/* GEOS's result as it is, for the caller to check. */
extern Geometry *try_overlay_unchecked(Overlay overlay, const Geometry *a, const Geometry *b,
                                       double grid_size);

/* The dimension that GEOS gives an empty result, from those of the operands. */
static inline int
overlay_dimension(Overlay overlay, int a, int b)
{
    return overlay == OVERLAY_INTERSECTION ? Min(a, b)
           : overlay == OVERLAY_DIFFERENCE ? a
                                           : Max(a, b);
}

#endif
