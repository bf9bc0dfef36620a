/* ellipsoid.c: courses, distances and areas on an ellipsoid. */
#include "graticule.h"

#include "geometry/earth/ellipsoid.h"
#include "geometry/earth/user_systems.h"
#include "geometry/libraries/proj.h"

Ellipsoid
ellipsoid_of_srid(int32 srid)
{
    ReferenceSystem system;

    if (srid == SRID_LON_LAT || srid == SRID_UNKNOWN)
        return WGS84_ELLIPSOID;
    if (!user_system_find(srid, &system))
        system = reference_system_require(srid);
    if (!system.is_lon_lat || !system.is_measurable)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("SRID %d is not in degrees of longitude and latitude", srid),
                errhint("Convert the geometry with ST_Transform(geom, 4326)."));
    return system.ellipsoid;
}

static const struct geod_geodesic *
geodesic_of(Ellipsoid ellipsoid)
{
    static struct geod_geodesic latest;

    if (latest.a != ellipsoid.major_axis || latest.f != ellipsoid.flattening)
        geod_init(&latest, ellipsoid.major_axis, ellipsoid.flattening);
    return &latest;
}

Course
course_between(const double *from, const double *to, Ellipsoid ellipsoid)
{
    Course course;

    geod_inverse(geodesic_of(ellipsoid), from[1], from[0], to[1], to[0], &course.metres,
                 &course.azimuth, NULL);
    return course;
}

void
follow_course(const double *from, Course course, Ellipsoid ellipsoid, double *to)
{
    geod_direct(geodesic_of(ellipsoid), from[1], from[0], course.azimuth, course.metres, &to[1],
                &to[0], NULL);
}

double
metres_between(const double *from, const double *to, Ellipsoid ellipsoid)
{
    double metres;

    if (ellipsoid.flattening == 0)
        return angle_between(vector_of(from), vector_of(to)) * ellipsoid.major_axis;
    geod_inverse(geodesic_of(ellipsoid), from[1], from[0], to[1], to[0], &metres, NULL, NULL);
    return metres;
}

double
approach_metres(const ArcTree *a, const ArcTree *b, const Approach *approach, Ellipsoid ellipsoid)
{
    double from[2], to[2];

    if (approach->chord == 0)
        return 0;
    if (ellipsoid.flattening == 0)
        return angle_between(approach->on_a.at, approach->on_b.at) * ellipsoid.major_axis;
    spot_lon_lat(a, approach->on_a, from);
    spot_lon_lat(b, approach->on_b, to);
    return metres_between(from, to, ellipsoid);
}

static double
whole_area(Ellipsoid ellipsoid)
{
    double squared = ellipsoid.flattening * (2 - ellipsoid.flattening);
    double eccentricity = sqrt(squared);

    return 2 * M_PI * ellipsoid.major_axis * ellipsoid.major_axis *
           (1 + (squared > 0 ? (1 - squared) * atanh(eccentricity) / eccentricity : 1));
}

double
ring_square_metres(Points ring, Ellipsoid ellipsoid)
{
    const struct geod_geodesic *earth = geodesic_of(ellipsoid);
    struct geod_polygon polygon;
    double area;

    geod_polygon_init(&polygon, false);
    for (int i = 0; i < ring.count - 1; i++)
    {
        CHECK_FOR_INTERRUPTS();
        geod_polygon_addpoint(earth, &polygon, points_at(ring, i)[1], points_at(ring, i)[0]);
    }
    geod_polygon_compute(earth, &polygon, false, true, &area, NULL);
    return sphere_ring_holds_most(ring) ? whole_area(ellipsoid) - fabs(area) : fabs(area);
}
