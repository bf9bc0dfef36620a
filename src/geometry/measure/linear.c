/* linear.c: positions along a line, as fractions of its length. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"

/* Moves forwards along a line that is not empty. */
typedef struct LineCursor
{
    Points line;
    int vertex;      /* the last one reached */
    double distance; /* from the start of the line to that vertex */
} LineCursor;

void
points_interpolate(Points points, int index, double fraction, double *result)
{
    const double *from = points_at(points, index);
    const double *to = points_at(points, index + 1);

    for (int axis = 0; axis < axes_count(points.axes); axis++)
        result[axis] = from[axis] + (to[axis] - from[axis]) * fraction;
}

/* Finds the point at a distance from the start. Vertices on the way go to passed, if given. */
static void
cursor_move(LineCursor *cursor, double distance, double *point, PointList *passed)
{
    Points line = cursor->line;

    for (; cursor->vertex + 1 < line.count && distance > cursor->distance; cursor->vertex++)
    {
        const double *next = points_at(line, cursor->vertex + 1);
        double length = segment_length(points_at(line, cursor->vertex), next);

        if (distance < cursor->distance + length)
        {
            points_interpolate(line, cursor->vertex, (distance - cursor->distance) / length, point);
            return;
        }
        cursor->distance += length;
        if (passed != NULL && !point_list_ends_with(passed, next))
            point_list_add(passed, next);
    }
    memcpy(point, points_at(line, cursor->vertex), axes_count(line.axes) * sizeof(double));
}

static Datum
interpolate_points(FunctionCallInfo fcinfo, bool repeat)
{
    double fraction = get_fraction(fcinfo, 1);
    const Geometry *line = get_geometry_of_type(fcinfo, 0, GEOMETRY_LINESTRING);
    LineCursor cursor = {geometry_points(line)};
    double count = repeat && fraction > 0 ? floor(1 / fraction) : 1;
    double length = points_length(cursor.line);
    GeometryBuilder builder;

    if (geometry_is_empty(line))
        PG_RETURN_GEOMETRY(empty_like(GEOMETRY_POINT, line));
    check_generated_points(count);
    builder_init_like(&builder, line);
    if (count > 1)
        builder_open(&builder, GEOMETRY_MULTIPOINT);
    for (int i = 1; i <= count; i++)
    {
        double point[4];

        CHECK_FOR_INTERRUPTS();
        cursor_move(&cursor, i * fraction < 1 ? i * fraction * length : INFINITY, point, NULL);
        builder_add_path(&builder, GEOMETRY_POINT, (Points){point, 1, cursor.line.axes});
    }
    if (count > 1)
        builder_close(&builder);
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}

SQL_FUNCTION(line_interpolate_point)
{
    return interpolate_points(fcinfo, false);
}

SQL_FUNCTION(line_interpolate_points)
{
    return interpolate_points(fcinfo, PG_GETARG_BOOL(2));
}

SQL_FUNCTION(line_locate_point)
{
    const Geometry *line = get_geometry_of_type(fcinfo, 0, GEOMETRY_LINESTRING);
    const Geometry *point = get_geometry_of_type(fcinfo, 1, GEOMETRY_POINT);

    srid_require_same(geometry_srid(line), geometry_srid(point));
    if (geometry_is_empty(line) || geometry_is_empty(point))
        PG_RETURN_NULL();

    Points points = geometry_points(line);
    const double *target = geometry_points(point).ordinates;
    double least_gap = INFINITY;
    double position = 0;
    double length = 0;

    for (int i = 0; i + 1 < points.count; i++)
    {
        const double *from = points_at(points, i);
        double dx = points_at(points, i + 1)[0] - from[0];
        double dy = points_at(points, i + 1)[1] - from[1];
        double along =
            ((target[0] - from[0]) * dx + (target[1] - from[1]) * dy) / (dx * dx + dy * dy);
        double nearest[4];

        points_interpolate(points, i, along > 0 ? Min(along, 1) : 0, nearest);
        if (segment_length(target, nearest) < least_gap)
        {
            least_gap = segment_length(target, nearest);
            position = length + segment_length(from, nearest);
        }
        length += segment_length(from, points_at(points, i + 1));
    }
    PG_RETURN_FLOAT8(length > 0 ? fmin(position / length, 1) : 1);
}

/* The stretch between two distances from the start: a line, or a point if it has no length. */
static const Geometry *
line_stretch(Shape line, double from, double to)
{
    LineCursor cursor = {shape_points(line)};
    PointList stretch = {.axes = cursor.line.axes};
    double point[4];

    cursor_move(&cursor, from, point, NULL);
    point_list_add(&stretch, point);
    cursor_move(&cursor, to, point, &stretch);
    if (!point_list_ends_with(&stretch, point))
        point_list_add(&stretch, point);
    return path_like(stretch.count > 1 ? GEOMETRY_LINESTRING : GEOMETRY_POINT,
                     point_list_points(&stretch), line.geometry);
}

SQL_FUNCTION(line_substring)
{
    Shape shape = geometry_shape(PG_GETARG_GEOMETRY(0));
    double from = get_fraction(fcinfo, 1);
    double to = get_fraction(fcinfo, 2);
    Geometries stretches = {0};
    double total = 0;
    double start = 0;
    ShapeWalk walk;
    Shape line;

    if (from > to)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the first fraction cannot be above the second");
    if (shape.type != GEOMETRY_LINESTRING && shape.type != GEOMETRY_MULTILINESTRING)
        fail_geometry_type(fcinfo, "LineString or MultiLineString", shape.geometry);
    for (walk_paths(&walk, shape); walk_next(&walk, &line);)
        total += points_length(shape_points(line));
    for (walk_paths(&walk, shape); walk_next(&walk, &line);)
    {
        double end = start + points_length(shape_points(line));

        if (from * total <= end && to * total >= start)
            geometries_append(&stretches,
                              line_stretch(line, from * total - start,
                                           to * total < end ? to * total - start : INFINITY));
        start = end;
    }
    if (stretches.count == 1 && shape.type == GEOMETRY_LINESTRING)
        PG_RETURN_GEOMETRY(stretches.items[0]);
    return geometry_or_null(fcinfo, geometries_collect(stretches));
}
