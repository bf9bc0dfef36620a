/* median.c: ST_GeometricMedian, by Weiszfeld's iteration as Vardi and Zhang mended it. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/space/vector.h"

/* The default tolerance, as a share of the size of the box. */
#define RELATIVE_TOLERANCE 1e-10

static double
weight_of(Points points, int index)
{
    return axes_have_m(points.axes) ? points_m(points, index) : 1;
}

/* False if all weights are zero. */
static bool
weighted_mean(Points points, Vector *mean)
{
    double total = 0;

    *mean = (Vector){0};
    for (int i = 0; i < points.count; i++)
    {
        if (!(weight_of(points, i) >= 0))
            fail(ERRCODE_INVALID_PARAMETER_VALUE,
                 "M is a point's weight, and cannot be less than zero");
        total += weight_of(points, i);
        if (total > 0)
            *mean = vector_between(*mean, vector_at(points, i), weight_of(points, i) / total);
    }
    return total > 0;
}

/* A point that the guess has reached holds it back by its weight. */
static Vector
improve(Points points, Vector guess)
{
    Vector pull = {0};
    double inverse_distances = 0;
    double held = 0;

    CHECK_FOR_INTERRUPTS();
    for (int i = 0; i < points.count; i++)
    {
        Vector towards = vector_subtract(vector_at(points, i), guess);
        double distance = vector_length(towards);

        if (distance == 0)
            held += weight_of(points, i);
        else
        {
            pull = vector_add(pull, vector_scale(towards, weight_of(points, i) / distance));
            inverse_distances += weight_of(points, i) / distance;
        }
    }
    if (!(vector_length(pull) > held))
        return guess;
    return vector_add(guess,
                      vector_scale(pull, (1 - held / vector_length(pull)) / inverse_distances));
}

SQL_FUNCTION(geometric_median)
{
    if (PG_ARGISNULL(0))
        PG_RETURN_NULL();

    const Geometry *geometry = check_magnitude(check_finite(PG_GETARG_GEOMETRY(0)));
    Points points = geometry_points(geometry);
    Box box = geometry_box(geometry);
    double tolerance = PG_ARGISNULL(1)
                           ? RELATIVE_TOLERANCE * Max(box.xmax - box.xmin, box.ymax - box.ymin)
                           : PG_GETARG_FLOAT8(1);
    int iterations = PG_ARGISNULL(2) ? -1 : PG_GETARG_INT32(2);
    bool has_converged = false;
    Vector median;

    if (geometry_type(geometry) == GEOMETRY_POINT)
        PG_RETURN_GEOMETRY(geometry);
    if (geometry_type(geometry) != GEOMETRY_MULTIPOINT)
        fail_geometry_type(fcinfo, "Point or MultiPoint", geometry);
    if (!weighted_mean(points, &median))
        PG_RETURN_GEOMETRY(geometry_make_empty(GEOMETRY_POINT, geometry_srid(geometry), AXES_XY));
    if (!(tolerance >= 0) || iterations < 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "the tolerance and the number of iterations cannot be less than zero");
    for (int i = 0; i < iterations && !has_converged; i++)
    {
        Vector better = improve(points, median);

        /* Rounding may keep a guess moving by its last digit for ever. */
        has_converged =
            !(vector_distance(better, median) > Max(tolerance, 1e-15 * vector_length(median)));
        median = better;
    }
    if (!has_converged && !PG_ARGISNULL(3) && PG_GETARG_BOOL(3))
        fail(ERRCODE_DATA_EXCEPTION,
             "the median has not converged to within %g after %d iterations", tolerance,
             iterations);
    PG_RETURN_GEOMETRY(geometry_make_point(geometry_srid(geometry), points.axes & AXES_XYZ,
                                           (double[]){median.x, median.y, median.z}));
}
