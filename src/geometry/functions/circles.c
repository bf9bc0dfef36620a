/* circles.c: the largest circles inside a polygon and between obstacles. */
#include "graticule.h"

#include "funcapi.h"

#include "geometry/functions/library.h"
#include "geometry/geos/bridge.h"

/* Unless told otherwise, the centre is found to this fraction of the geometry's size. */
#define DEFAULT_PRECISION 1e-3

/* GEOS's search keeps cells of the tolerance's size along any ridge of equally good centres. */
#define FINEST_PRECISION 1e-7

static double
geometry_size(const Geometry *geometry)
{
    Box box = geometry_box(geometry);

    return Max(box.xmax - box.xmin, box.ymax - box.ymin);
}

/* A line from the centre to the nearest point of the geometry. */
static const Geometry *
find_radius(const Geometry *geometry, const Geometry *boundary, double tolerance, bool inscribed)
{
    double size = Max(geometry_size(geometry), boundary ? geometry_size(boundary) : 0);
    GeosScope *scope = geos_begin();
    GEOSGeometry *input = geos_from(scope, check_magnitude(geometry));
    GEOSGeometry *fence = boundary ? geos_from(scope, check_magnitude(boundary)) : NULL;

    /* GEOS divides by the tolerance. */
    if (size > 0 && !isnormal(size * size))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the geometry is too small to fit a circle to");
    if (tolerance == 0)
        tolerance = geometry_size(geometry) * DEFAULT_PRECISION;
    tolerance = Max(tolerance, size * FINEST_PRECISION);
    return geos_finish(scope,
                       inscribed ? GEOSMaximumInscribedCircle_r(geos, input, tolerance)
                                 : GEOSLargestEmptyCircle_r(geos, input, fence, tolerance),
                       geometry);
}

static Datum
circle_row(FunctionCallInfo fcinfo, const Geometry *radius)
{
    Points ends = geometry_points(radius);
    Datum values[3];
    bool nulls[3] = {false};
    TupleDesc descriptor;

    for (int i = 0; i < 2; i++)
        values[i] = PointerGetDatum(
            ends.count == 2
                ? geometry_make_point(geometry_srid(radius), AXES_XY, points_at(ends, i))
                : geometry_make_empty(GEOMETRY_POINT, geometry_srid(radius), AXES_XY));
    values[2] = Float8GetDatum(points_length(ends));
    get_call_result_type(fcinfo, NULL, &descriptor);
    return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(descriptor), values, nulls));
}

SQL_FUNCTION(maximum_inscribed_circle)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);
    GeometryType type = geometry_type(geometry);

    if (geometry_is_empty(geometry))
        return circle_row(fcinfo, geometry);
    return circle_row(
        fcinfo,
        find_radius(geometry, NULL, 0, type == GEOMETRY_POLYGON || type == GEOMETRY_MULTIPOLYGON));
}

SQL_FUNCTION(largest_empty_circle)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);
    double tolerance = get_finite(fcinfo, 1, "tolerance");
    const Geometry *boundary = PG_GETARG_GEOMETRY(2);

    if (geometry_is_empty(geometry))
        return circle_row(fcinfo, geometry);
    return circle_row(fcinfo, find_radius(geometry, geometry_is_empty(boundary) ? NULL : boundary,
                                          Max(tolerance, 0), false));
}
