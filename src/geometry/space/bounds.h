/* bounds.h: the range of a geometry on all four axes. */
#ifndef GEOMETRY_BOUNDS_H
#define GEOMETRY_BOUNDS_H

#include "geometry/geometry.h"

#define AXIS_COUNT 4
#define AXIS_Z 2
#define AXIS_M 3

/* In the order x, y, z, m. An axis that a geometry lacks runs from -infinity to infinity. */
typedef struct Bounds
{
    double low[AXIS_COUNT], high[AXIS_COUNT];
} Bounds;

/* For a geometry of any type. A value with only x and y is not fetched. */
extern Bounds geometry_datum_bounds(Datum datum);

static inline bool
bounds_are_empty(const Bounds *bounds)
{
    return !(bounds->low[0] <= bounds->high[0] && bounds->low[1] <= bounds->high[1]);
}

static inline bool
bounds_have_axis(const Bounds *bounds, int axis)
{
    return bounds->low[axis] > -INFINITY || bounds->high[axis] < INFINITY;
}

static inline double
bounds_gap(const Bounds *a, const Bounds *b, int axis)
{
    return fmax(fmax(a->low[axis] - b->high[axis], b->low[axis] - a->high[axis]), 0);
}

#endif
