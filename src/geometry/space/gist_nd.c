/*
 * gist_nd.c: the operators on boxes of up to four dimensions, and their GiST operator class.
 *
 * As in the plane, operators compare the single-precision boxes that the index holds. An axis
 * counts only if both sides have it.
 */
#include "graticule.h"

#include <float.h>

#include "access/gist.h"
#include "access/stratnum.h"
#include "utils/float.h"

#include "geometry/functions/library.h"
#include "geometry/space/bounds.h"
#include "geometry/space/span.h"

#define DISTANCE_STRATEGY 13

/* The boxes of x and y, and of z and m. */
typedef struct Key
{
    FloatBox planes[2];
} Key;

static const Bounds no_bounds = {{INFINITY, INFINITY, INFINITY, INFINITY},
                                 {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};

static Key
key_of_bounds(const Bounds *bounds)
{
    return (Key){
        {box_to_float((Box){bounds->low[0], bounds->low[1], bounds->high[0], bounds->high[1]}),
         box_to_float((Box){bounds->low[2], bounds->low[3], bounds->high[2], bounds->high[3]})}};
}

static Bounds
bounds_of_key(Key key)
{
    return (Bounds){
        {key.planes[0].xmin, key.planes[0].ymin, key.planes[1].xmin, key.planes[1].ymin},
        {key.planes[0].xmax, key.planes[0].ymax, key.planes[1].xmax, key.planes[1].ymax}};
}

static Bounds
rounded_bounds(Datum geometry)
{
    Bounds bounds = geometry_datum_bounds(geometry);

    return bounds_are_empty(&bounds) ? no_bounds : bounds_of_key(key_of_bounds(&bounds));
}

static Bounds
entry_bounds(const GISTENTRY *entry)
{
    return bounds_of_key(*(const Key *) DatumGetPointer(entry->key));
}

static Datum
key_datum(const Bounds *bounds)
{
    Key *key = palloc(sizeof(Key));

    *key = key_of_bounds(bounds);
    return PointerGetDatum(key);
}

static void
extend(Bounds *bounds, Bounds more)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++)
    {
        bounds->low[axis] = Min(bounds->low[axis], more.low[axis]);
        bounds->high[axis] = Max(bounds->high[axis], more.high[axis]);
    }
}

static bool
satisfy(StrategyNumber strategy, Bounds a, Bounds b)
{
    bool holds = !bounds_are_empty(&a) && !bounds_are_empty(&b);

    for (int i = 0; i < AXIS_COUNT && holds; i++)
    {
        bool covers = a.low[i] <= b.low[i] && b.high[i] <= a.high[i];
        bool is_covered = b.low[i] <= a.low[i] && a.high[i] <= b.high[i];

        if (!bounds_have_axis(&a, i) || !bounds_have_axis(&b, i))
            continue;
        if (strategy == RTOverlapStrategyNumber)
            holds = a.low[i] <= b.high[i] && b.low[i] <= a.high[i];
        else
            holds = (covers || strategy == RTContainedByStrategyNumber) &&
                    (is_covered || strategy == RTContainsStrategyNumber);
    }
    return holds;
}

#define ND_OPERATOR(name, strategy)                                                                \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        PG_RETURN_BOOL(satisfy(strategy, rounded_bounds(PG_GETARG_DATUM(0)),                       \
                               rounded_bounds(PG_GETARG_DATUM(1))));                               \
    }

ND_OPERATOR(geometry_overlaps_nd, RTOverlapStrategyNumber)
ND_OPERATOR(geometry_contains_nd, RTContainsStrategyNumber)
ND_OPERATOR(geometry_within_nd, RTContainedByStrategyNumber)
ND_OPERATOR(geometry_same_nd, RTSameStrategyNumber)

/* M adds its difference at the nearest places of points and lines, and otherwise between ranges. */
SQL_FUNCTION(geometry_distance_nd)
{
    const Geometry *a = PG_GETARG_ANY_GEOMETRY(0);
    const Geometry *b = PG_GETARG_ANY_GEOMETRY(1);
    Bounds of_a = geometry_datum_bounds(PointerGetDatum(a));
    Bounds of_b = geometry_datum_bounds(PointerGetDatum(b));
    double gap = bounds_gap(&of_a, &of_b, AXIS_M);
    double least = 0;
    Span span;

    if (!span_nearest(a, b, &span))
        PG_RETURN_NULL();
    if (axes_have_m(geometry_axes(a) & geometry_axes(b)) && type_has_points(geometry_type(a)) &&
        type_has_points(geometry_type(b)))
        gap = measure_nearest(geometry_points(a), (double[]){span.on_a.x, span.on_a.y}) -
              measure_nearest(geometry_points(b), (double[]){span.on_b.x, span.on_b.y});

    /* Rounding must not take it below the distance of the boxes, by which an index orders. */
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        least = hypot(least, bounds_gap(&of_a, &of_b, axis));
    PG_RETURN_FLOAT8(fmax(hypot(span.distance, gap), least));
}

