/* wrappers.c: the functions that are one call to GEOS, from a geometry to a geometry. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/geos/task.h"
#include "geometry/operations.h"

/* What a function makes of an empty geometry. */
#define ITSELF geometry
#define EMPTY_2D(type) geometry_make_empty(type, geometry_srid(geometry), AXES_XY)

/* The body of a function of "geometry". The call knows its GEOS copy as "input". */
#define RETURN_FROM_GEOS(convert, if_empty, call)                                                  \
    if (geometry_is_empty(geometry))                                                               \
        return convert(if_empty);                                                                  \
                                                                                                   \
    GeosScope *scope = geos_begin();                                                               \
    GEOSGeometry *input = geos_from(scope, check_magnitude(geometry));                             \
                                                                                                   \
    return convert(geos_finish(scope, call, geometry))

#define GEOS_FUNCTION(name, if_empty, call)                                                        \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        const Geometry *geometry = PG_GETARG_GEOMETRY(0);                                          \
                                                                                                   \
        RETURN_FROM_GEOS(PointerGetDatum, if_empty, call);                                         \
    }

/* The same, for those that library.h offers to C as geometry_<name>. */
#define GEOS_LIBRARY_FUNCTION(name, if_empty, call)                                                \
    const Geometry *geometry_##name(const Geometry *geometry)                                      \
    {                                                                                              \
        RETURN_FROM_GEOS((const Geometry *), if_empty, call);                                      \
    }                                                                                              \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        PG_RETURN_GEOMETRY(geometry_##name(PG_GETARG_GEOMETRY(0)));                                \
    }

#define TOLERANCE(index) get_finite(fcinfo, index, "tolerance")

static GEOSGeometry *
second_input(FunctionCallInfo fcinfo, GeosScope *scope, const Geometry *first)
{
    const Geometry *second = PG_GETARG_GEOMETRY(1);

    srid_require_same(geometry_srid(first), geometry_srid(second));
    return geos_from(scope, check_magnitude(second));
}

/* For the calls in which GEOS does not look for a cancel. The arguments are the task's fields. */
#define GEOS_TASK(name, call)                                                                      \
    static GEOSGeometry *name##_task(const GeosTask *task)                                         \
    {                                                                                              \
        return call;                                                                               \
    }
#define RUN_TASK(name, ...) geos_run((GeosTask){name##_task, __VA_ARGS__})

GEOS_TASK(hull_of_points, GEOSConcaveHull_r(geos, task->input, task->number, task->flag))
GEOS_TASK(hull_of_polygons,
          GEOSConcaveHullOfPolygons_r(geos, task->input, task->number, false, task->flag))
GEOS_TASK(simplify, GEOSTopologyPreserveSimplify_r(geos, task->input, task->number))
GEOS_TASK(triangulate, GEOSConstrainedDelaunayTriangulation_r(geos, task->input))
GEOS_TASK(delaunay, GEOSDelaunayTriangulation_r(geos, task->input, task->number, task->flag))
GEOS_TASK(voronoi, GEOSVoronoiDiagram_r(geos, task->input, task->other, task->number, task->flag))

static GEOSGeometry *
concave_hull(const GEOSGeometry *input, double ratio, bool allow_holes)
{
    int type = GEOSGeomTypeId_r(geos, input);

    /* GEOS can crash on the hull of invalid polygons, so they count as their vertices. */
    if ((type == GEOS_POLYGON || type == GEOS_MULTIPOLYGON) &&
        geos_truth(GEOSisValid_r(geos, input)))
        return RUN_TASK(hull_of_polygons, input, ratio, allow_holes);
    return RUN_TASK(hull_of_points, input, ratio, allow_holes);
}

const Geometry *
geometry_concave_hull(const Geometry *geometry, double ratio)
{
    RETURN_FROM_GEOS((const Geometry *), EMPTY_2D(GEOMETRY_POLYGON),
                     concave_hull(input, ratio, false));
}

static bool
wants_edges(int flags)
{
    if (flags == 2)
        fail(ERRCODE_FEATURE_NOT_SUPPORTED, "TIN geometries are not supported");
    if (flags != 0 && flags != 1)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "flags must be 0 for triangles or 1 for edges");
    return flags == 1;
}

GEOS_LIBRARY_FUNCTION(centroid, empty_like(GEOMETRY_POINT, geometry),
                      GEOSGetCentroid_r(geos, input))
GEOS_LIBRARY_FUNCTION(convex_hull, ITSELF, GEOSConvexHull_r(geos, input))
GEOS_FUNCTION(point_on_surface, empty_like(GEOMETRY_POINT, geometry),
              GEOSPointOnSurface_r(geos, input))
GEOS_FUNCTION(concave_hull, EMPTY_2D(GEOMETRY_POLYGON),
              concave_hull(input, get_fraction(fcinfo, 1), PG_GETARG_BOOL(2)))
