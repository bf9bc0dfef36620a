/* filters.c: drops small parts, vertices out of view, and vertices by their measure. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"

static Datum
filter_lines_and_polygons(const Geometry *geometry, const Rewrite *rewrite)
{
    if (geometry_type(geometry) == GEOMETRY_COLLECTION ||
        shape_dimension(geometry_shape(geometry)) == 0)
        PG_RETURN_GEOMETRY(geometry);
    PG_RETURN_GEOMETRY(geometry_rewrite(geometry, rewrite));
}

static void
keep_if_large(const Rewrite *rewrite, Shape path, bool is_hole, PointList *result)
{
    const double *least = rewrite->settings;
    Points points = shape_points(path);
    Box box = box_of_points(points);

    if (box.xmax - box.xmin < least[0] || box.ymax - box.ymin < least[1])
        return;
    for (int i = 0; i < points.count; i++)
        point_list_add(result, points_at(points, i));
}

SQL_FUNCTION(remove_small_parts)
{
    const double least[] = {PG_GETARG_FLOAT8(1), PG_GETARG_FLOAT8(2)};

    return filter_lines_and_polygons(PG_GETARG_GEOMETRY(0), &(Rewrite){keep_if_large, least, true});
}

/* Closes a ring that has lost its start, and drops a path that has too few points left. */
static void
mend_path(GeometryType type, PointList *path)
{
    double start[4];

    if (type == GEOMETRY_RING && path->count > 0 && !points_are_closed(point_list_points(path)))
        point_list_add(path,
                       memcpy(start, path->ordinates, axes_count(path->axes) * sizeof(double)));
    if (path->count < type_least_points(type))
        path->count = 0;
}

/* A bit for each side of the view that a point is beyond. */
static int
sides_passed(const Box *view, const double *point)
{
    return (point[0] < view->xmin) | (point[0] > view->xmax) << 1 | (point[1] < view->ymin) << 2 |
           (point[1] > view->ymax) << 3;
}

/* A vertex can go if it and both its neighbours are beyond one side. */
static void
keep_relevant(const Rewrite *rewrite, Shape path, bool is_hole, PointList *result)
{
    const Box *view = rewrite->settings;
    Points points = shape_points(path);
    int before = path.type == GEOMETRY_RING ? 0 : ~0;

    if (!box_intersects(*view, box_of_points(points)))
        return;
    for (int i = 0; i < points.count; i++)
    {
        int here = sides_passed(view, points_at(points, i));
        int after = i + 1 < points.count         ? sides_passed(view, points_at(points, i + 1))
                    : path.type == GEOMETRY_RING ? 0
                                                 : ~0;

        if ((before & here & after) != 0)
            continue;
        point_list_add(result, points_at(points, i));
        before = here;
    }
    mend_path(path.type, result);
}

SQL_FUNCTION(remove_irrelevant_points)
{
    return filter_lines_and_polygons(PG_GETARG_GEOMETRY(0),
                                     &(Rewrite){keep_relevant, PG_GETARG_POINTER(1), true});
}

static void
keep_in_range(const Rewrite *rewrite, Shape path, bool is_hole, PointList *result)
{
    const OrdinateRange *range = rewrite->settings;
    Points points = shape_points(path);

    for (int i = 0; i < points.count; i++)
        if (points_m(points, i) >= range->least && points_m(points, i) <= range->greatest)
            point_list_add(result, points_at(points, i));
    mend_path(path.type, result);
}

SQL_FUNCTION(filter_by_m)
{
    if (PG_ARGISNULL(0))
        PG_RETURN_NULL();

    const Geometry *geometry = PG_GETARG_GEOMETRY(0);
    OrdinateRange range = {PG_ARGISNULL(1) ? -INFINITY : PG_GETARG_FLOAT8(1),
                           PG_ARGISNULL(2) ? INFINITY : PG_GETARG_FLOAT8(2)};

    if (range.least > range.greatest)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the least measure cannot be above the greatest");
    if (!axes_have_m(geometry_axes(geometry)))
        PG_RETURN_GEOMETRY(geometry);
    geometry = geometry_rewrite(geometry, &(Rewrite){keep_in_range, &range, true});
    if (!PG_ARGISNULL(3) && PG_GETARG_BOOL(3))
        PG_RETURN_GEOMETRY(geometry);
    PG_RETURN_GEOMETRY(
        geometry_with_axes(geometry, geometry_srid(geometry), geometry_axes(geometry) & AXES_XYZ));
}