/* The box that an index of four dimensions searches for what lies within a distance in space. */
SQL_FUNCTION(geometry_reach_3d)
{
    Bounds bounds = geometry_datum_bounds(PG_GETARG_DATUM(0));
    double margin = PG_GETARG_FLOAT8(1) * (1 + 1e-9);
    double corners[6];
    GeometryBuilder builder;

    for (int axis = 0; axis < 3; axis++)
    {
        bool is_endless = margin < 0 || isinf(margin);
        double slack = margin + 1e-14 * fmax(fabs(bounds.low[axis]), fabs(bounds.high[axis]));

        corners[axis] = is_endless ? -INFINITY : fmax(bounds.low[axis] - slack, -INFINITY);
        corners[axis + 3] = is_endless ? INFINITY : fmin(bounds.high[axis] + slack, INFINITY);
    }
    builder_init(&builder, SRID_UNKNOWN, AXES_XYZ);
    builder_add_path(&builder, GEOMETRY_LINESTRING,
                     (Points){corners, bounds_are_empty(&bounds) ? 0 : 2, AXES_XYZ});
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}

SQL_FUNCTION(geometry_nd_key_out)
{
    Bounds b = bounds_of_key(*(const Key *) PG_GETARG_POINTER(0));

    PG_RETURN_CSTRING(psprintf("BOX(%.9g %.9g %.9g %.9g,%.9g %.9g %.9g %.9g)", b.low[0], b.low[1],
                               b.low[2], b.low[3], b.high[0], b.high[1], b.high[2], b.high[3]));
}

SQL_FUNCTION(geometry_gist_nd_compress)
{
    GISTENTRY *entry = (GISTENTRY *) PG_GETARG_POINTER(0);

    if (!entry->leafkey)
        PG_RETURN_POINTER(entry);

    GISTENTRY *result = palloc(sizeof(GISTENTRY));
    Bounds bounds = rounded_bounds(entry->key);

    gistentryinit(*result, key_datum(&bounds), entry->rel, entry->page, entry->offset, false);
    PG_RETURN_POINTER(result);
}

/* The range of Z and M takes a pass over the points, so it is kept while the query is the same. */
static Bounds
query_bounds(FunctionCallInfo fcinfo)
{
    const struct varlena *query = (const struct varlena *) PG_GETARG_POINTER(1);
    size_t size = VARSIZE_ANY(query);
    struct
    {
        Bounds bounds;
        size_t size;
        char bytes[FLEXIBLE_ARRAY_MEMBER];
    } *memo = fcinfo->flinfo->fn_extra;

    if (VARATT_IS_EXTERNAL(query) && !VARATT_IS_EXTERNAL_ONDISK(query))
        return rounded_bounds(PointerGetDatum(query));
    if (memo != NULL && memo->size == size && memcmp(memo->bytes, query, size) == 0)
        return memo->bounds;

    Bounds bounds = rounded_bounds(PointerGetDatum(query));

    fcinfo->flinfo->fn_extra = NULL;
    if (memo != NULL)
        pfree(memo);
    memo = fcinfo->flinfo->fn_extra =
        MemoryContextAllocHuge(fcinfo->flinfo->fn_mcxt, sizeof *memo + size);
    memo->size = size;
    memcpy(memo->bytes, query, size);
    return memo->bounds = bounds;
}

SQL_FUNCTION(geometry_gist_nd_consistent)
{
    const GISTENTRY *entry = (const GISTENTRY *) PG_GETARG_POINTER(0);
    StrategyNumber strategy = PG_GETARG_UINT16(2);

    if (!GIST_LEAF(entry))
        strategy = strategy == RTContainsStrategyNumber || strategy == RTSameStrategyNumber
                       ? RTContainsStrategyNumber
                       : RTOverlapStrategyNumber;
    *(bool *) PG_GETARG_POINTER(4) = false;
    PG_RETURN_BOOL(satisfy(strategy, entry_bounds(entry), query_bounds(fcinfo)));
}

/* For trajectories M is a time, which adds no distance but must be shared. */
SQL_FUNCTION(geometry_gist_nd_distance)
{
    Bounds bounds = entry_bounds((const GISTENTRY *) PG_GETARG_POINTER(0));
    Bounds query = query_bounds(fcinfo);
    double distance = 0;

    *(bool *) PG_GETARG_POINTER(4) = true;
    if (bounds_are_empty(&bounds) || bounds_are_empty(&query))
        PG_RETURN_FLOAT8(INFINITY);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
    {
        double gap = bounds_gap(&bounds, &query, axis);

        distance = hypot(
            distance,
            axis == AXIS_M && PG_GETARG_UINT16(2) != DISTANCE_STRATEGY && gap > 0 ? INFINITY : gap);
    }
    PG_RETURN_FLOAT8(distance * (1 - 1e-9));
}

