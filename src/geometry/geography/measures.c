/* measures.c: the area, length and centroid of a geography, and courses between points. */
#include "graticule.h"

#include "geometry/functions/arguments.h"
#include "geometry/geography/geography.h"

/* A triangle with shorter sides is as good as flat, and the formula for a sphere would cancel. */
#define FLAT_TRIANGLE_CHORD 1e-4

SQL_FUNCTION(geography_area)
{
    const Geometry *geography = PG_GETARG_GEOMETRY(0);
    Ellipsoid ellipsoid = get_ellipsoid(fcinfo, 1, geometry_srid(geography));
    double area = 0;
    ShapeWalk walk;
    Shape polygon;

    for (walk_elements(&walk, geometry_shape(geography)); walk_next(&walk, &polygon);)
        for (int i = 0; polygon.type == GEOMETRY_POLYGON && i < polygon.count; i++)
            area += (i == 0 ? 1 : -1) *
                    ring_square_metres(shape_points(shape_part(polygon, i)), ellipsoid);
    PG_RETURN_FLOAT8(area);
}

/* Heights count, as they do in PostGIS. */
static Datum
length_of_paths(FunctionCallInfo fcinfo, GeometryType type)
{
    const Geometry *geography = PG_GETARG_GEOMETRY(0);
    Ellipsoid ellipsoid = get_ellipsoid(fcinfo, 1, geometry_srid(geography));
    double length = 0;
    ShapeWalk walk;
    Shape path;

    for (walk_paths(&walk, geometry_shape(geography)); walk_next(&walk, &path);)
        for (int i = 1; path.type == type && i < path.count; i++)
        {
            Points points = shape_points(path);
            double level =
                metres_between(points_at(points, i - 1), points_at(points, i), ellipsoid);
            double rise = points_z(points, i) - points_z(points, i - 1);

            CHECK_FOR_INTERRUPTS();
            length += rise == 0 ? level : hypot(level, rise);
        }
    PG_RETURN_FLOAT8(length);
}

SQL_FUNCTION(geography_length)
{
    return length_of_paths(fcinfo, GEOMETRY_LINESTRING);
}

SQL_FUNCTION(geography_perimeter)
{
    return length_of_paths(fcinfo, GEOMETRY_RING);
}

/* A moment is the sum of a shape's places, as vectors. It points to the centroid. */
static Vector
triangle_moment(Vector a, Vector b, Vector c)
{
    Vector corners[] = {a, b, c, a};
    Vector moment = {0};

    if (chord_between(a, b) + chord_between(a, c) < FLAT_TRIANGLE_CHORD)
    {
        Vector middle = vector_unit(vector_add(a, vector_add(b, c)));
        Vector across = vector_cross(vector_subtract(b, a), vector_subtract(c, a));

        return vector_scale(middle, vector_dot(across, middle) / 2);
    }
    for (int i = 0; i < 3; i++)
        moment = vector_add_scaled(moment, arc_normal(corners[i], corners[i + 1]),
                                   angle_between(corners[i], corners[i + 1]) / 2);
    return moment;
}

static Vector
ring_moment(Points ring)
{
    Vector apex = vector_of(ring.ordinates);
    Vector previous = apex;
    Vector moment = {0};

    for (int i = 1; i < ring.count; i++)
    {
        Vector next = vector_of(points_at(ring, i));

        CHECK_FOR_INTERRUPTS();
        moment = vector_add(moment, triangle_moment(apex, previous, next));
        previous = next;
    }
    return vector_scale(moment, sphere_ring_is_anticlockwise(ring) ? 1 : -1);
}

static Vector
line_moment(Points line, Ellipsoid ellipsoid)
{
    Vector moment = {0};

    for (int i = 1; i < line.count; i++)
    {
        const double *from = points_at(line, i - 1);
        const double *to = points_at(line, i);
        Vector start = vector_of(from);
        Vector end = vector_of(to);
        double chord = chord_between(start, end);

        CHECK_FOR_INTERRUPTS();
        if (chord > 0)
            moment = vector_add_scaled(moment, vector_unit(vector_add(start, end)),
                                       metres_between(from, to, ellipsoid) / ellipsoid.major_axis *
                                           chord / angle_between(start, end));
    }
    return moment;
}

