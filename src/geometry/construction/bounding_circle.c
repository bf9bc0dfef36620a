/* bounding_circle.c: the smallest circle around a geometry. */
#include "graticule.h"

#include "access/htup_details.h"
#include "funcapi.h"

#include "geometry/functions/library.h"
#include "geometry/geos/task.h"
#include "geometry/curves/linearize.h"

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
    Box box = geometry_box(check_finite(geometry));

    /* GEOS gives NaN for a point that is repeated. */
    if (box.xmin == box.xmax && box.ymin == box.ymax)
        return geometry_from_box(geometry_srid(geometry), box);
    return geos_run((GeosTask){centre_task, check_magnitude(geometry)},
                    work_of_pairing(geometry_bulk(geometry)));
}

static double
radius_from(const double *centre, const Geometry *geometry)
{
    Points points = geometry_points(geometry);
    double radius = 0;

    for (int i = 0; i < points.count; i++)
        radius = Max(radius, segment_length(centre, points_at(points, i)));
    return radius;
}

/* GEOS's own polygon lies inside the circle. These sides touch it, with room for rounding. */
static const Geometry *
polygon_around(const Geometry *geometry, int sides, bool starts_north)
{
    const double *centre = points_at(geometry_points(find_centre(geometry)), 0);
    double radius = radius_from(centre, geometry);
    GeometryBuilder builder;

    if (radius == 0)
        return geometry_make_point(geometry_srid(geometry), AXES_XY, centre);
    radius = radius / cos(M_PI / sides) + (radius + fabs(centre[0]) + fabs(centre[1])) * 1e-14;
    builder_init(&builder, geometry_srid(geometry), AXES_XY);
    builder_open(&builder, GEOMETRY_POLYGON);
    builder_open(&builder, GEOMETRY_RING);
    for (int i = 0; i <= sides; i++)
    {
        double angle = 2 * M_PI * (i % sides) / sides;
        double *point = builder_extend(&builder, 1);

        point[starts_north] = centre[starts_north] + radius * cos(angle);
        point[!starts_north] = centre[!starts_north] + radius * sin(angle);
    }
    builder_close(&builder);
    builder_close(&builder);
    return builder_finish(&builder);
}

const Geometry *
geometry_bounding_circle(const Geometry *geometry)
{
    if (geometry_is_empty(geometry))
        return geometry_make_empty(GEOMETRY_POLYGON, geometry_srid(geometry), AXES_XY);
    return polygon_around(geometry, CIRCLE_SIDES, false);
}

SQL_FUNCTION(minimum_bounding_circle)
{
    const Geometry *geometry = PG_GETARG_LINEARIZED(0);

    if (geometry_is_empty(geometry))
        PG_RETURN_GEOMETRY(geometry_make_empty(GEOMETRY_POINT, geometry_srid(geometry), AXES_XY));
    if (PG_GETARG_INT32(1) < 1)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "a quarter circle needs at least one segment");
    check_generated_points(4.0 * PG_GETARG_INT32(1));
    PG_RETURN_GEOMETRY(polygon_around(geometry, 4 * PG_GETARG_INT32(1), true));
}

SQL_FUNCTION(minimum_bounding_radius)
{
    const Geometry *geometry = PG_GETARG_LINEARIZED(0);
    const Geometry *centre = geometry_is_empty(geometry) ? geometry : find_centre(geometry);
    Points place = geometry_points(centre);
    Datum values[] = {
        PointerGetDatum(
            path_like(GEOMETRY_POINT, (Points){place.ordinates, place.count, AXES_XY}, geometry)),
        Float8GetDatum(radius_from(place.ordinates, geometry))};
    bool nulls[] = {false, false};
    TupleDesc columns;

    get_call_result_type(fcinfo, NULL, &columns);
    return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls));
}
