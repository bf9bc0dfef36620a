/* wrappers.c: the functions that are one call to GEOS, from a geometry to a geometry. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/geos/task.h"
#include "geometry/operations.h"
#include "geometry/curves/linearize.h"

/* What a function makes of an empty geometry. */
#define ITSELF geometry
#define EMPTY_2D(type) geometry_make_empty(type, geometry_srid(geometry), AXES_XY)

/* A call of GEOS, which knows the copy of the task's geometry as "input". */
#define GEOS_TASK(name, call)                                                                      \
    static GEOSGeometry *name##_task(const GeosTask *task, GeosScope *scope)                       \
    {                                                                                              \
        GEOSGeometry *input = geos_from(scope, task->geometry);                                    \
                                                                                                   \
        return call;                                                                               \
    }

/* Runs a task on "geometry". Any further arguments are the task's other fields. */
#define RUN(name, work, ...)                                                                       \
    geos_run((GeosTask){name##_task, check_magnitude(geometry), __VA_ARGS__}, work)

#define GEOS_FUNCTION(name, if_empty, result)                                                      \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        const Geometry *geometry = PG_GETARG_LINEARIZED(0);                                        \
                                                                                                   \
        PG_RETURN_GEOMETRY(geometry_is_empty(geometry) ? (if_empty) : (result));                   \
    }

/* The same, for those that library.h offers to C as geometry_<name>. */
#define GEOS_LIBRARY_FUNCTION(name, if_empty, result)                                              \
    const Geometry *geometry_##name(const Geometry *geometry)                                      \
    {                                                                                              \
        return geometry_is_empty(geometry) ? (if_empty) : (result);                                \
    }                                                                                              \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        PG_RETURN_GEOMETRY(geometry_##name(PG_GETARG_LINEARIZED(0)));                              \
    }

#define TOLERANCE(index) get_finite(fcinfo, index, "tolerance")

#define READING work_of_reading(geometry_bulk(geometry))
#define SORTING work_of_sorting(geometry_bulk(geometry))
#define PAIRING work_of_pairing(geometry_bulk(geometry))

GEOS_TASK(centroid, GEOSGetCentroid_r(geos, input))
GEOS_TASK(convex_hull, GEOSConvexHull_r(geos, input))
GEOS_TASK(point_on_surface, GEOSPointOnSurface_r(geos, input))
GEOS_TASK(hull_of_points, GEOSConcaveHull_r(geos, input, task->number, task->option))
GEOS_TASK(hull_of_polygons,
          GEOSConcaveHullOfPolygons_r(geos, input, task->number, false, task->option))
GEOS_TASK(oriented_envelope, GEOSMinimumRotatedRectangle_r(geos, input))
GEOS_TASK(simplify, GEOSTopologyPreserveSimplify_r(geos, input, task->number))
GEOS_TASK(reduce_precision, GEOSGeom_setPrecision_r(geos, input, task->number, 0))
GEOS_TASK(snap, GEOSSnap_r(geos, input, geos_from(scope, task->other), task->number))
GEOS_TASK(line_merge, (task->option ? GEOSLineMergeDirected_r : GEOSLineMerge_r)(geos, input))
GEOS_TASK(triangulate, GEOSConstrainedDelaunayTriangulation_r(geos, input))
GEOS_TASK(polygon_hull, GEOSPolygonHullSimplify_r(geos, input, task->option, task->number))
GEOS_TASK(node, GEOSNode_r(geos, input))
GEOS_TASK(shared_paths, GEOSSharedPaths_r(geos, input, geos_from(scope, task->other)))

static const Geometry *
concave_hull(const Geometry *geometry, double ratio, bool allow_holes)
{
    GeometryType type = geometry_type(check_magnitude(geometry));

    /* GEOS can crash on the hull of invalid polygons, so they count as their vertices. */
    if ((type == GEOMETRY_POLYGON || type == GEOMETRY_MULTIPOLYGON) && geometry_is_valid(geometry))
        return RUN(hull_of_polygons, PAIRING, ratio, allow_holes);
    return RUN(hull_of_points, PAIRING, ratio, allow_holes);
}

const Geometry *
geometry_concave_hull(const Geometry *geometry, double ratio)
{
    return geometry_is_empty(geometry) ? EMPTY_2D(GEOMETRY_POLYGON)
                                       : concave_hull(geometry, ratio, false);
}

const Geometry *
geometry_reduce_precision(const Geometry *geometry, double grid_size)
{
    return RUN(reduce_precision, work_of_noding(geometry, fabs(grid_size), 1), grid_size);
}

/* Each vertex of the target is looked for in all of the geometry, and may be added to each part. */
static const Geometry *
snap(FunctionCallInfo fcinfo, const Geometry *geometry)
{
    const Geometry *target = check_magnitude(PG_GETARG_LINEARIZED(1));
    Bulk bulk = geometry_bulk(geometry), of_target = geometry_bulk(target);
    Work search = of_target.points * (bulk.points + bulk.parts * of_target.points) * 0.02;

    srid_require_same(geometry_srid(geometry), geometry_srid(target));
    return RUN(snap, work_of_sorting(bulk_add(bulk, of_target)) + search, TOLERANCE(2),
               .other = target);
}

GEOS_LIBRARY_FUNCTION(centroid, empty_like(GEOMETRY_POINT, geometry), RUN(centroid, READING))
GEOS_LIBRARY_FUNCTION(convex_hull, ITSELF, RUN(convex_hull, SORTING))
GEOS_LIBRARY_FUNCTION(point_on_surface, empty_like(GEOMETRY_POINT, geometry),
                      RUN(point_on_surface, READING))
GEOS_FUNCTION(concave_hull, EMPTY_2D(GEOMETRY_POLYGON),
              concave_hull(geometry, get_fraction(fcinfo, 1), PG_GETARG_BOOL(2)))
GEOS_FUNCTION(oriented_envelope, EMPTY_2D(GEOMETRY_POLYGON), RUN(oriented_envelope, SORTING))
GEOS_FUNCTION(simplify_preserve_topology, ITSELF, RUN(simplify, PAIRING, TOLERANCE(1)))
GEOS_FUNCTION(reduce_precision, ITSELF,
              geometry_reduce_precision(geometry, check_grid_size(PG_GETARG_FLOAT8(1))))
GEOS_FUNCTION(snap, ITSELF, snap(fcinfo, geometry))
GEOS_FUNCTION(line_merge, ITSELF,
              RUN(line_merge, SORTING, .option = PG_NARGS() > 1 && PG_GETARG_BOOL(1)))
GEOS_FUNCTION(triangulate_polygon, EMPTY_2D(GEOMETRY_COLLECTION), RUN(triangulate, PAIRING))

static GEOSGeometry *
normalize_task(const GeosTask *task, GeosScope *scope)
{
    GEOSGeometry *copy = geos_from_shape(scope, geometry_shape(task->geometry), GEOS_KEEP_EMPTY);

    return GEOSNormalize_r(geos, copy) == 0 ? geos_release(scope, copy) : NULL;
}

GEOS_FUNCTION(normalize, ITSELF, geos_run((GeosTask){normalize_task, geometry}, SORTING))

SQL_FUNCTION(node)
{
    const Geometry *geometry = PG_GETARG_LINEARIZED(0);

    if (shape_dimension(geometry_shape(geometry)) != 1)
        fail_geometry_type(fcinfo, "LineString or MultiLineString", geometry);
    PG_RETURN_GEOMETRY(geometry_unwrap(
        geometry_is_empty(geometry) ? geometry : RUN(node, work_of_noding(geometry, 0, 1))));
}

SQL_FUNCTION(shared_paths)
{
    const Geometry *geometry;
    const Geometry *other;

    get_linearized_pair(fcinfo, &geometry, &other);

    /* Each shared piece is looked for along both, to find its direction. */
    double points = geometry_bulk(geometry).points + geometry_bulk(other).points;
    Work work = work_of_overlay(geometry, other, 0, 1 + points / 50);

    PG_RETURN_GEOMETRY(RUN(shared_paths, work, .other = check_magnitude(other)));
}

SQL_FUNCTION(simplify_polygon_hull)
{
    const Geometry *geometry = PG_GETARG_LINEARIZED(0);

    if (geometry_type(geometry) != GEOMETRY_POLYGON &&
        geometry_type(geometry) != GEOMETRY_MULTIPOLYGON)
        fail_geometry_type(fcinfo, "Polygon or MultiPolygon", geometry);
    PG_RETURN_GEOMETRY(
        geometry_is_empty(geometry)
            ? ITSELF
            : RUN(polygon_hull, PAIRING, get_fraction(fcinfo, 1), PG_GETARG_BOOL(2)));
}
