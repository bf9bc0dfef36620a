/* smoothing.c: ST_ChaikinSmoothing, which cuts each corner a quarter of the way along its sides. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"

#define MAX_ITERATIONS 5

static void
cut_corners(const Rewrite *rewrite, Shape path, bool is_hole, PointList *result)
{
    Points points = shape_points(path);
    bool keeps_ends =
        path.type != GEOMETRY_RING || *(const bool *) rewrite->settings || points.count < 2;
    int last = points.count - 1;
    double cut[4];

    if (keeps_ends)
        point_list_add(result, points.ordinates);
    for (int i = keeps_ends; i < 2 * last - keeps_ends; i++)
    {
        points_interpolate(points, i / 2, i % 2 == 0 ? 0.25 : 0.75, cut);
        point_list_add(result, cut);
    }
    if (!keeps_ends)
        points_interpolate(points, 0, 0.25, cut);
    if (last > 0)
        point_list_add(result, keeps_ends ? points_at(points, last) : cut);
}

SQL_FUNCTION(chaikin_smoothing)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);
    int iterations = PG_GETARG_INT32(1);
    bool keeps_ring_starts = PG_GETARG_BOOL(2);

    if (shape_dimension(geometry_shape(geometry)) == 0)
        PG_RETURN_GEOMETRY(geometry);
    if (iterations < 1 || iterations > MAX_ITERATIONS)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the number of iterations must be between 1 and %d",
             MAX_ITERATIONS);
    check_generated_points(ldexp(geometry_points(geometry).count, iterations));
    for (int i = 0; i < iterations; i++)
        geometry = geometry_rewrite(geometry, &(Rewrite){cut_corners, &keeps_ring_starts, false});
    PG_RETURN_GEOMETRY(geometry);
}
