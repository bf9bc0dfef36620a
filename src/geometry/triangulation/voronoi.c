/*
 * voronoi.c: ST_VoronoiPolygons and ST_VoronoiLines.
 *
 * Where four sites are nearly on one circle, GEOS can twist a cell, and then clips it wrongly. So
 * its diagram must divide the frame into a cell for each site, or it gives way to that of dual.h.
 */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/geos/task.h"
#include "geometry/relate/planar.h"
#include "geometry/triangulation/dual.h"

/* How far rounding may move a vertex, as a fraction of the largest ordinate. */
#define ROUNDING 1e-14

typedef struct Diagram
{
    Sites sites;
    double tolerance;
    Box frame;
} Diagram;

static GEOSGeometry *
voronoi_task(const GeosTask *task, GeosScope *scope)
{
    return GEOSVoronoiDiagram_r(geos, geos_from(scope, task->geometry),
                                task->other != NULL ? geos_from(scope, task->other) : NULL,
                                task->number, task->option);
}

/* With a tolerance, it is for GEOS to choose which of near sites stay. */
static bool
fits_sites(const Diagram *diagram, int cells)
{
    return diagram->tolerance > 0 ? cells <= diagram->sites.count : cells == diagram->sites.count;
}

static bool
cells_tile_frame(const Diagram *diagram, const Geometry *result)
{
    Shape cells = geometry_shape(result);
    double width = diagram->frame.xmax - diagram->frame.xmin;
    double height = diagram->frame.ymax - diagram->frame.ymin;
    double area = 0;

    for (int i = 0; i < cells.count; i++)
    {
        Shape cell = shape_part(cells, i);

        CHECK_FOR_INTERRUPTS();
        if (cell.type != GEOMETRY_POLYGON || cell.count != 1 ||
            convex_ring_orientation(shape_points(shape_part(cell, 0))) == 0)
            return false;
        area += shape_area(cell);
    }
    return fits_sites(diagram, cells.count) &&
           fabs(area - width * height) <=
               ROUNDING * box_magnitude(diagram->frame) * (width + height) * sqrt(cells.count);
}

/* Counts the cells by Euler's formula. A vertex on the frame also splits a side of the frame. */
static bool
edges_divide_frame(const Diagram *diagram, const Geometry *result)
{
    Box inside = box_expand(diagram->frame, -ROUNDING * box_magnitude(diagram->frame));
    Shape lines = geometry_shape(result);

    if (lines.type != GEOMETRY_MULTILINESTRING || !geometry_is_regular(result))
        return false;

    Sites vertices = list_sites(result);
    int cells = 1 + geometry_points(result).count - lines.count;

    for (int i = 0; i < vertices.count; i++)
        cells -= box_covers(inside, box_of_point(vertices.items[i].point));
    return fits_sites(diagram, cells);
}

/* As in GEOS: the box of the sites, grown by its longer side, and the extent that was asked for. */
static Box
frame_around(Box sites, Box extent)
{
    return box_union(box_expand(sites, Max(sites.xmax - sites.xmin, sites.ymax - sites.ymin)),
                     extent);
}

static Geometry *
voronoi_diagram(const Geometry *geometry, double tolerance, Box extent, bool edges_only)
{
    int32 srid = geometry_srid(geometry);
    const Geometry *flat =
        geometry_axes(geometry) == AXES_XY ? geometry : geometry_with_axes(geometry, srid, AXES_XY);
    GeosTask task = {voronoi_task, flat, tolerance, edges_only,
                     box_is_empty(extent) ? NULL : geometry_make_rectangle(srid, extent)};

    /* A tolerance can tangle the edges, which GEOS then nodes as it clips them. */
    Work work = work_of_pairing(geometry_bulk(geometry)) * (edges_only && tolerance > 0 ? 50 : 1);
    Geometry *result = geos_try(task, work);
    Diagram diagram = {list_sites(flat), tolerance, frame_around(geometry_box(flat), extent)};

    if (result != NULL && (diagram.sites.count < 2 ||
                           (edges_only ? edges_divide_frame : cells_tile_frame)(&diagram, result)))
        return result;
    sites_thin(&diagram.sites, tolerance);

    Mesh mesh = mesh_triangulate(diagram.sites);

    return (edges_only ? dual_edges : dual_cells)(&mesh, diagram.frame, srid);
}

static Datum
voronoi(FunctionCallInfo fcinfo, bool edges_only)
{
    if (PG_ARGISNULL(0))
        PG_RETURN_NULL();
    if (PG_ARGISNULL(1) || get_finite(fcinfo, 1, "tolerance") < 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the tolerance cannot be null or negative");

    const Geometry *given = PG_GETARG_ANY_GEOMETRY(0);
    const Geometry *geometry = geometry_has_simple_types(given) ? given : geometry_vertices(given);
    Box extent = PG_ARGISNULL(2) ? EMPTY_BOX : geometry_box(PG_GETARG_ANY_GEOMETRY(2));

    if (geometry_points(geometry).count < 2)
        PG_RETURN_GEOMETRY(
            geometry_make_empty(GEOMETRY_COLLECTION, geometry_srid(geometry), AXES_XY));

    /* PostGIS rounds the frame outwards to single precision, which shows in the outer cells. */
    if (!box_is_empty(extent))
        extent = box_from_float(box_to_float(extent));
    PG_RETURN_GEOMETRY(
        voronoi_diagram(check_magnitude(geometry), PG_GETARG_FLOAT8(1), extent, edges_only));
}

SQL_FUNCTION(voronoi_polygons)
{
    return voronoi(fcinfo, false);
}

SQL_FUNCTION(voronoi_lines)
{
    return voronoi(fcinfo, true);
}
