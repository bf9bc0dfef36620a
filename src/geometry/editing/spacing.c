/* spacing.c: how far apart vertices lie: grids, repeated points and long segments. */
#include "graticule.h"

#include "utils/float.h"

#include "geometry/box_tree.h"
#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"

/* By position in a point. A size that is not positive leaves its ordinate alone. */
typedef struct Grid
{
    double origin[4];
    double size[4];
} Grid;

static void
snap_path(const Rewrite *rewrite, Shape path, bool is_hole, PointList *result)
{
    const Grid *grid = rewrite->settings;
    Points points = shape_points(path);

    for (int i = 0; i < points.count; i++)
    {
        double point[4];

        for (int axis = 0; axis < axes_count(points.axes); axis++)
        {
            double value = points_at(points, i)[axis];
            double origin = grid->origin[axis];
            double size = grid->size[axis];

            point[axis] = size > 0 ? rint((value - origin) / size) * size + origin : value;
        }
        if (!point_list_ends_with(result, point))
            point_list_add(result, point);
    }
    if (result->count < type_least_points(path.type))
        result->count = 0;
}

static Datum
snap_to_grid(const Geometry *geometry, const Grid *grid)
{
    if (geometry_is_empty(geometry) ||
        (grid->size[0] == 0 && grid->size[1] == 0 && grid->size[2] == 0 && grid->size[3] == 0))
        PG_RETURN_GEOMETRY(geometry);
    PG_RETURN_GEOMETRY(geometry_rewrite(geometry, &(Rewrite){snap_path, grid, true}));
}

SQL_FUNCTION(snap_to_grid)
{
    Grid grid = {{PG_GETARG_FLOAT8(1), PG_GETARG_FLOAT8(2)},
                 {PG_GETARG_FLOAT8(3), PG_GETARG_FLOAT8(4)}};

    return snap_to_grid(PG_GETARG_GEOMETRY(0), &grid);
}

SQL_FUNCTION(snap_to_grid_4d)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);
    Points origin = geometry_points(get_geometry_of_type(fcinfo, 1, GEOMETRY_POINT));
    Grid grid = {0};

    if (origin.count == 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the origin of a grid cannot be empty");
    for (int axis = 0; axis < 4; axis++)
    {
        int position = axis == 3 && geometry_axes(geometry) == AXES_XYM ? 2 : axis;

        grid.size[position] = PG_GETARG_FLOAT8(2 + axis);
        grid.origin[position] = axis < 2    ? origin.ordinates[axis]
                                : axis == 2 ? points_z(origin, 0)
                                            : points_m(origin, 0);
    }
    return snap_to_grid(geometry, &grid);
}

/* Both ends stay, and so do enough points for the path to keep its type. */
static void
thin_path(const Rewrite *rewrite, Shape path, bool is_hole, PointList *result)
{
    double tolerance = *(const double *) rewrite->settings;
    Points points = shape_points(path);

    point_list_add(result, points_at(points, 0));
    for (int i = 1; i < points.count; i++)
    {
        const double *point = points_at(points, i);
        const double *previous = points_at(point_list_points(result), result->count - 1);
        bool repeats = tolerance > 0 ? segment_length(previous, point) <= tolerance
                                     : point_list_ends_with(result, point);

        if (repeats && result->count + points.count - i > type_least_points(path.type))
        {
            if (i < points.count - 1)
                continue;
            result->count--;
        }
        point_list_add(result, point);
    }
}

/* Orders pointers to points by one axis, then by position. */
static int
compare_points(const void *a, const void *b, void *by_axis)
{
    const double *p = *(const double *const *) a;
    const double *q = *(const double *const *) b;
    int axis = *(int *) by_axis;
    int order = float8_cmp_internal(p[axis], q[axis]);

    return order != 0 ? order : (p > q) - (p < q);
}

