/* referencing.c: measures along lines: giving them, reading one at a place, and finding places. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"

static void
require_lines(FunctionCallInfo fcinfo, const Geometry *geometry)
{
    if (geometry_type(geometry) != GEOMETRY_LINESTRING &&
        geometry_type(geometry) != GEOMETRY_MULTILINESTRING)
        fail_geometry_type(fcinfo, "LineString or MultiLineString", geometry);
}

/* The gaps between lines do not count. With no length at all, the vertices are evenly spaced. */
SQL_FUNCTION(add_measure)
{
    const Geometry *lines = PG_GETARG_GEOMETRY(0);
    double start = PG_GETARG_FLOAT8(1);
    double span = PG_GETARG_FLOAT8(2) - start;
    double total = 0, passed = 0;
    ShapeWalk walk;
    Shape line;

    require_lines(fcinfo, lines);

    Geometry *result =
        geometry_with_axes(lines, geometry_srid(lines), geometry_axes(lines) | AXES_XYM);
    int width = axes_count(geometry_axes(result));
    double *point = geometry_ordinates(result);

    for (walk_paths(&walk, geometry_shape(result)); walk_next(&walk, &line);)
        total += points_length(shape_points(line));
    for (walk_paths(&walk, geometry_shape(result)); walk_next(&walk, &line);)
        for (int i = 0; i < line.count; i++, point += width)
        {
            passed += i > 0 ? segment_length(point - width, point) : 0;
            point[width - 1] =
                start + span * (total > 0 ? passed / total : (double) i / Max(line.count - 1, 1));
        }
    PG_RETURN_GEOMETRY(result);
}

double
measure_nearest(Points line, const double *point)
{
    double least = INFINITY;
    double measure = points_m(line, 0);

    for (int i = 0; i + 1 < line.count; i++)
    {
        const double *from = points_at(line, i);
        const double *to = points_at(line, i + 1);
        double gap = squared_distance_to_segment(point, from, to);

        if (gap < least)
        {
            double along =
                (point[0] - from[0]) * (to[0] - from[0]) + (point[1] - from[1]) * (to[1] - from[1]);
            double share = along > 0 ? Min(along / pow(segment_length(from, to), 2), 1) : 0;

            least = gap;
            measure = points_m(line, i) + (points_m(line, i + 1) - points_m(line, i)) * share;
        }
    }
    return measure;
}

SQL_FUNCTION(interpolate_point)
{
    const Geometry *line =
        check_axis(get_geometry_of_type(fcinfo, 0, GEOMETRY_LINESTRING), AXES_XYM);
    const Geometry *point = get_geometry_of_type(fcinfo, 1, GEOMETRY_POINT);

    srid_require_same(geometry_srid(line), geometry_srid(point));
    if (geometry_is_empty(line) || geometry_is_empty(point))
        PG_RETURN_NULL();
    PG_RETURN_FLOAT8(measure_nearest(geometry_points(line), geometry_points(point).ordinates));
}

/* A segment that has the measure throughout gives its middle. */
static void
locate_on_line(Points line, double measure, double offset, PointList *found)
{
    for (int i = 0; i + 1 < line.count; i++)
    {
        double from = points_m(line, i);
        double to = points_m(line, i + 1);
        double point[4];

        if (!(measure >= Min(from, to) && measure <= Max(from, to)))
            continue;
        points_interpolate(line, i, from == to ? 0.5 : (measure - from) / (to - from), point);
        point[axes_count(line.axes) - 1] = measure;
        if (offset != 0)
        {
            double heading = atan2(points_at(line, i + 1)[1] - points_at(line, i)[1],
                                   points_at(line, i + 1)[0] - points_at(line, i)[0]);

            point[0] -= offset * sin(heading);
            point[1] += offset * cos(heading);
        }
        if (!point_list_ends_with(found, point))
            point_list_add(found, point);
    }
}

SQL_FUNCTION(locate_along)
{
    const Geometry *geometry = check_axis(PG_GETARG_GEOMETRY(0), AXES_XYM);
    double measure = PG_GETARG_FLOAT8(1);
    PointList found = {.axes = geometry_axes(geometry)};
    GeometryBuilder builder;
    ShapeWalk walk;
    Shape path;

    if (shape_dimension(geometry_shape(geometry)) == 2)
        fail_geometry_type(fcinfo, "geometry of points or lines", geometry);
    builder_init_like(&builder, geometry);
    builder_open(&builder, GEOMETRY_MULTIPOINT);
    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &path); found.count = 0)
    {
        if (path.count == 1 && points_m(shape_points(path), 0) == measure)
            point_list_add(&found, shape_points(path).ordinates);
        locate_on_line(shape_points(path), measure, PG_GETARG_FLOAT8(2), &found);
        for (int i = 0; i < found.count; i++)
            builder_add_path(&builder, GEOMETRY_POINT,
                             points_slice(point_list_points(&found), i, 1));
    }
    builder_close(&builder);
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}
