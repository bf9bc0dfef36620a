/* farthest.c: the greatest distance between two geometries, in the plane or in space. */
#include "graticule.h"

#include "geometry/curves/linearize.h"
#include "geometry/functions/library.h"
#include "geometry/operations.h"
#include "geometry/space/span.h"

/* Vertices are compared in runs of this many, and a pair of runs by their boxes first. */
#define RUN_POINTS 64

typedef struct Run
{
    Points points;
    Vector low, high;
} Run;

typedef struct FarthestSearch
{
    bool in_space;
    double greatest_squared;
    Vector on_a, on_b;
} FarthestSearch;

typedef struct SortedPoint
{
    uint64 key;
    const double *ordinates;
} SortedPoint;

static int
compare_keys(const void *a, const void *b, void *unused)
{
    uint64 first = ((const SortedPoint *) a)->key;
    uint64 second = ((const SortedPoint *) b)->key;

    return (first > second) - (first < second);
}

/* A copy along a Hilbert curve, so that runs have small boxes whatever order the points came in. */
static Points
gather_neighbours(Points points)
{
    size_t width = axes_count(points.axes);
    SortedPoint *sorted = palloc(points.count * sizeof(SortedPoint));
    double *copy = palloc(points.count * width * sizeof(double));

    for (int i = 0; i < points.count; i++)
        sorted[i] = (SortedPoint){box_hilbert_key(box_to_float(box_of_point(points_at(points, i)))),
                                  points_at(points, i)};
    qsort_interruptible(sorted, points.count, sizeof(SortedPoint), compare_keys, NULL);
    for (int i = 0; i < points.count; i++)
        memcpy(copy + i * width, sorted[i].ordinates, width * sizeof(double));
    pfree(sorted);
    return (Points){copy, points.count, points.axes};
}

static Run *
cut_into_runs(Points points, int *count)
{
    if (points.count > RUN_POINTS * RUN_POINTS)
        points = gather_neighbours(points);
    *count = (points.count + RUN_POINTS - 1) / RUN_POINTS;

    Run *runs = palloc(*count * sizeof(Run));

    for (int i = 0; i < *count; i++)
    {
        Points run =
            points_slice(points, i * RUN_POINTS, Min(RUN_POINTS, points.count - i * RUN_POINTS));
        Box box = box_of_points(run);
        OrdinateRange z = axes_have_z(run.axes) ? points_range(run, 2) : (OrdinateRange){0, 0};

        runs[i] = (Run){run, {box.xmin, box.ymin, z.least}, {box.xmax, box.ymax, z.greatest}};
    }
    return runs;
}

static inline double
squared_size(const FarthestSearch *search, Vector step)
{
    return step.x * step.x + step.y * step.y + (search->in_space ? step.z * step.z : 0);
}

static double
squared_bound(const FarthestSearch *search, const Run *a, const Run *b)
{
    Vector up = vector_subtract(a->high, b->low);
    Vector down = vector_subtract(b->high, a->low);

    return squared_size(search, (Vector){Max(up.x, down.x), Max(up.y, down.y), Max(up.z, down.z)});
}

static void
compare_runs(FarthestSearch *search, const Run *a, const Run *b)
{
    CHECK_FOR_INTERRUPTS();
    for (int i = 0; i < a->points.count; i++)
        for (int j = 0; j < b->points.count; j++)
        {
            double squared = squared_size(
                search, vector_subtract(vector_at(a->points, i), vector_at(b->points, j)));

            if (squared > search->greatest_squared)
                *search = (FarthestSearch){search->in_space, squared, vector_at(a->points, i),
                                           vector_at(b->points, j)};
        }
}