GEOS_FUNCTION(oriented_envelope, EMPTY_2D(GEOMETRY_POLYGON),
              GEOSMinimumRotatedRectangle_r(geos, input))
GEOS_FUNCTION(simplify_preserve_topology, ITSELF, RUN_TASK(simplify, input, TOLERANCE(1)))
GEOS_FUNCTION(reduce_precision, ITSELF,
              GEOSGeom_setPrecision_r(geos, input, check_grid_size(PG_GETARG_FLOAT8(1)), 0))
GEOS_FUNCTION(snap, ITSELF,
              GEOSSnap_r(geos, input, second_input(fcinfo, scope, geometry), TOLERANCE(2)))
GEOS_FUNCTION(line_merge, ITSELF,
              (PG_NARGS() > 1 && PG_GETARG_BOOL(1) ? GEOSLineMergeDirected_r
                                                   : GEOSLineMerge_r)(geos, input))
GEOS_FUNCTION(triangulate_polygon, EMPTY_2D(GEOMETRY_COLLECTION), RUN_TASK(triangulate, input))
GEOS_FUNCTION(delaunay_triangles,
              EMPTY_2D(wants_edges(PG_GETARG_INT32(2)) ? GEOMETRY_MULTILINESTRING
                                                       : GEOMETRY_COLLECTION),
              RUN_TASK(delaunay, input, TOLERANCE(1), wants_edges(PG_GETARG_INT32(2))))

SQL_FUNCTION(normalize)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);

    if (geometry_is_empty(geometry))
        PG_RETURN_GEOMETRY(geometry);

    GeosScope *scope = geos_begin();
    GEOSGeometry *copy = geos_from_shape(scope, geometry_shape(geometry), GEOS_KEEP_EMPTY);

    geos_check(GEOSNormalize_r(geos, copy) == 0);
    PG_RETURN_GEOMETRY(geos_finish(scope, geos_release(scope, copy), geometry));
}

static const Geometry *
build_area(const Geometry *geometry)
{
    RETURN_FROM_GEOS((const Geometry *), EMPTY_2D(GEOMETRY_POLYGON), GEOSBuildArea_r(geos, input));
}

SQL_FUNCTION(build_area)
{
    const Geometry *lines = PG_GETARG_GEOMETRY(0);
    const Geometry *area = build_area(lines);

    if (geometry_is_empty(area) && !geometry_is_empty(lines))
        PG_RETURN_NULL();
    PG_RETURN_GEOMETRY(area);
}

static const Geometry *
node(const Geometry *geometry)
{
    RETURN_FROM_GEOS((const Geometry *), ITSELF, GEOSNode_r(geos, input));
}

SQL_FUNCTION(node)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);

    if (shape_dimension(geometry_shape(geometry)) != 1)
        fail_geometry_type(fcinfo, "LineString or MultiLineString", geometry);
    PG_RETURN_GEOMETRY(geometry_unwrap(node(geometry)));
}

SQL_FUNCTION(shared_paths)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);
    GeosScope *scope = geos_begin();
    GEOSGeometry *other = second_input(fcinfo, scope, geometry);

    PG_RETURN_GEOMETRY(geos_finish(
        scope, GEOSSharedPaths_r(geos, geos_from(scope, check_magnitude(geometry)), other),
        geometry));
}

static Datum
voronoi(FunctionCallInfo fcinfo, bool edges_only)
{
    if (PG_ARGISNULL(0))
        PG_RETURN_NULL();
    if (PG_ARGISNULL(1) || TOLERANCE(1) < 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the tolerance cannot be null or negative");

    const Geometry *geometry = PG_GETARG_GEOMETRY(0);
    Box extent = PG_ARGISNULL(2) ? EMPTY_BOX : geometry_box(PG_GETARG_GEOMETRY(2));

    if (geometry_points(geometry).count < 2)
        PG_RETURN_GEOMETRY(EMPTY_2D(GEOMETRY_COLLECTION));

    GeosScope *scope = geos_begin();
    GEOSGeometry *frame = NULL;

    /* PostGIS rounds the frame outwards to single precision, which shows in the outer cells. */
    if (!box_is_empty(extent))
        frame = geos_from(
            scope, geometry_make_rectangle(SRID_UNKNOWN, box_from_float(box_to_float(extent))));

    GEOSGeometry *cells = RUN_TASK(voronoi, geos_from(scope, check_magnitude(geometry)),
                                   TOLERANCE(1), edges_only, frame);

    PG_RETURN_GEOMETRY(geos_finish(scope, cells, EMPTY_2D(GEOMETRY_POINT)));
}

SQL_FUNCTION(voronoi_polygons)
{
    return voronoi(fcinfo, false);
}

SQL_FUNCTION(voronoi_lines)
{
    return voronoi(fcinfo, true);
}
