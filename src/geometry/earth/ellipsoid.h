/* ellipsoid.h: geodesics between places, by PROJ. An ellipsoid with no flattening is a sphere. */
#ifndef GEOMETRY_ELLIPSOID_H
#define GEOMETRY_ELLIPSOID_H

#include "geometry/earth/approach.h"
#include "geometry/earth/projection.h"

/* Raises 22023 unless the SRID is in degrees of longitude and latitude. 0 stands for 4326. */
extern Ellipsoid ellipsoid_of_srid(int32 srid);

static inline Ellipsoid
mean_sphere(Ellipsoid ellipsoid)
{
    return (Ellipsoid){ellipsoid.major_axis * (3 - ellipsoid.flattening) / 3, 0};
}

typedef struct Course
{
    double metres;
    double azimuth; /* at the start, in degrees clockwise from north */
} Course;

extern Course course_between(const double *from, const double *to, Ellipsoid ellipsoid);
extern void follow_course(const double *from, Course course, Ellipsoid ellipsoid, double *to);

extern double metres_between(const double *from, const double *to, Ellipsoid ellipsoid);

/* Between the places that are nearest on a sphere. */
extern double approach_metres(const ArcTree *a, const ArcTree *b, const Approach *approach,
                              Ellipsoid ellipsoid);

/* Square metres inside a ring. */
extern double ring_square_metres(Points ring, Ellipsoid ellipsoid);

#endif
