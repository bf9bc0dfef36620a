/* build_area.c: ST_BuildArea, the faces that lines enclose, less every other nested one. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/functions/neighbours.h"
#include "geometry/operations.h"
#include "geometry/overlay/twins.h"
#include "geometry/curves/linearize.h"
#include "geometry/io/formats.h"

#define NO_PARENT (-1)

static GEOSGeometry *
build_area_task(const GeosTask *task, GeosScope *scope)
{
    return GEOSBuildArea_r(geos, geos_from(scope, task->geometry));
}

static bool
is_same_point(Points a, int in_a, Points b, int in_b)
{
    return points_at(a, in_a)[0] == points_at(b, in_b)[0] &&
           points_at(a, in_a)[1] == points_at(b, in_b)[1];
}

/* A hole runs against the shell of the face that fills it, and may start anywhere. */
static bool
fills_hole(Points shell, Points hole)
{
    int corners = hole.count - 1;
    int start = 0;

    if (shell.count != hole.count)
        return false;
    while (start < corners && !is_same_point(shell, 0, hole, start))
        start++;
    for (int i = 0; i < corners; i++)
        if (!is_same_point(shell, i, hole, (start + corners - i) % corners))
            return false;
    return true;
}

/* For each face, the one that has it as a hole. */
static int *
find_parents(Shape faces)
{
    int *parents = palloc(faces.count * sizeof(int));
    Box *boxes = palloc_extended(faces.count * sizeof(Box), MCXT_ALLOC_HUGE);
    Neighbours neighbours;
    int near;

    for (int i = 0; i < faces.count; i++)
    {
        parents[i] = NO_PARENT;
        boxes[i] = box_of_points(shape_points(shape_part(shape_part(faces, i), 0)));
    }
    neighbours_init(&neighbours, boxes, faces.count);
    for (int i = 0; i < faces.count; i++)
        for (int ring = 1; ring < shape_part(faces, i).count; ring++)
        {
            Points hole = shape_points(shape_part(shape_part(faces, i), ring));

            for (neighbours_find(&neighbours, box_of_point(hole.ordinates));
                 neighbours_next(&neighbours, &near);)
                if (fills_hole(shape_points(shape_part(shape_part(faces, near), 0)), hole))
                    parents[near] = i;
        }
    return parents;
}

/* GEOS's own method, but with a union that is checked. NULL if there is no face. */
static const Geometry *
merge_even_faces(const Geometry *lines)
{
    Shape faces = geometry_shape(geometries_polygonize((Geometries){&lines, 1}));
    const int *parents = find_parents(faces);
    Geometries kept = {0};

    for (int i = 0; i < faces.count; i++)
    {
        int depth = 0;

        CHECK_FOR_INTERRUPTS();
        for (int face = parents[i]; face != NO_PARENT && depth < faces.count; face = parents[face])
            depth++;
        if (depth % 2 == 0)
            geometries_append(&kept, geometry_from_shape(shape_part(faces, i)));
    }
    return geometries_union(kept, NO_GRID);
}

/* NULL if the lines enclose nothing. */
static const Geometry *
build_area(const Geometry *lines)
{
    if (geometry_is_empty(lines))
        return geometry_make_empty(GEOMETRY_POLYGON, geometry_srid(lines), AXES_XY);
    if (may_have_twins(check_magnitude(lines)))
        return merge_even_faces(lines);

    /* The faces are merged by overlay, and lines that are not noded make them cross. */
    Work work = work_of_polygonizing(geometry_bulk(lines)) + work_of_noding(lines, 0, 10);
    const Geometry *area = geos_run((GeosTask){build_area_task, lines}, work);

    return geometry_is_empty(area) ? NULL : area;
}

SQL_FUNCTION(build_area)
{
    return geometry_or_null(fcinfo, build_area(PG_GETARG_LINEARIZED(0)));
}

static const Geometry *
area_from_text(FunctionCallInfo fcinfo)
{
    const text *wkt = PG_GETARG_TEXT_PP(0);
    Geometry *lines = geometry_from_wkt(VARDATA_ANY(wkt), VARSIZE_ANY_EXHDR(wkt), NULL);

    if (geometry_type(lines) != GEOMETRY_MULTILINESTRING)
        fail_geometry_type(fcinfo, "MultiLineString", lines);
    return build_area(geometry_set_srid(lines, PG_GETARG_INT32(1)));
}

SQL_FUNCTION(polygon_from_boundary)
{
    const Geometry *area = area_from_text(fcinfo);

    if (area != NULL && geometry_type(area) != GEOMETRY_POLYGON)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("the lines enclose more than one polygon"),
                errhint("Use ST_BdMPolyFromText."));
    return geometry_or_null(fcinfo, area);
}

SQL_FUNCTION(multipolygon_from_boundary)
{
    const Geometry *area = area_from_text(fcinfo);

    return geometry_or_null(fcinfo, area != NULL ? geometry_multi(area) : NULL);
}
