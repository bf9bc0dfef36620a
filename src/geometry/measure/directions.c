/* directions.c: angles, points at a bearing, and which way one line crosses another. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/relate/planar.h"

#define LEFT (-1)
#define RIGHT 1

typedef struct CrossingCount
{
    PairSearch pairs;
    int64 left, right;
    const double *first_on_line, *first_on_other; /* the segments */
    int first_direction;
} CrossingCount;

static const double *
get_place(FunctionCallInfo fcinfo, int index)
{
    const Geometry *point = get_geometry_of_type(fcinfo, index, GEOMETRY_POINT);

    if (geometry_is_empty(point))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "argument %d cannot be an empty point", index + 1);
    srid_require_same(geometry_srid(PG_GETARG_GEOMETRY(0)), geometry_srid(point));
    return geometry_points(point).ordinates;
}

/* Clockwise from one direction to another. With three points, both start at the second. */
SQL_FUNCTION(angle)
{
    static const int arguments[2][4] = {{0, 1, 2, 3}, {1, 0, 1, 2}};
    const int *order = arguments[geometry_is_empty(PG_GETARG_GEOMETRY(3))];
    double bearings[2];

    for (int i = 0; i < 2; i++, order += 2)
    {
        const double *from = get_place(fcinfo, order[0]);
        const double *to = get_place(fcinfo, order[1]);

        fcinfo->isnull |= from[0] == to[0] && from[1] == to[1];
        bearings[i] = atan2(to[0] - from[0], to[1] - from[1]);
    }
    PG_RETURN_FLOAT8(fmod(bearings[1] - bearings[0] + 4 * M_PI, 2 * M_PI));
}

SQL_FUNCTION(project_at_bearing)
{
    Geometry *point = geometry_copy(get_geometry_of_type(fcinfo, 0, GEOMETRY_POINT));
    double distance = get_finite(fcinfo, 1, "distance");
    double azimuth = get_finite(fcinfo, 2, "azimuth");

    if (geometry_is_empty(point))
        PG_RETURN_NULL();
    geometry_ordinates(point)[0] += distance * sin(azimuth);
    geometry_ordinates(point)[1] += distance * cos(azimuth);
    PG_RETURN_GEOMETRY(geometry_refresh(point));
}

void
point_beyond(const double *from, const double *to, double distance, Axes axes, double *result)
{
    double share = distance / segment_length(from, to);

    for (int axis = 0; axis < axes_count(axes); axis++)
        result[axis] = to[axis] + (to[axis] - from[axis]) * share;
}

SQL_FUNCTION(project_beyond)
{
    const Geometry *from = get_geometry_of_type(fcinfo, 0, GEOMETRY_POINT);
    const Geometry *given = get_geometry_of_type(fcinfo, 1, GEOMETRY_POINT);
    const Geometry *to = geometry_with_axes(given, geometry_srid(given), geometry_axes(from));
    double distance = get_finite(fcinfo, 2, "distance");
    double point[4];

    srid_require_same(geometry_srid(from), geometry_srid(to));
    if (geometry_is_empty(from) || geometry_is_empty(to))
        PG_RETURN_NULL();
    if (segment_length(geometry_points(from).ordinates, geometry_points(to).ordinates) == 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "two points at one place give no direction");
    point_beyond(geometry_points(from).ordinates, geometry_points(to).ordinates, distance,
                 geometry_axes(from), point);
    PG_RETURN_GEOMETRY(geometry_make_point(geometry_srid(from), geometry_axes(from), point));
}

/* A segment has its start but not its end, so a crossing at a vertex counts once. 0 for none. */
static int
crossing_direction(const double *a, const double *b, const double *c, const double *d)
{
    int end_side = orientation(a, b, d);
    int own_end_side = orientation(c, d, b);

    if (end_side == 0 || own_end_side == 0 || orientation(a, b, c) == end_side ||
        orientation(c, d, a) == own_end_side)
        return 0;
    return end_side > 0 ? LEFT : RIGHT;
}

static void
count_crossings(PairSearch *pairs, Points line, Points other)
{
    CrossingCount *count = (CrossingCount *) pairs;

    for (int i = 0; i + 1 < line.count; i++)
        for (int j = 0; j + 1 < other.count; j++)
        {
            const double *a = points_at(line, i);
            const double *c = points_at(other, j);
            int direction =
                crossing_direction(a, points_at(line, i + 1), c, points_at(other, j + 1));

            count->left += direction == LEFT;
            count->right += direction == RIGHT;
            if (direction != 0 && (count->first_direction == 0 || c < count->first_on_other ||
                                   (c == count->first_on_other && a < count->first_on_line)))
            {
                count->first_on_line = a;
                count->first_on_other = c;
                count->first_direction = direction;
            }
        }
}

/* 1 for one crossing; 2 for several that end on one side; 3 for several that come back. */
SQL_FUNCTION(line_crossing_direction)
{
    const Geometry *line = get_geometry_of_type(fcinfo, 0, GEOMETRY_LINESTRING);
    const Geometry *other = get_geometry_of_type(fcinfo, 1, GEOMETRY_LINESTRING);
    CrossingCount count = {{0, count_crossings}};

    srid_require_same(geometry_srid(line), geometry_srid(other));
    search_pairs(&count.pairs, line, other);
    if (count.left + count.right <= 1)
        PG_RETURN_INT32(count.first_direction);
    if (count.left == count.right)
        PG_RETURN_INT32(3 * count.first_direction);
    PG_RETURN_INT32(llabs(count.right - count.left) == 1 ? 2 * (int32) (count.right - count.left)
                                                         : 0);
}

SQL_FUNCTION(point_inside_circle)
{
    const Geometry *geometry = PG_GETARG_ANY_GEOMETRY(0);
    Points point = geometry_points(geometry);
    const double centre[] = {PG_GETARG_FLOAT8(1), PG_GETARG_FLOAT8(2)};

    if (geometry_type(geometry) != GEOMETRY_POINT || point.count == 0)
        PG_RETURN_NULL();
    PG_RETURN_BOOL(segment_length(point.ordinates, centre) < PG_GETARG_FLOAT8(3));
}
