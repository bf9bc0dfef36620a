/* vertices.c: adds, moves and removes the vertices of a line. */
#include "graticule.h"

#include "geometry/functions/library.h"

/* The line with so many of its points, from a position on, replaced by others of any axes. */
static Datum
splice(const Geometry *line, int position, int removed, Points added)
{
    Points points = geometry_points(line);
    GeometryBuilder builder;

    builder_init_like(&builder, line);
    builder_open(&builder, GEOMETRY_LINESTRING);
    builder_add_points(&builder, points_slice(points, 0, position));
    builder_add_points(&builder, added);
    builder_add_points(&builder,
                       points_slice(points, position + removed, points.count - position - removed));
    builder_close(&builder);
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}

static int
check_position(int position, int count)
{
    if (position < 0 || position >= count)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the line has no position %d; positions count from 0",
             position);
    return position;
}

/* A point without an SRID is taken to have the line's. */
static Points
get_vertex(FunctionCallInfo fcinfo, int index, const Geometry *line)
{
    const Geometry *point = get_geometry_of_type(fcinfo, index, GEOMETRY_POINT);

    if (geometry_srid(point) != SRID_UNKNOWN && geometry_srid(line) != SRID_UNKNOWN)
        srid_require_same(geometry_srid(line), geometry_srid(point));
    return geometry_points(point);
}

SQL_FUNCTION(add_point)
{
    const Geometry *line = get_geometry_of_type(fcinfo, 0, GEOMETRY_LINESTRING);
    int count = geometry_points(line).count;
    int position = PG_NARGS() > 2 ? PG_GETARG_INT32(2) : -1;

    return splice(line, position == -1 ? count : check_position(position, count + 1), 0,
                  get_vertex(fcinfo, 1, line));
}

SQL_FUNCTION(set_point)
{
    const Geometry *line = get_geometry_of_type(fcinfo, 0, GEOMETRY_LINESTRING);
    int count = geometry_points(line).count;
    int position = PG_GETARG_INT32(1);
    Points point = get_vertex(fcinfo, 2, line);

    if (point.count == 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "a vertex cannot be empty");
    return splice(
        line,
        check_position(position < 0 && position >= -count ? position + count : position, count), 1,
        point);
}

SQL_FUNCTION(remove_point)
{
    const Geometry *line = get_geometry_of_type(fcinfo, 0, GEOMETRY_LINESTRING);
    Points points = geometry_points(line);
    int position = check_position(PG_GETARG_INT32(1), points.count);

    if (points.count < 3)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "a line must keep at least two points");
    return splice(line, position, 1, points_slice(points, 0, 0));
}

static bool
is_same_vertex(Points line, int index, Points point)
{
    return points_at(line, index)[0] == point.ordinates[0] &&
           points_at(line, index)[1] == point.ordinates[1] &&
           (!axes_have_z(line.axes) || points_z(line, index) == points_z(point, 0)) &&
           (!axes_have_m(line.axes) || points_m(line, index) == points_m(point, 0));
}

SQL_FUNCTION(scroll)
{
    const Geometry *line = get_geometry_of_type(fcinfo, 0, GEOMETRY_LINESTRING);
    Points ring = geometry_points(line);
    Points point = get_vertex(fcinfo, 1, line);
    int start = 0;
    GeometryBuilder builder;

    if (!points_are_closed(ring))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "only a closed line can start at another vertex");
    while (point.count > 0 && start < ring.count && !is_same_vertex(ring, start, point))
        start++;
    if (point.count == 0 || start == ring.count)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the point is not a vertex of the line");
    builder_init_like(&builder, line);
    builder_open(&builder, GEOMETRY_LINESTRING);
    builder_add_points(&builder, points_slice(ring, start, ring.count - start));
    builder_add_points(&builder, points_slice(ring, 1, start));
    builder_close(&builder);
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}

/* Carries on past one end, in the direction of the nearest segment that has a length. */
static void
add_extension(GeometryBuilder *builder, Points line, int end, double distance)
{
    int step = end == 0 ? 1 : -1;
    int inner = end + step;
    double point[4];

    if (distance == 0)
        return;
    while (inner >= 0 && inner < line.count &&
           segment_length(points_at(line, inner), points_at(line, end)) == 0)
        inner += step;
    if (inner < 0 || inner == line.count)
        return;
    point_beyond(points_at(line, inner), points_at(line, end), distance, line.axes, point);
    builder_add_point(builder, point);
}

SQL_FUNCTION(line_extend)
{
    const Geometry *line = get_geometry_of_type(fcinfo, 0, GEOMETRY_LINESTRING);
    Points points = geometry_points(line);
    double forward = get_finite(fcinfo, 1, "distance");
    double backward = get_finite(fcinfo, 2, "distance");
    GeometryBuilder builder;

    if (forward < 0 || backward < 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the distance cannot be less than zero");
    if (points.count < 2)
        PG_RETURN_NULL();
    builder_init_like(&builder, line);
    builder_open(&builder, GEOMETRY_LINESTRING);
    add_extension(&builder, points, 0, backward);
    builder_add_points(&builder, points);
    add_extension(&builder, points, points.count - 1, forward);
    builder_close(&builder);
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}

SQL_FUNCTION(line_from_multipoint)
{
    const Geometry *points = get_geometry_of_type(fcinfo, 0, GEOMETRY_MULTIPOINT);

    PG_RETURN_GEOMETRY(path_like(GEOMETRY_LINESTRING, geometry_points(points), points));
}
