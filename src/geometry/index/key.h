/*
 * key.h: the box by which a geometry is indexed, and the tests that operators make on it.
 *
 * Operators compare the same single-precision boxes as the index, as PostGIS's do, so an index
 * scan needs no second look at the value.
 */
#ifndef GEOMETRY_KEY_H
#define GEOMETRY_KEY_H

#include "access/stratnum.h"

#include "geometry/operand.h"

static inline FloatBox
key_of_datum(Datum geometry)
{
    Box box = geometry_datum_box(geometry);

    return box_to_float(box_is_empty(box) ? EMPTY_BOX : box);
}

/*
 * The box to search for what is within a distance. A little is added, so that rounding loses
 * nothing that lies at exactly the distance. A negative distance reaches every row, for ST_DWithin
 * to refuse it as it does without an index.
 */
static inline Box
box_reach(Box box, double distance)
{
    double margin = distance * (1 + 1e-9);

    if (margin < 0 || isinf(margin))
        return WHOLE_PLANE;
    return box_is_empty(box) || isnan(margin) ? EMPTY_BOX : box_expand(box, margin);
}

/* Nothing is near an empty geometry, not even a box at infinity. */
static inline double
key_distance(Box a, Box b)
{
    return box_is_empty(a) || box_is_empty(b) ? INFINITY : sqrt(box_distance_squared(a, b));
}

/* Whether "a operator b" holds, for one of the server's R-tree strategies. */
static inline bool
boxes_satisfy(StrategyNumber strategy, Box a, Box b)
{
    if (box_is_empty(a) || box_is_empty(b))
        return strategy == RTSameStrategyNumber && box_is_empty(a) && box_is_empty(b);
    switch (strategy)
    {
        case RTOverlapStrategyNumber:
            return box_intersects(a, b);
        case RTContainsStrategyNumber:
            return box_covers(a, b);
        case RTContainedByStrategyNumber:
            return box_covers(b, a);
        case RTSameStrategyNumber:
            return box_covers(a, b) && box_covers(b, a);
        case RTLeftStrategyNumber:
            return a.xmax < b.xmin;
        case RTOverLeftStrategyNumber:
            return a.xmax <= b.xmax;
        case RTOverRightStrategyNumber:
            return a.xmin >= b.xmin;
        case RTRightStrategyNumber:
            return a.xmin > b.xmax;
        case RTBelowStrategyNumber:
            return a.ymax < b.ymin;
        case RTOverBelowStrategyNumber:
            return a.ymax <= b.ymax;
        case RTOverAboveStrategyNumber:
            return a.ymin >= b.ymin;
        default:
            return a.ymin > b.ymax;
    }
}

/*
 * The box of a country with far islands covers half the world. So an index scan also applies this
 * second, finer test: unless the geometry is a single shape, the box of one of its members must
 * meet the given one.
 */
#define PARTS_STRATEGY 15
extern bool box_meets_parts(Box box, const Geometry *geometry);

#endif