/* The first pass tries only the most promising partner of each run, to have a distance to beat. */
static void
search_runs(FarthestSearch *search, Points a, Points b)
{
    int a_count, b_count;
    const Run *of_a = cut_into_runs(a, &a_count);
    const Run *of_b = cut_into_runs(b, &b_count);

    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < a_count; i++)
        {
            double best_bound = search->greatest_squared;
            const Run *best = NULL;

            CHECK_FOR_INTERRUPTS();
            for (int j = 0; j < b_count; j++)
            {
                double bound = squared_bound(search, &of_a[i], &of_b[j]);

                if (pass == 1 && bound > search->greatest_squared)
                    compare_runs(search, &of_a[i], &of_b[j]);
                else if (pass == 0 && bound > best_bound)
                {
                    best_bound = bound;
                    best = &of_b[j];
                }
            }
            if (best != NULL)
                compare_runs(search, &of_a[i], best);
        }
}

/* In space, a geometry without Z is level with the other. False if either is empty. */
static bool
find_farthest(FunctionCallInfo fcinfo, bool in_space, Span *span)
{
    const Geometry *a = geometry_simplest_types(PG_GETARG_ANY_GEOMETRY(0));
    const Geometry *b = geometry_simplest_types(PG_GETARG_ANY_GEOMETRY(1));
    bool a_has_z = in_space && axes_have_z(geometry_axes(a));
    bool b_has_z = in_space && axes_have_z(geometry_axes(b));
    FarthestSearch search = {a_has_z && b_has_z, -1};

    srid_require_same(geometry_srid(a), geometry_srid(b));
    search_runs(&search, geometry_points(a), geometry_points(b));
    *span = (Span){sqrt(search.greatest_squared), search.on_a, search.on_b, geometry_srid(a),
                   a_has_z || b_has_z};
    if (!a_has_z)
        span->on_a.z = span->on_b.z;
    if (!b_has_z)
        span->on_b.z = span->on_a.z;
    return search.greatest_squared >= 0;
}

#define FARTHEST(name, in_space, result)                                                           \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        Span span;                                                                                 \
                                                                                                   \
        if (!find_farthest(fcinfo, in_space, &span))                                               \
            PG_RETURN_NULL();                                                                      \
        return result;                                                                             \
    }

FARTHEST(max_distance, false, Float8GetDatum(span.distance))
FARTHEST(longest_line, false, PointerGetDatum(span_geometry(&span, GEOMETRY_LINESTRING)))
FARTHEST(max_distance_3d, true, Float8GetDatum(span.distance))
FARTHEST(longest_line_3d, true, PointerGetDatum(span_geometry(&span, GEOMETRY_LINESTRING)))

SQL_FUNCTION(fully_within_3d)
{
    double reach = get_reach(fcinfo, 2);
    Span span;

    PG_RETURN_BOOL(find_farthest(fcinfo, true, &span) && span.distance <= reach);
}

/* Whether all of the second is within reach of the first. Only lines and areas need a buffer. */
SQL_FUNCTION(fully_within)
{
    double reach = get_reach(fcinfo, 2);
    const Geometry *a;
    const Geometry *b;
    Span span;

    get_linearized_pair(fcinfo, &a, &b);
    if (geometry_is_empty(a) || geometry_is_empty(b) || isnan(reach))
        PG_RETURN_BOOL(false);
    if (find_farthest(fcinfo, false, &span) && span.distance <= reach)
        PG_RETURN_BOOL(true);
    if (geometry_points(a).count == 1)
        PG_RETURN_BOOL(false);

    Points vertices = geometry_points(b);

    for (int i = 0; i < vertices.count; i++)
    {
        Geometry *vertex = geometry_make_point(geometry_srid(b), AXES_XY, points_at(vertices, i));
        bool is_near = geometry_within_distance(a, vertex, reach);

        pfree(vertex);
        if (!is_near)
            PG_RETURN_BOOL(false);
    }
    if (shape_dimension(geometry_shape(b)) == 0)
        PG_RETURN_BOOL(true);
    PG_RETURN_BOOL(geometry_relates(RELATE_COVERS,
                                    reach > 0 ? geometry_buffer(a, reach, "quad_segs=100") : a, b));
}