static Vector
moment_in_dimension(const Geometry *geography, int dimension, Ellipsoid ellipsoid)
{
    Vector moment = {0};
    ShapeWalk walk;
    Shape shape;

    if (dimension == 2)
    {
        for (walk_elements(&walk, geometry_shape(geography)); walk_next(&walk, &shape);)
            for (int i = 0; shape.type == GEOMETRY_POLYGON && i < shape.count; i++)
                if (shape_part(shape, i).count > 0)
                    moment = vector_add_scaled(
                        moment, ring_moment(shape_points(shape_part(shape, i))), i == 0 ? 1 : -1);
        return moment;
    }
    for (walk_paths(&walk, geometry_shape(geography)); walk_next(&walk, &shape);)
        moment = vector_add(moment, dimension == 1 ? line_moment(shape_points(shape), ellipsoid)
                                                   : vector_of(shape_points(shape).ordinates));
    return moment;
}

/* As in the plane, the highest dimension that has any extent decides. */
SQL_FUNCTION(geography_centroid)
{
    const Geometry *geography = PG_GETARG_GEOMETRY(0);
    int32 srid = geometry_srid(geography);
    Ellipsoid ellipsoid = get_ellipsoid(fcinfo, 1, srid);
    Box box = geometry_box(geography);
    double lon_lat[] = {box.xmin, box.ymin};

    if (geometry_is_empty(geography))
        PG_RETURN_GEOMETRY(geometry_make_empty(GEOMETRY_POINT, srid, AXES_XY));

    double size = (box.xmax - box.xmin + box.ymax - box.ymin) * RADIANS_PER_DEGREE;

    for (int dimension = 2; dimension >= 0 && size > 0; dimension--)
    {
        Vector moment = moment_in_dimension(geography, dimension, ellipsoid);

        vector_to_lon_lat(moment, lon_lat);
        if (vector_length(moment) > (dimension == 2 ? size * TOUCHING_CHORD : 0))
            break;
    }
    PG_RETURN_GEOMETRY(geometry_make_point(srid, AXES_XY, lon_lat));
}

/* Between the first two arguments, which are points. False if either is empty. */
static bool
get_course(FunctionCallInfo fcinfo, Course *course)
{
    const Geometry *from = get_geometry_of_type(fcinfo, 0, GEOMETRY_POINT);
    const Geometry *to = get_geometry_of_type(fcinfo, 1, GEOMETRY_POINT);

    srid_require_same(geometry_srid(from), geometry_srid(to));
    if (geometry_is_empty(from) || geometry_is_empty(to))
        return false;
    *course = course_between(geometry_points(from).ordinates, geometry_points(to).ordinates,
                             ellipsoid_of_srid(geometry_srid(from)));
    return true;
}

SQL_FUNCTION(geography_azimuth)
{
    Course course;

    if (!get_course(fcinfo, &course) || course.metres == 0)
        PG_RETURN_NULL();
    PG_RETURN_FLOAT8((course.azimuth + (course.azimuth < 0 ? 360 : 0)) * RADIANS_PER_DEGREE);
}

/* Z and M stay as they are. */
static Datum
project(FunctionCallInfo fcinfo, const Geometry *start, Course course)
{
    Geometry *end = geometry_copy(start);

    if (geometry_is_empty(start))
        PG_RETURN_NULL();
    if (course.metres != 0)
        follow_course(geometry_points(start).ordinates, course,
                      ellipsoid_of_srid(geometry_srid(start)), geometry_ordinates(end));
    PG_RETURN_GEOMETRY(end);
}

SQL_FUNCTION(geography_project)
{
    Course course = {get_finite(fcinfo, 1, "distance"),
                     fmod(get_finite(fcinfo, 2, "azimuth"), 2 * M_PI) / RADIANS_PER_DEGREE};

    return project(fcinfo, get_geometry_of_type(fcinfo, 0, GEOMETRY_POINT), course);
}

SQL_FUNCTION(geography_project_towards)
{
    double metres = get_finite(fcinfo, 2, "distance");
    Course course;

    if (!get_course(fcinfo, &course))
        PG_RETURN_NULL();
    if (course.metres == 0 && metres != 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "there is no direction from a point to itself");
    return project(fcinfo, PG_GETARG_GEOMETRY(1), (Course){metres, course.azimuth});
}
