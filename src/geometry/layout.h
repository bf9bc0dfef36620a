/*
 * layout.h: checks that stored bytes are a geometry, so that readers need no bounds checks.
 *
 * All raise XX001. Damaged ordinates or boxes give our own code a wrong answer at worst, as they
 * would in a float8, so they are checked only on their way to GEOS.
 */
#ifndef GEOMETRY_LAYOUT_H
#define GEOMETRY_LAYOUT_H

#include "geometry/geometry.h"

/*
 * Makes the header, the box and the number of points safe to read, in constant time. Needs only
 * the start of a value, and is told the size of the whole.
 */
extern void layout_check_head(const Geometry *head, size_t size);

/* Makes the rest safe too, once the head has been checked. Takes time by the number of parts. */
extern void layout_check_parts(const Geometry *geometry);

/* That a path of a regular geometry is finite, and lies in the geometry's box. */
extern void layout_check_points(Shape path);

/*
 * Whether a value in memory may lie in a table's page. A larger one was built by us or checked when
 * it was detoasted, and checking it on each call would undo the gain of its box trees.
 */
static inline bool
layout_may_be_in_page(const Geometry *geometry)
{
    return VARSIZE(geometry) <= BLCKSZ;
}

#endif
