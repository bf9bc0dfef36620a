/* lines.c: places along the lines of a geography. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"
#include "geometry/geography/geography.h"

/* A line, and how far along it each vertex is. */
typedef struct Ruler
{
    const Geometry *line;
    Points points;
    Ellipsoid ellipsoid;
    double *metres;
    double length;
} Ruler;

static double
piece_count(Vector from, Vector to, double max_angle)
{
    double ratio = angle_between(from, to) / max_angle;

    return ratio > 1 ? exp2(ceil(log2(ratio))) : 1;
}

static void
segmentize_path(const Rewrite *rewrite, Shape path, bool is_hole, PointList *result)
{
    Points points = shape_points(path);
    Vector to = vector_of(points.ordinates);

    point_list_add(result, points.ordinates);
    for (int i = 1; i < points.count; i++)
    {
        Vector from = to;

        to = vector_of(points_at(points, i));

        int pieces = (int) piece_count(from, to, *(const double *) rewrite->settings);
        Vector ahead = vector_cross(arc_normal(from, to), from);
        double step = pieces > 1 ? angle_between(from, to) / pieces : 0;

        for (int piece = 1; piece < pieces; piece++)
        {
            double point[4];

            points_interpolate(points, i - 1, (double) piece / pieces, point);
            vector_to_lon_lat(
                vector_add_scaled(vector_scale(from, cos(piece * step)), ahead, sin(piece * step)),
                point);
            point_list_add(result, point);
        }
        point_list_add(result, points_at(points, i));
    }
}

const Geometry *
geography_segmentize(const Geometry *geography, double max_angle)
{
    double added = 0;
    ShapeWalk walk;
    Shape path;

    for (walk_paths(&walk, geometry_shape(geography)); walk_next(&walk, &path);)
    {
        Vector to = vector_of(shape_points(path).ordinates);

        for (int i = 1; i < path.count; i++)
        {
            Vector from = to;

            CHECK_FOR_INTERRUPTS();
            to = vector_of(points_at(shape_points(path), i));
            added += piece_count(from, to, max_angle) - 1;
        }
    }
    check_generated_points(added);
    return added == 0 ? geography
                      : geometry_rewrite(geography, &(Rewrite){segmentize_path, &max_angle});
}

SQL_FUNCTION(geography_segmentize)
{
    const Geometry *geography = PG_GETARG_GEOMETRY(0);
    double metres = PG_GETARG_FLOAT8(1);
    Ellipsoid sphere = mean_sphere(ellipsoid_of_srid(geometry_srid(geography)));

    if (!(metres > 0))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the length of a segment must be more than 0");
    PG_RETURN_GEOMETRY(geography_segmentize(geography, metres / sphere.major_axis));
}

/* Measures the first argument. False if it is empty. */
static bool
get_ruler(FunctionCallInfo fcinfo, int spheroid_index, Ruler *ruler)
{
    const Geometry *line = PG_GETARG_GEOMETRY(0);
    Points points = geometry_points(line);

    if (points.count == 0)
        return false;
    if (geometry_type(line) != GEOMETRY_LINESTRING)
        fail_geometry_type(fcinfo, "LineString", line);
    *ruler = (Ruler){line, points, get_ellipsoid(fcinfo, spheroid_index, geometry_srid(line)),
                     palloc0(points.count * sizeof(double))};
    for (int i = 1; i < points.count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        ruler->length +=
            metres_between(points_at(points, i - 1), points_at(points, i), ruler->ellipsoid);
        ruler->metres[i] = ruler->length;
    }
    return true;
}

/* Adds the point at a fraction of the length. *next is the first vertex not before it, and rises.
 */
static void
add_point_at(const Ruler *ruler, double fraction, int *next, PointList *list)
{
    double metres = fraction * ruler->length;
    int last = ruler->points.count - 1;
    double point[4];

    while (*next < last && (ruler->metres[*next] < metres || fraction >= 1))
        ++*next;
    if (*next == 0 || ruler->metres[*next] <= metres)
    {
        point_list_add(list, points_at(ruler->points, *next));
        return;
    }

    const double *from = points_at(ruler->points, *next - 1);
    Course course = course_between(from, points_at(ruler->points, *next), ruler->ellipsoid);
    double beyond = metres - ruler->metres[*next - 1];

    points_interpolate(ruler->points, *next - 1, beyond / course.metres, point);
    follow_course(from, (Course){beyond, course.azimuth}, ruler->ellipsoid, point);
    point_list_add(list, point);
}

