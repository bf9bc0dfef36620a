/* simplify.c: Douglas-Peucker simplification, which keeps Z and M and so does without GEOS. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"

typedef struct Simplification
{
    double tolerance;
    bool keep_collapsed;
} Simplification;

double
squared_distance_to_segment(const double *point, const double *from, const double *to)
{
    double dx = to[0] - from[0];
    double dy = to[1] - from[1];
    double px = point[0] - from[0];
    double py = point[1] - from[1];
    double along = px * dx + py * dy;
    double squared_length = dx * dx + dy * dy;

    if (along <= 0)
        return px * px + py * py;
    if (along >= squared_length)
        return (point[0] - to[0]) * (point[0] - to[0]) + (point[1] - to[1]) * (point[1] - to[1]);

    double across = px * dy - py * dx;

    return across * across / squared_length;
}

/* The point between two others that strays most, or -1 if none strays beyond the threshold. */
static int
farthest_between(Points points, int first, int last, double squared_threshold)
{
    int farthest = -1;

    CHECK_FOR_INTERRUPTS();
    for (int i = first + 1; i < last; i++)
    {
        double distance = squared_distance_to_segment(
            points_at(points, i), points_at(points, first), points_at(points, last));

        if (distance > squared_threshold)
        {
            squared_threshold = distance;
            farthest = i;
        }
    }
    return farthest;
}

static void
douglas_peucker(Points points, double tolerance, int least_count, PointList *result)
{
    int *pending = palloc(points.count * sizeof(int)); /* kept points ahead, the nearest on top */
    int pending_count = 0;
    int current = 0;

    point_list_add(result, points_at(points, 0));
    if (points.count > 1)
        pending[pending_count++] = points.count - 1;
    while (pending_count > 0)
    {
        bool needs_more = result->count + pending_count < least_count;
        int split = farthest_between(points, current, pending[pending_count - 1],
                                     needs_more ? -1 : tolerance * tolerance);

        if (split >= 0)
            pending[pending_count++] = split;
        else
        {
            current = pending[--pending_count];
            point_list_add(result, points_at(points, current));
        }
    }
    pfree(pending);
}

/* What a tolerance of zero asks for, in one pass. */
static void
drop_collinear(Points points, PointList *result)
{
    const double *kept = points_at(points, 0);

    point_list_add(result, kept);
    for (int i = 1; i < points.count; i++)
        if (i == points.count - 1 ||
            squared_distance_to_segment(points_at(points, i), kept, points_at(points, i + 1)) != 0)
        {
            kept = points_at(points, i);
            point_list_add(result, kept);
        }
}

static void
simplify_path(const Rewrite *rewrite, Shape path, bool is_hole, PointList *result)
{
    const Simplification *settings = rewrite->settings;
    bool must_stay = settings->keep_collapsed && !is_hole;
    int least_count = must_stay && path.type == GEOMETRY_RING ? 4 : 2;

    if (settings->tolerance == 0 && least_count == 2)
        drop_collinear(shape_points(path), result);
    else
        douglas_peucker(shape_points(path), settings->tolerance, least_count, result);

    bool is_collapsed_line = path.type == GEOMETRY_LINESTRING && result->count <= 2 &&
                             points_are_closed(point_list_points(result));

    if ((is_collapsed_line && !must_stay) || (path.type == GEOMETRY_RING && result->count < 4))
        result->count = 0;
}

const Geometry *
geometry_simplify(const Geometry *geometry, double tolerance, bool keep_collapsed)
{
    Simplification settings = {tolerance, keep_collapsed};

    if (geometry_points(geometry).count <= 2 || geometry_type(geometry) == GEOMETRY_MULTIPOINT)
        return geometry;

    Geometry *result = geometry_rewrite(geometry, &(Rewrite){simplify_path, &settings, true});

    return geometry_is_empty(result) ? NULL : result;
}

SQL_FUNCTION(simplify)
{
    return geometry_or_null(fcinfo, geometry_simplify(PG_GETARG_GEOMETRY(0), PG_GETARG_FLOAT8(1),
                                                      PG_NARGS() > 2 && PG_GETARG_BOOL(2)));
}
