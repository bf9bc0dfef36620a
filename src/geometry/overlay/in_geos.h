/* in_geos.h: overlay by GEOS, with no short cuts. */
#ifndef GEOMETRY_OVERLAY_IN_GEOS_H
#define GEOMETRY_OVERLAY_IN_GEOS_H

#include "geometry/operations.h"

/*
 * Takes collections too, on every version of GEOS and on a grid. Neither operand is empty. NULL if
 * GEOS fails, for geos_fail to report; a failure within a collection is raised at once.
 */
extern Geometry *try_overlay_in_geos(Overlay overlay, const Geometry *a, const Geometry *b,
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