SQL_FUNCTION(geography_line_interpolate_points)
{
    double fraction = get_fraction(fcinfo, 1);
    bool repeats = PG_NARGS() > 3 && PG_GETARG_BOOL(3) && fraction > 0;
    double count = repeats ? floor(1 / fraction) : 1;
    GeometryBuilder builder;
    Ruler ruler;
    int next = 0;

    if (!get_ruler(fcinfo, 2, &ruler))
        PG_RETURN_NULL();
    check_generated_points(count);

    PointList list = {.axes = ruler.points.axes};

    for (int i = 1; i <= count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        add_point_at(&ruler, i * fraction, &next, &list);
    }
    if (count == 1)
        PG_RETURN_GEOMETRY(path_like(GEOMETRY_POINT, point_list_points(&list), ruler.line));
    builder_init_like(&builder, ruler.line);
    builder_open(&builder, GEOMETRY_MULTIPOINT);
    for (int i = 0; i < list.count; i++)
        builder_add_path(&builder, GEOMETRY_POINT, points_slice(point_list_points(&list), i, 1));
    builder_close(&builder);
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}

SQL_FUNCTION(geography_line_substring)
{
    double from = get_fraction(fcinfo, 1);
    double to = get_fraction(fcinfo, 2);
    Ruler ruler;
    int next = 0;

    if (!get_ruler(fcinfo, PG_NARGS(), &ruler))
        PG_RETURN_NULL();
    if (from > to)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the start of a substring cannot be after its end");

    PointList list = {.axes = ruler.points.axes};

    add_point_at(&ruler, from, &next, &list);
    if (from == to || ruler.length == 0)
        PG_RETURN_GEOMETRY(path_like(GEOMETRY_POINT, point_list_points(&list), ruler.line));
    for (; next < ruler.points.count - 1 && ruler.metres[next] < to * ruler.length; next++)
        if (!point_list_ends_with(&list, points_at(ruler.points, next)))
            point_list_add(&list, points_at(ruler.points, next));
    add_point_at(&ruler, to, &next, &list);
    PG_RETURN_GEOMETRY(path_like(GEOMETRY_LINESTRING, point_list_points(&list), ruler.line));
}

/* Of places that are equally near, the first along the line counts. */
static Spot
first_nearest(Points line, Vector place)
{
    Vector from = vector_of(line.ordinates);
    Spot best = {from, 0, true};

    for (int i = 1; i < line.count; i++)
    {
        Vector to = vector_of(points_at(line, i));
        Spot spot = {.vertex = i - 1};

        CHECK_FOR_INTERRUPTS();
        if (!arc_foot(from, to, place, &spot.at) || chord_between(spot.at, to) <= TOUCHING_CHORD)
            spot = (Spot){to, i, true};
        if (chord_between(spot.at, place) < chord_between(best.at, place) - TOUCHING_CHORD / 10)
            best = spot;
        from = to;
    }
    return best;
}

SQL_FUNCTION(geography_line_locate_point)
{
    const Geometry *line, *point;
    Ruler ruler;
    double foot[2];

    get_geometry_pair(fcinfo, &line, &point);
    if (geometry_is_empty(point) || !get_ruler(fcinfo, 2, &ruler))
        PG_RETURN_NULL();
    if (geometry_type(point) != GEOMETRY_POINT)
        fail_geometry_type(fcinfo, "Point", point);

    Spot spot = first_nearest(ruler.points, vector_of(geometry_points(point).ordinates));
    double metres = ruler.metres[spot.vertex];

    vector_to_lon_lat(spot.at, foot);
    if (!spot.is_vertex)
        metres += metres_between(points_at(ruler.points, spot.vertex), foot, ruler.ellipsoid);
    PG_RETURN_FLOAT8(ruler.length > 0 ? fmin(metres / ruler.length, 1) : 0);
}
