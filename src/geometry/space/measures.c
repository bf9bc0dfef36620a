/* measures.c: distances and lengths that take Z into account. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/space/span.h"

static bool
get_nearest(FunctionCallInfo fcinfo, Span *span)
{
    return span_nearest(PG_GETARG_ANY_GEOMETRY(0), PG_GETARG_ANY_GEOMETRY(1), span);
}

#define NEAREST(name, result)                                                                      \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        Span span;                                                                                 \
                                                                                                   \
        if (!get_nearest(fcinfo, &span))                                                           \
            PG_RETURN_NULL();                                                                      \
        return result;                                                                             \
    }

NEAREST(distance_3d, Float8GetDatum(span.distance))
NEAREST(closest_point_3d, PointerGetDatum(span_geometry(&span, GEOMETRY_POINT)))
NEAREST(shortest_line_3d, PointerGetDatum(span_geometry(&span, GEOMETRY_LINESTRING)))

/* With no third argument, whether they intersect. */
SQL_FUNCTION(within_distance_3d)
{
    double reach = PG_NARGS() > 2 ? get_reach(fcinfo, 2) : 0;
    Span span;

    PG_RETURN_BOOL(get_nearest(fcinfo, &span) && span.distance <= reach);
}

static double
length_in_space(Points points)
{
    double length = 0;

    for (int i = 1; i < points.count; i++)
        length += vector_distance(vector_at(points, i - 1), vector_at(points, i));
    return length;
}

static Datum
length_of_paths(const Geometry *geometry, GeometryType type)
{
    ShapeWalk walk;
    Shape path;
    double length = 0;

    for (walk_paths(&walk, geometry_shape(geometry_refuse_types(geometry, CURVED_TYPES)));
         walk_next(&walk, &path);)
        if (path.type == type)
            length += length_in_space(shape_points(path));
    PG_RETURN_FLOAT8(length);
}

SQL_FUNCTION(length_3d)
{
    return length_of_paths(PG_GETARG_ANY_GEOMETRY(0), GEOMETRY_LINESTRING);
}

SQL_FUNCTION(perimeter_3d)
{
    return length_of_paths(PG_GETARG_ANY_GEOMETRY(0), GEOMETRY_RING);
}

SQL_FUNCTION(line_interpolate_point_3d)
{
    const Geometry *line = get_geometry_of_type(fcinfo, 0, GEOMETRY_LINESTRING);
    Points points = geometry_points(line);
    double fraction = get_fraction(fcinfo, 1);
    double left = fraction * length_in_space(points);
    double point[4];

    if (points.count == 0)
        PG_RETURN_GEOMETRY(empty_like(GEOMETRY_POINT, line));
    for (int i = 0; i + 1 < points.count && fraction < 1; i++)
    {
        double length = length_in_space(points_slice(points, i, 2));

        if (left < length || fraction == 0)
        {
            points_interpolate(points, i, left > 0 ? left / length : 0, point);
            PG_RETURN_GEOMETRY(geometry_make_point(geometry_srid(line), points.axes, point));
        }
        left -= length;
    }
    PG_RETURN_GEOMETRY(path_like(GEOMETRY_POINT, points_slice(points, points.count - 1, 1), line));
}
