/* reach.h: boxes in degrees for geographies, by which a join finds the pairs worth testing. */
#ifndef GEOMETRY_GEOGRAPHY_REACH_H
#define GEOMETRY_GEOGRAPHY_REACH_H

#include "geometry/operand.h"

/* Covers a geography, with its arcs and any pole inside it. */
extern Box geography_box(Operand *geography);

/*
 * Meets the box of every geography within some metres of such a box. For a distance that
 * ST_DWithin refuses, it is the whole plane.
 */
extern Box geography_box_reach(Box box, int32 srid, double metres);

#endif
