/* bounding_circle.c: the smallest circle around a geometry. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/geos/task.h"

#define CIRCLE_SIDES 64

static GEOSGeometry *
centre_task(const GeosTask *task, GeosScope *scope)
{
    GEOSGeometry *input = geos_from(scope, task->geometry);
    GEOSGeometry *centre = NULL;
    double radius;
    GEOSGeometry *circle = GEOSMinimumBoundingCircle_r(geos, input, &radius, &centre);

    if (circle != NULL)
        GEOSGeom_destroy_r(geos, circle);
    return centre;
}

static const Geometry *
find_centre(const Geometry *geometry)
{
    return geos_run((GeosTask){centre_task, check_magnitude(geometry)},
                    work_of_pairing(geometry_bulk(geometry)));
}

const Geometry *
geometry_bounding_circle(const Geometry *geometry)
{
    if (geometry_is_empty(geometry))
        return geometry_make_empty(GEOMETRY_POLYGON, geometry_srid(geometry), AXES_XY);

    Points points = geometry_points(geometry);
    const double *centre = points_at(geometry_points(find_centre(geometry)), 0);
    double ring[CIRCLE_SIDES + 1][2];
    double radius = 0;
    GeometryBuilder builder;

    for (int i = 0; i < points.count; i++)
        radius = Max(radius, segment_length(centre, points_at(points, i)));
    if (radius == 0)
        return geometry_make_point(geometry_srid(geometry), AXES_XY, centre);

    /* GEOS's own polygon lies inside the circle. These sides touch it, with room for rounding. */
    radius =
        radius / cos(M_PI / CIRCLE_SIDES) + (radius + fabs(centre[0]) + fabs(centre[1])) * 1e-14;
    for (int i = 0; i <= CIRCLE_SIDES; i++)
    {
        double angle = 2 * M_PI * (i % CIRCLE_SIDES) / CIRCLE_SIDES;

        ring[i][0] = centre[0] + radius * cos(angle);
        ring[i][1] = centre[1] + radius * sin(angle);
    }
    builder_init(&builder, geometry_srid(geometry), AXES_XY);
    builder_open(&builder, GEOMETRY_POLYGON);
    builder_add_path(&builder, GEOMETRY_RING,
                     (Points){(const double *) ring, lengthof(ring), AXES_XY});
    builder_close(&builder);
    return builder_finish(&builder);
}
