/*
 * sphere.h: what the edges and rings of a lon/lat geometry mean on a sphere.
 *
 * An edge is the shorter arc of a great circle. The inside of a ring is the side without a pole, or
 * the smaller side if it runs round one.
 */
#ifndef GEOMETRY_SPHERE_H
#define GEOMETRY_SPHERE_H

#include "geometry/earth/vector.h"
#include "geometry/geometry.h"

static inline bool
is_pole(const double *lon_lat)
{
    return fabs(lon_lat[1]) == 90;
}

/* Degrees east from one vertex to the next: the short way, but at a pole as they are written. */
static inline double
edge_sweep(const double *from, const double *to)
{
    double written = to[0] - from[0];

    return fabs(written) <= 180 || is_pole(from) || is_pole(to) ? written : remainder(written, 360);
}

/* Whether the ends are opposite each other, so that no one arc is the shortest. */
extern bool edge_is_antipodal(const double *from, const double *to);

/* No edge inside a smaller box is antipodal or ambiguous. */
static inline bool
box_spans_hemisphere(Box box)
{
    return box.xmax - box.xmin + box.ymax - box.ymin >= 179;
}

/*
 * The start of the first edge whose ends do not tell which way it is meant to run, such as one
 * from pole to pole or from -180 to 180; or NULL. The edge ends at the path's next point.
 */
extern const double *sphere_ambiguous_edge(Shape path);

extern bool sphere_ring_holds_north_pole(Points ring);

/* Whether the inside is more than half the sphere. */
extern bool sphere_ring_holds_most(Points ring);

/* Whether the inside is to the left of the edges. */
extern bool sphere_ring_is_anticlockwise(Points ring);

#endif
