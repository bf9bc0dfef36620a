/* circles.c: the largest circles inside a polygon and between obstacles. */
#include "graticule.h"

#include "funcapi.h"

#include "geometry/functions/library.h"
#include "geometry/geos/task.h"
#include "geometry/curves/linearize.h"

/* Unless told otherwise, the centre is found to this fraction of the geometry's size. */
#define DEFAULT_PRECISION 1e-3

/* GEOS's search keeps cells of the tolerance's size along any ridge of equally good centres. */
#define FINEST_PRECISION 1e-6

/* A cell this small, beside its distance from the origin, is a few steps of a double wide. */
#define FINEST_CELL 1e-15

/* An older GEOS starts the search by tiling the box with squares as wide as its shorter side. */
#define MAX_FIRST_CELLS 100000

/* The box that GEOS searches, which unlike ours leaves out a hole that lies outside its shell. */
static Box
searched_box(const Geometry *geometry)
{
    Box box = EMPTY_BOX;
    ShapeWalk walk;
    Shape element;

    /* GEOS refuses it, with the reason. */
    if (!geometry_is_regular(geometry))
        return (Box){0};
    for (walk_elements(&walk, geometry_shape(geometry)); walk_next(&walk, &element);)
        box = box_union(box,
                        box_of_points(shape_points(
                            element.type == GEOMETRY_POLYGON ? shape_part(element, 0) : element)));
    return box;
}

static double
longer_side(Box box)
{
    return Max(box.xmax - box.xmin, box.ymax - box.ymin);
}

static double
finest_cell(Box box)
{
    return FINEST_CELL * box_magnitude(box);
}

/* GEOS squares distances, and divides by the tolerance. */
static void
check_extent(Box box)
{
    double size = longer_side(box);

    if (size > 0 && !isnormal(size * size))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the geometry is too small to fit a circle to");
}

static void
check_first_cells(Box box)
{
    double side = Min(box.xmax - box.xmin, box.ymax - box.ymin);

    if (!GEOS_CIRCLES_FIT_SLIVERS && side > 0 &&
        side < Max(longer_side(box) / MAX_FIRST_CELLS, finest_cell(box)))
        geos_too_old("fitting a circle to so thin a geometry", 12);
}

static GEOSGeometry *
circle_task(const GeosTask *task, GeosScope *scope)
{
    GEOSGeometry *input = geos_from(scope, task->geometry);

    if (task->option)
        return GEOSMaximumInscribedCircle_r(geos, input, task->number);
    return GEOSLargestEmptyCircle_r(geos, input, task->other ? geos_from(scope, task->other) : NULL,
                                    task->number);
}

static double
length_of_paths(const Geometry *geometry)
{
    double length = 0;
    ShapeWalk walk;
    Shape path;

    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &path);)
        length += points_length(shape_points(path));
    return length;
}

/* A line from the centre to the nearest point of the geometry. */
static const Geometry *
find_radius(const Geometry *geometry, const Geometry *boundary, double tolerance, bool inscribed)
{
    Box box = searched_box(check_magnitude(geometry));
    Box region = boundary ? searched_box(check_magnitude(boundary)) : box;
    double size = Max(longer_side(box), longer_side(region));
    Bulk bulk = bulk_add(geometry_bulk(geometry), boundary ? geometry_bulk(boundary) : (Bulk){0});

    check_extent(box);
    check_extent(region);
    check_first_cells(box);
    if (tolerance == 0)
        tolerance = longer_side(box) * DEFAULT_PRECISION;
    tolerance = fmax(tolerance, fmax(size * FINEST_PRECISION, finest_cell(region)));

    /* Ridges run between the paths, and the search keeps a row of cells along each. */
    double cells = size > 0 ? (size + length_of_paths(geometry)) / tolerance : 0;
    Work search = cells * (5 + 0.01 * bulk.points);

    return geos_run((GeosTask){circle_task, geometry, tolerance, inscribed, boundary},
                    search + work_of_pairing(bulk));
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
    const Geometry *geometry = PG_GETARG_LINEARIZED(0);
    GeometryType type = geometry_type(geometry);

    if (geometry_is_empty(geometry))
        return circle_row(fcinfo, geometry);
    return circle_row(
        fcinfo,
        find_radius(geometry, NULL, 0, type == GEOMETRY_POLYGON || type == GEOMETRY_MULTIPOLYGON));
}

SQL_FUNCTION(largest_empty_circle)
{
    const Geometry *geometry = PG_GETARG_LINEARIZED(0);
    double tolerance = get_finite(fcinfo, 1, "tolerance");
    const Geometry *boundary = PG_GETARG_LINEARIZED(2);

    if (geometry_is_empty(geometry))
        return circle_row(fcinfo, geometry);
    return circle_row(fcinfo, find_radius(geometry, geometry_is_empty(boundary) ? NULL : boundary,
                                          Max(tolerance, 0), false));
}
