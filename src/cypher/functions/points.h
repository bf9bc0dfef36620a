/* points.h: Cypher's points, which are geometries that are one point. */
#ifndef CYPHER_POINTS_H
#define CYPHER_POINTS_H

#include "geometry/box.h"
#include "value/property/value.h"

/* What a dot gives, as in p.latitude. It is an error if the geometry has no such component. */
extern Value point_component(Value geometry, Value name);

/* As in "point({x: 1.0, y: 2.0, crs: 'cartesian'})"; or EWKT, if point() cannot make it. */
extern Value point_to_string(Value geometry);

/* Where the spatial index has the points that may pass a test. */
typedef struct PointRegion
{
    Box box;
    bool is_on_earth;
} PointRegion;

/* For point.distance(p, origin) <= distance. Each is false if only the test itself can tell. */
extern bool point_region_around(Value origin, Value distance, PointRegion *region);

/* For point.withinBBox(p, lower, upper). */
extern bool point_region_between(Value lower, Value upper, PointRegion *region);

#endif