/* Any two points of a multipoint may repeat each other. The lower stays; the result is by X. */
static const Geometry *
thin_multipoint(const Geometry *geometry, double tolerance)
{
    Shape multipoint = geometry_shape(geometry);
    Points points = geometry_points(geometry);
    const double **sorted = palloc(points.count * sizeof(double *));
    bool *is_dropped = palloc0(points.count);
    int kept = 0;
    GeometryBuilder builder;

    for (int i = 0; i < points.count; i++)
        sorted[i] = points_at(points, i);
    qsort_interruptible(sorted, points.count, sizeof(double *), compare_points, &(int){1});
    for (int i = 0; i < points.count; i++)
    {
        BoxSearch search;
        int part;

        if (is_dropped[(sorted[i] - points.ordinates) / axes_count(points.axes)])
            continue;
        CHECK_FOR_INTERRUPTS();
        sorted[kept++] = sorted[i];
        box_search_begin(&search, multipoint, box_expand(box_of_point(sorted[i]), tolerance));
        while (box_search_next_part(&search, &part))
        {
            Shape near = shape_part(multipoint, part);

            if (near.count > 0 &&
                segment_length(sorted[i], shape_points(near).ordinates) <= tolerance)
                is_dropped[near.first] = true;
        }
    }
    if (kept == multipoint.count)
        return geometry;
    qsort_interruptible(sorted, kept, sizeof(double *), compare_points, &(int){0});
    builder_init_like(&builder, geometry);
    builder_open(&builder, GEOMETRY_MULTIPOINT);
    for (int i = 0; i < kept; i++)
        builder_add_path(&builder, GEOMETRY_POINT, (Points){sorted[i], 1, points.axes});
    builder_close(&builder);
    return builder_finish(&builder);
}

/* Of anything but a GeometryCollection. */
static const Geometry *
thin_member(const Geometry *geometry, double tolerance)
{
    if (geometry_type(geometry) == GEOMETRY_MULTIPOINT)
        return thin_multipoint(geometry, Max(tolerance, 0));
    return geometry_rewrite(geometry, &(Rewrite){thin_path, &tolerance, true});
}

static void
add_thinned(GeometryBuilder *builder, Shape shape, double tolerance)
{
    if (shape.type != GEOMETRY_COLLECTION)
    {
        builder_add_shape(builder,
                          geometry_shape(thin_member(geometry_from_shape(shape), tolerance)));
        return;
    }
    builder_open(builder, GEOMETRY_COLLECTION);
    for (int i = 0; i < shape.count; i++)
        if (!shape_is_empty(shape_part(shape, i)))
            add_thinned(builder, shape_part(shape, i), tolerance);
    builder_close(builder);
}

SQL_FUNCTION(remove_repeated_points)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);
    double tolerance = PG_GETARG_FLOAT8(1);
    GeometryBuilder builder;

    if (geometry_is_empty(geometry))
        PG_RETURN_GEOMETRY(geometry);
    if (geometry_type(geometry) != GEOMETRY_COLLECTION)
        PG_RETURN_GEOMETRY(thin_member(geometry, tolerance));
    builder_init_like(&builder, geometry);
    add_thinned(&builder, geometry_shape(geometry), tolerance);
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}

static void
segmentize_path(const Rewrite *rewrite, Shape path, bool is_hole, PointList *result)
{
    double max_length = *(const double *) rewrite->settings;
    Points points = shape_points(path);

    point_list_add(result, points_at(points, 0));
    for (int i = 1; i < points.count; i++)
    {
        const double *end = points_at(points, i);
        int pieces = (int) ceil(segment_length(points_at(points, i - 1), end) / max_length);

        for (int piece = 1; piece < pieces; piece++)
        {
            double point[4];

            points_interpolate(points, i - 1, (double) piece / pieces, point);
            point_list_add(result, point);
        }
        if (!point_list_ends_with(result, end))
            point_list_add(result, end);
    }
    while (result->count < Min(type_least_points(path.type), points.count))
        point_list_add(result, points_at(points, points.count - 1));
}

const Geometry *
geometry_segmentize(const Geometry *geometry, double max_length)
{
    ShapeWalk walk;
    Shape path;
    double length = 0;

    if (geometry_is_empty(geometry) || shape_dimension(geometry_shape(geometry)) == 0)
        return geometry;
    if (!(max_length > 0))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the longest segment must be above zero");
    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &path);)
        length += points_length(shape_points(path));
    check_generated_points(length / max_length);
    return geometry_rewrite(geometry, &(Rewrite){segmentize_path, &max_length, false});
}

SQL_FUNCTION(segmentize)
{
    PG_RETURN_GEOMETRY(geometry_segmentize(PG_GETARG_GEOMETRY(0), PG_GETARG_FLOAT8(1)));
}