SQL_FUNCTION(geometry_gist_nd_union)
{
    const GistEntryVector *entries = (const GistEntryVector *) PG_GETARG_POINTER(0);
    Bounds bounds = no_bounds;

    for (int i = 0; i < entries->n; i++)
        extend(&bounds, entry_bounds(&entries->vector[i]));
    *(int *) PG_GETARG_POINTER(1) = sizeof(Key);
    return key_datum(&bounds);
}

SQL_FUNCTION(geometry_gist_nd_same)
{
    bool *same = (bool *) PG_GETARG_POINTER(2);

    *same = memcmp(PG_GETARG_POINTER(0), PG_GETARG_POINTER(1), sizeof(Key)) == 0;
    PG_RETURN_POINTER(same);
}

static double
side_of(const Bounds *bounds, int axis)
{
    return fmin(fmax(bounds->high[axis] - bounds->low[axis], 0), FLT_MAX / 8);
}

/* The growth of the sides, which unlike that of the volume tells flat boxes apart. */
SQL_FUNCTION(geometry_gist_nd_penalty)
{
    Bounds bounds = entry_bounds((const GISTENTRY *) PG_GETARG_POINTER(0));
    Bounds added = entry_bounds((const GISTENTRY *) PG_GETARG_POINTER(1));
    Bounds grown = bounds;
    float *penalty = (float *) PG_GETARG_POINTER(2);
    double growth = 0;

    extend(&grown, added);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        growth += side_of(&grown, axis) - side_of(&bounds, axis);
    *penalty = bounds_are_empty(&bounds) != bounds_are_empty(&added) ? FLT_MAX : (float) growth;
    PG_RETURN_POINTER(penalty);
}

typedef struct SplitAxis
{
    const GistEntryVector *entries;
    int axis;
} SplitAxis;

static int
compare_centres(const void *a, const void *b, void *argument)
{
    const SplitAxis *split = argument;
    Bounds first = entry_bounds(&split->entries->vector[*(const OffsetNumber *) a]);
    Bounds second = entry_bounds(&split->entries->vector[*(const OffsetNumber *) b]);

    return float8_cmp_internal(first.low[split->axis] + first.high[split->axis],
                               second.low[split->axis] + second.high[split->axis]);
}

/* Sorts the offsets along an axis, and finds the bounds of each half. Returns their sides' sum. */
static double
halve(const GistEntryVector *entries, int axis, OffsetNumber *offsets, Bounds *halves)
{
    int count = entries->n - FirstOffsetNumber;
    double sides = 0;

    qsort_arg(offsets, count, sizeof(OffsetNumber), compare_centres, &(SplitAxis){entries, axis});
    halves[0] = halves[1] = no_bounds;
    for (int i = 0; i < count; i++)
        extend(&halves[i >= count / 2], entry_bounds(&entries->vector[offsets[i]]));
    for (int i = 0; i < 2 * AXIS_COUNT; i++)
        if (bounds_have_axis(&halves[i % 2], i / 2))
            sides += side_of(&halves[i % 2], i / 2);
    return sides;
}

SQL_FUNCTION(geometry_gist_nd_picksplit)
{
    const GistEntryVector *entries = (const GistEntryVector *) PG_GETARG_POINTER(0);
    GIST_SPLITVEC *result = (GIST_SPLITVEC *) PG_GETARG_POINTER(1);
    int count = entries->n - FirstOffsetNumber;
    OffsetNumber *offsets = palloc(entries->n * sizeof(OffsetNumber));
    double least = INFINITY;
    int best_axis = 0;
    Bounds halves[2];

    for (int i = 0; i < count; i++)
        offsets[i] = FirstOffsetNumber + i;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
    {
        double sides = halve(entries, axis, offsets, halves);

        best_axis = sides < least ? axis : best_axis;
        least = Min(sides, least);
    }
    halve(entries, best_axis, offsets, halves);
    result->spl_nleft = count / 2;
    result->spl_nright = count - count / 2;
    result->spl_left = offsets;
    result->spl_right = memcpy(palloc(entries->n * sizeof(OffsetNumber)), offsets + count / 2,
                               result->spl_nright * sizeof(OffsetNumber));
    result->spl_ldatum = key_datum(&halves[0]);
    result->spl_rdatum = key_datum(&halves[1]);
    PG_RETURN_POINTER(result);
}
