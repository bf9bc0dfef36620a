/*
 * geography.h: the type geography, which is a geometry on the earth.
 *
 * It is stored as a geometry is. Its SRID is in degrees, its longitudes lie within 180 and its
 * latitudes within 90, and no edge is antipodal. earth/sphere.h says what its edges and rings mean.
 */
#ifndef GEOMETRY_GEOGRAPHY_H
#define GEOMETRY_GEOGRAPHY_H

#include "geometry/earth/ellipsoid.h"

/* The spheroid of an SRID; or its mean sphere, if the call has a false argument at that place. */
extern Ellipsoid get_ellipsoid(FunctionCallInfo fcinfo, int index, int32 srid);

/* Angles in radians that bracket a distance in metres. */
extern ChordRange angles_of_metres(double metres, Ellipsoid ellipsoid);

/* Chords that bracket a distance in metres, wherever on the ellipsoid it is measured. */
extern ChordRange chords_of_metres(double metres, Ellipsoid ellipsoid);

/* Rounded to ten nanometres, below which the digits are noise. */
extern double geography_metres(const ArcTree *a, const ArcTree *b, const Approach *approach,
                               Ellipsoid ellipsoid);

/* An arc stays between the longitudes of its ends, but bulges towards a pole by less than this. */
static inline Box
box_with_bulge(Box box)
{
    double width = box.xmax - box.xmin;
    double bulge = width * width * (1.0 / 360);

    if (width >= 180)
        return (Box){-180, -90, 180, 90};
    return (Box){box.xmin, box.ymin - bulge, box.xmax, box.ymax + bulge};
}

/* Whether every point of b is a point of a. */
extern bool geography_covers(const ArcTree *a, const ArcTree *b);

/* Halves each edge until none is longer than an angle in radians. */
extern const Geometry *geography_segmentize(const Geometry *geography, double max_angle);

/* Raises 22023 for a distance that is negative or NaN. */
extern double get_distance(FunctionCallInfo fcinfo, int index);

#endif
