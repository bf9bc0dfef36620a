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

/* Whether "a operator b" holds, for one of the server's R-tree strategies. */
extern bool boxes_satisfy(StrategyNumber strategy, Box a, Box b);

#endif
