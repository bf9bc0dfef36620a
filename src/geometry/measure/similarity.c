/*
 * similarity.c: the discrete Hausdorff and Fréchet distances.
 *
 * GEOS has both, but cannot be cancelled in either, and its Fréchet distance keeps a table of all
 * pairs of points.
 */
#include "graticule.h"

#include "utils/memutils.h"

#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"
#include "geometry/operations.h"
#include "geometry/curves/linearize.h"

/* The vertices, in two dimensions, with each segment of each path split into so many pieces. */
static Points
sample_points(const Geometry *geometry, double pieces)
{
    PointList samples = {.axes = AXES_XY};
    ShapeWalk walk;
    Shape path;

    if (!geometry_is_regular(geometry))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "cannot compare a geometry with an unclosed ring, too few points or no finite place");
    check_generated_points(geometry_points(geometry).count * (pieces - 1));
    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &path);)
        for (int i = 0; i < path.count; i++)
        {
            point_list_add(&samples, points_at(shape_points(path), i));
            for (int piece = 1; i + 1 < path.count && piece < pieces; piece++)
            {
                double point[4];

                points_interpolate(shape_points(path), i, piece / pieces, point);
                point_list_add(&samples, point);
            }
        }
    return point_list_points(&samples);
}

static double
pieces_for_fraction(double fraction)
{
    if (!(fraction > 0 && fraction <= 1))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the fraction must be above 0 and at most 1");
    return rint(1 / fraction);
}

/* Distances are to a polygon's rings, even from inside it. */
static const Geometry *
linework(const Geometry *geometry)
{
    GeometryBuilder builder;
    ShapeWalk walk;
    Shape path;

    builder_init(&builder, SRID_UNKNOWN, AXES_XY);
    builder_open(&builder, GEOMETRY_COLLECTION);
    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &path);)
        builder_add_shape(&builder, path);
    builder_close(&builder);
    return builder_finish(&builder);
}

static double
greatest_distance(Points from, const Geometry *to)
{
    MemoryContext scratch =
        AllocSetContextCreate(CurrentMemoryContext, "Hausdorff distance", ALLOCSET_SMALL_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(scratch);
    double greatest = 0;

    for (int i = 0; i < from.count; i++)
    {
        Nearest nearest;

        CHECK_FOR_INTERRUPTS();
        geometry_nearest(geometry_make_point(SRID_UNKNOWN, AXES_XY, points_at(from, i)), to,
                         &nearest);
        greatest = Max(greatest, nearest.distance);
        MemoryContextReset(scratch);
    }
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(scratch);
    return greatest;
}

SQL_FUNCTION(hausdorff_distance)
{
    const Geometry *a;
    const Geometry *b;

    get_linearized_pair(fcinfo, &a, &b);
    if (geometry_is_empty(a) || geometry_is_empty(b))
        PG_RETURN_NULL();

    double pieces = PG_NARGS() > 2 ? pieces_for_fraction(PG_GETARG_FLOAT8(2)) : 1;

    PG_RETURN_FLOAT8(fmax(greatest_distance(sample_points(a, pieces), linework(b)),
                          greatest_distance(sample_points(b, pieces), linework(a))));
}

SQL_FUNCTION(frechet_distance)
{
    const Geometry *a;
    const Geometry *b;

    get_linearized_pair(fcinfo, &a, &b);
    if (geometry_is_empty(a) || geometry_is_empty(b))
        PG_RETURN_NULL();

    double pieces = PG_GETARG_FLOAT8(2) <= 0 ? 1 : pieces_for_fraction(PG_GETARG_FLOAT8(2));
    Points rows = sample_points(a, pieces);
    Points columns = sample_points(b, pieces);

    /* The shortest leash that brings the two walkers to the current row and each column. */
    double *leash = palloc(columns.count * sizeof(double));

    for (int row = 0; row < rows.count; row++)
    {
        double diagonal = row == 0 ? 0 : INFINITY;
        double left = INFINITY;

        CHECK_FOR_INTERRUPTS();
        for (int column = 0; column < columns.count; column++)
        {
            double above = row == 0 ? INFINITY : leash[column];
            double before = Min(diagonal, Min(above, left));
            double here = segment_length(points_at(rows, row), points_at(columns, column));

            left = leash[column] = Max(before, here);
            diagonal = above;
        }
    }
    PG_RETURN_FLOAT8(leash[columns.count - 1]);
}
