/*
 * delaunay.c: ST_DelaunayTriangles.
 *
 * GEOS can leave out triangles along the hull, keep ones whose circle has a site inside, or fail.
 * So its result is verified, and a wrong one gives way to that of mesh.h.
 */
#include "graticule.h"

#include "geometry/functions/arguments.h"
#include "geometry/geos/task.h"
#include "geometry/triangulation/mesh.h"
#include "geometry/triangulation/verify.h"
#include "geometry/curves/linearize.h"

static GEOSGeometry *
delaunay_task(const GeosTask *task, GeosScope *scope)
{
    return GEOSDelaunayTriangulation_r(geos, geos_from(scope, task->geometry), task->number,
                                       task->option);
}

/* With a tolerance, it is for GEOS to choose which of near sites stay. */
static bool
is_acceptable(const Geometry *result, Sites sites, double tolerance)
{
    return is_delaunay(result, sites) ||
           (tolerance > 0 && !geometry_is_empty(result) && is_delaunay(result, list_sites(result)));
}

static void
add_walk(GeometryBuilder *builder, GeometryType type, const Mesh *mesh, int edge)
{
    builder_open(builder, type);
    for (int i = 0; i < type_least_points(type); i++, edge = edge_onward(mesh, edge))
        builder_add_point(builder, edge_start(mesh, edge)->point);
    builder_close(builder);
}

static Geometry *
draw_mesh(Mesh mesh, const Geometry *like, bool edges_only)
{
    GeometryBuilder builder;

    builder_init(&builder, geometry_srid(like), geometry_axes(like) & AXES_XYZ);
    builder_open(&builder, edges_only ? GEOMETRY_MULTILINESTRING : GEOMETRY_COLLECTION);
    for (int edge = 0; edge < mesh.edge_count; edge++)
    {
        if (mesh.edges[edge].origin == NO_SITE)
            continue;
        if (edges_only && edge_start(&mesh, edge) < edge_end(&mesh, edge))
            add_walk(&builder, GEOMETRY_LINESTRING, &mesh, edge);
        else if (!edges_only && edge_triangle(&mesh, edge) == edge)
        {
            builder_open(&builder, GEOMETRY_POLYGON);
            add_walk(&builder, GEOMETRY_RING, &mesh, edge);
            builder_close(&builder);
        }
    }
    builder_close(&builder);
    return builder_finish(&builder);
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

SQL_FUNCTION(delaunay_triangles)
{
    const Geometry *geometry = PG_GETARG_LINEARIZED(0);
    bool edges_only = wants_edges(PG_GETARG_INT32(2));

    if (geometry_is_empty(geometry))
        PG_RETURN_GEOMETRY(
            geometry_make_empty(edges_only ? GEOMETRY_MULTILINESTRING : GEOMETRY_COLLECTION,
                                geometry_srid(geometry), AXES_XY));

    double tolerance = get_finite(fcinfo, 1, "tolerance");
    Geometry *result =
        geos_try((GeosTask){delaunay_task, check_magnitude(geometry), tolerance, edges_only},
                 work_of_pairing(geometry_bulk(geometry)));
    Sites sites = list_sites(geometry);

    if (result != NULL && is_acceptable(result, sites, tolerance))
        PG_RETURN_GEOMETRY(result);
    sites_thin(&sites, tolerance);
    PG_RETURN_GEOMETRY(draw_mesh(mesh_triangulate(sites), geometry, edges_only));
}
