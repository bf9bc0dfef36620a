/* measures.c: lengths, bearings and nearest places. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/operations.h"
#include "geometry/curves/arc.h"

double
points_length(Points points)
{
    double length = 0;

    for (int i = 1; i < points.count; i++)
        length += segment_length(points_at(points, i - 1), points_at(points, i));
    return length;
}

static double
length_of_paths(const Geometry *geometry, int dimension)
{
    ShapeWalk elements, paths;
    Shape element, path;
    double length = 0;

    for (walk_elements(&elements, geometry_shape(geometry)); walk_next(&elements, &element);)
        for (walk_paths(&paths, element);
             shape_dimension(element) == dimension && walk_next(&paths, &path);)
            length += path.type == GEOMETRY_CIRCULARSTRING ? length_along_arcs(path)
                                                           : points_length(shape_points(path));
    return length;
}

SQL_FUNCTION(length)
{
    PG_RETURN_FLOAT8(length_of_paths(PG_GETARG_ANY_GEOMETRY(0), 1));
}

SQL_FUNCTION(perimeter)
{
    PG_RETURN_FLOAT8(length_of_paths(PG_GETARG_ANY_GEOMETRY(0), 2));
}

SQL_FUNCTION(azimuth)
{
    const Geometry *from = get_geometry_of_type(fcinfo, 0, GEOMETRY_POINT);
    const Geometry *to = get_geometry_of_type(fcinfo, 1, GEOMETRY_POINT);

    srid_require_same(geometry_srid(from), geometry_srid(to));
    if (geometry_is_empty(from) || geometry_is_empty(to))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "an empty point has no azimuth");

    double dx = geometry_points(to).ordinates[0] - geometry_points(from).ordinates[0];
    double dy = geometry_points(to).ordinates[1] - geometry_points(from).ordinates[1];

    if (dx == 0 && dy == 0)
        PG_RETURN_NULL();
    PG_RETURN_FLOAT8(fmod(2 * M_PI + M_PI / 2 - atan2(dy, dx), 2 * M_PI));
}

/* The first so many of the two places where the arguments are nearest. */
static Datum
nearest_places(FunctionCallInfo fcinfo, GeometryType type, int count)
{
    const Geometry *a = PG_GETARG_ANY_GEOMETRY(0);
    Nearest nearest;

    if (!geometry_nearest(a, PG_GETARG_ANY_GEOMETRY(1), &nearest))
        PG_RETURN_NULL();

    const double places[] = {nearest.on_a[0], nearest.on_a[1], nearest.on_b[0], nearest.on_b[1]};

    PG_RETURN_GEOMETRY(path_like(type, (Points){places, count, AXES_XY}, a));
}

SQL_FUNCTION(closest_point)
{
    return nearest_places(fcinfo, GEOMETRY_POINT, 1);
}

SQL_FUNCTION(shortest_line)
{
    return nearest_places(fcinfo, GEOMETRY_LINESTRING, 2);
}
