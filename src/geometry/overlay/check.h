/* check.h: tells whether GEOS's result of an overlay is right. */
#ifndef GEOMETRY_OVERLAY_CHECK_H
#define GEOMETRY_OVERLAY_CHECK_H

#include "geometry/operations.h"

/* How far rounding may move a point of two operands. GEOS's own snapping goes as far. */
extern double overlay_tolerance(const Geometry *a, const Geometry *b);

/* False where areas would overflow or vanish. */
extern bool overlay_can_be_checked(const Geometry *a, const Geometry *b, double grid_size);

/*
 * Whether a result has the area and the lines that it should, if its points may have moved by the
 * tolerance and the grid size. Neither operand is a GeometryCollection. For an invalid one, either
 * answer may come. What cannot be checked counts as right.
 */
extern bool overlay_is_right(Overlay overlay, const Geometry *a, const Geometry *b,
                             double grid_size, const Geometry *result);

#endif
