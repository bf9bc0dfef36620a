/*
 * statistics.c: what ANALYZE keeps about a geometry column, and the estimates made from it.
 *
 * The sampled boxes are split at the median again and again into buckets of equal count, which so
 * are small where the data is dense. A bucket is the box of its members' centres and their mean
 * size; within it, centres are taken to be spread evenly.
 */
#include "graticule.h"

#include <float.h>

#include "commands/vacuum.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"
#include "utils/syscache.h"

#include "geometry/index/key.h"
#include "geometry/index/statistics.h"

/* From the range that pg_statistic.h leaves for private use. */
#define STATISTIC_KIND_BOX_BUCKETS 17431
#define STATISTIC_KIND_EXTENT 17439

#define MAX_BUCKETS 256
#define DEFAULT_OVERLAP 0.0001
#define DEFAULT_JOIN_OVERLAP 0.001

/* Stored as a run of float4. Each pair is x, then y. */
typedef struct Bucket
{
    float low[2], high[2]; /* of the centres */
    float radius[2];       /* half the mean size */
    float share;           /* of all rows, NULL and empty ones too */
} Bucket;

#define BUCKET_NUMBERS ((int) (sizeof(Bucket) / sizeof(float)))

typedef struct Analysis
{
    AnalyzeAttrComputeStatsFunc compute_standard;
    void *standard_data;
} Analysis;

static double
within_float_range(double value)
{
    return fmin(fmax(value, -FLT_MAX / 4), FLT_MAX / 4);
}

static Bucket
bucket_of_box(Box box, float share)
{
    double low[] = {within_float_range(box.xmin), within_float_range(box.ymin)};
    double high[] = {within_float_range(box.xmax), within_float_range(box.ymax)};
    Bucket bucket = {.share = share};

    for (int axis = 0; axis < 2; axis++)
    {
        bucket.low[axis] = bucket.high[axis] = (float) ((low[axis] + high[axis]) / 2);
        bucket.radius[axis] = (float) ((high[axis] - low[axis]) / 2);
    }
    return bucket;
}

static Bucket
merge_buckets(const Bucket *members, int count)
{
    Bucket merged = members[0];

    merged.share *= (float) count;
    for (int axis = 0; axis < 2; axis++)
    {
        double total = 0;

        for (int i = 0; i < count; i++)
        {
            merged.low[axis] = Min(merged.low[axis], members[i].low[axis]);
            merged.high[axis] = Max(merged.high[axis], members[i].high[axis]);
            total += members[i].radius[axis];
        }
        merged.radius[axis] = (float) (total / count);
    }
    return merged;
}

static int
compare_centres(const void *a, const void *b, void *axis)
{
    float first = ((const Bucket *) a)->low[*(int *) axis];
    float second = ((const Bucket *) b)->low[*(int *) axis];

    return (first > second) - (first < second);
}

/* There are at least as many members as buckets. */
static void
fill_buckets(Bucket *members, int count, Bucket *buckets, int bucket_count)
{
    Bucket all = merge_buckets(members, count);
    int axis = all.high[1] - all.low[1] > all.high[0] - all.low[0];
    int left_buckets = bucket_count / 2;
    int left = (int) ((int64) count * left_buckets / bucket_count);

    CHECK_FOR_INTERRUPTS();
    if (bucket_count == 1)
    {
        *buckets = all;
        return;
    }
    qsort_arg(members, count, sizeof(Bucket), compare_centres, &axis);
    fill_buckets(members, left, buckets, left_buckets);
    fill_buckets(members + left, count - left, buckets + left_buckets, bucket_count - left_buckets);
}

/* Copies a run of float4 into the next free slot. The standard statistics leave two. */
static void
keep_numbers(VacAttrStats *stats, int16 kind, const void *numbers, size_t size)
{
    int slot = 0;

    while (slot < STATISTIC_NUM_SLOTS && stats->stakind[slot] != 0)
        slot++;
    if (slot == STATISTIC_NUM_SLOTS)
        return;
    stats->stakind[slot] = kind;
    stats->stanumbers[slot] = memcpy(MemoryContextAlloc(stats->anl_context, size), numbers, size);
    stats->numnumbers[slot] = (int) (size / sizeof(float4));
}

static void
compute_statistics(VacAttrStats *stats, AnalyzeAttrFetchFunc fetch, int row_count,
                   double total_rows)
{
    Analysis *analysis = stats->extra_data;
    Bucket *members = palloc(row_count * sizeof(Bucket));
    int count = 0;
    Box extent = EMPTY_BOX;

    stats->extra_data = analysis->standard_data;
    analysis->compute_standard(stats, fetch, row_count, total_rows);
    stats->extra_data = analysis;
    for (int row = 0; row < row_count; row++)
    {
        bool is_null;
        Datum value = fetch(stats, row, &is_null);
        Box box = is_null ? EMPTY_BOX : geometry_datum_box(value);

        CHECK_FOR_INTERRUPTS();
        if (box_is_empty(box))
            continue;
        members[count++] = bucket_of_box(box, 1 / (float) row_count);
        extent = box_union(extent, box);
    }
    if (count == 0)
        return;

    int bucket_count = Min(count, MAX_BUCKETS);
    Bucket *buckets = palloc(bucket_count * sizeof(Bucket));

    fill_buckets(members, count, buckets, bucket_count);
    keep_numbers(stats, STATISTIC_KIND_BOX_BUCKETS, buckets, bucket_count * sizeof(Bucket));
    keep_numbers(stats, STATISTIC_KIND_EXTENT, (FloatBox[]){box_to_float(extent)},
                 sizeof(FloatBox));
}

Box
analyzed_extent(Oid relation, AttrNumber column, bool with_children)
{
    HeapTuple tuple = SearchSysCache3(STATRELATTINH, ObjectIdGetDatum(relation),
                                      Int16GetDatum(column), BoolGetDatum(with_children));
    Box box = EMPTY_BOX;
    AttStatsSlot slot;

    if (!HeapTupleIsValid(tuple))
        return box;
    if (get_attstatsslot(&slot, tuple, STATISTIC_KIND_EXTENT, InvalidOid, ATTSTATSSLOT_NUMBERS))
    {
        if (slot.nnumbers == 4)
            box = (Box){slot.numbers[0], slot.numbers[1], slot.numbers[2], slot.numbers[3]};
        free_attstatsslot(&slot);
    }
    ReleaseSysCache(tuple);
    return box;
}

/* The standard statistics are kept as well, for equality and for GROUP BY. */
SQL_FUNCTION(geometry_analyze)
{
    VacAttrStats *stats = (VacAttrStats *) PG_GETARG_POINTER(0);
    Analysis *analysis = palloc(sizeof(Analysis));

    if (!std_typanalyze(stats))
        PG_RETURN_BOOL(false);
    *analysis = (Analysis){stats->compute_stats, stats->extra_data};
    stats->compute_stats = compute_statistics;
    stats->extra_data = analysis;
    PG_RETURN_BOOL(true);
}

/* The chance that the sum of two even spreads, from 0 to wide and to narrow, is at most value. */
static double
sum_at_most(double value, double wide, double narrow)
{
    if (value >= wide + narrow)
        return 1;
    if (value <= 0)
        return 0;
    if (value < narrow)
        return value * value / (2 * wide * narrow);
    if (value <= wide)
        return (value - narrow / 2) / wide;
    return 1 - (wide + narrow - value) * (wide + narrow - value) / (2 * wide * narrow);
}

/* The chance that a member of each bucket comes within margin of the other along an axis. */
static inline double
chance_along(const Bucket *a, const Bucket *b, int axis, double margin)
{
    double reach = margin + a->radius[axis] + b->radius[axis];
    double least_offset = (double) a->low[axis] - b->high[axis];
    double greatest_offset = (double) a->high[axis] - b->low[axis];

    if (least_offset > reach || greatest_offset < -reach)
        return 0;
    if (least_offset >= -reach && greatest_offset <= reach)
        return 1;

    double spread_a = (double) a->high[axis] - a->low[axis];
    double spread_b = (double) b->high[axis] - b->low[axis];
    double wide = Max(spread_a, spread_b);
    double narrow = Min(spread_a, spread_b);

    return sum_at_most(reach - least_offset, wide, narrow) -
           sum_at_most(-reach - least_offset, wide, narrow);
}

typedef struct Distribution
{
    Bucket *buckets; /* NULL when nothing is known */
    int count;
} Distribution;

/* A column of another table stands for its values in turn, as on the inside of a loop. */
static Distribution
distribution_of(PlannerInfo *root, Node *expression)
{
    Distribution found = {NULL};
    VariableStatData variable;
    AttStatsSlot slot;

    expression = estimate_expression_value(root, expression);

    /* Any user may name these estimators in an operator over other types. */
    if (IsA(expression, Const) && (((const Const *) expression)->consttype == geometry_type_oid() ||
                                   ((const Const *) expression)->consttype == geography_type_oid()))
    {
        const Const *constant = (const Const *) expression;
        Box box = constant->constisnull ? EMPTY_BOX : geometry_datum_box(constant->constvalue);

        found = (Distribution){palloc(sizeof(Bucket)), !box_is_empty(box)};
        found.buckets[0] = bucket_of_box(box, 1);
        return found;
    }
    examine_variable(root, expression, 0, &variable);
    if (HeapTupleIsValid(variable.statsTuple) &&
        get_attstatsslot(&slot, variable.statsTuple, STATISTIC_KIND_BOX_BUCKETS, InvalidOid,
                         ATTSTATSSLOT_NUMBERS))
    {
        found.count = Min(slot.nnumbers / BUCKET_NUMBERS, MAX_BUCKETS);
        found.buckets = palloc(found.count * sizeof(Bucket));
        memcpy(found.buckets, slot.numbers, found.count * sizeof(Bucket));
        free_attstatsslot(&slot);
    }
    ReleaseVariableStats(variable);
    return found;
}

double
estimate_overlap(PlannerInfo *root, List *arguments, double margin, SpecialJoinInfo *join)
{
    Distribution a = distribution_of(root, linitial(arguments));
    Distribution b = distribution_of(root, lsecond(arguments));
    double share = 0;
    int inner;

    if (a.buckets == NULL || b.buckets == NULL)
        return join != NULL ? DEFAULT_JOIN_OVERLAP : DEFAULT_OVERLAP;
    for (int i = 0; i < a.count; i++)
        for (int j = 0; j < b.count; j++)
        {
            double chance = chance_along(&a.buckets[i], &b.buckets[j], 0, margin);

            if (chance > 0)
                share += chance * chance_along(&a.buckets[i], &b.buckets[j], 1, margin) *
                         a.buckets[i].share * b.buckets[j].share;
        }
    pfree(a.buckets);
    pfree(b.buckets);

    /* A semi-join asks what share of outer rows have any match. */
    if (join != NULL && (join->jointype == JOIN_SEMI || join->jointype == JOIN_ANTI) &&
        bms_get_singleton_member(join->min_righthand, &inner))
        share = -expm1(-share * find_base_rel(root, inner)->rows);
    return share > 0 ? Min(share, 1) : 0;
}

SQL_FUNCTION(geometry_overlap_selectivity)
{
    PG_RETURN_FLOAT8(estimate_overlap((PlannerInfo *) PG_GETARG_POINTER(0),
                                      (List *) PG_GETARG_POINTER(2), 0, NULL));
}

SQL_FUNCTION(geometry_overlap_join_selectivity)
{
    PG_RETURN_FLOAT8(estimate_overlap((PlannerInfo *) PG_GETARG_POINTER(0),
                                      (List *) PG_GETARG_POINTER(2), 0,
                                      (SpecialJoinInfo *) PG_GETARG_POINTER(4)));
}

/* For a condition that only refines another, which has been counted already. */
SQL_FUNCTION(geometry_neutral_selectivity)
{
    PG_RETURN_FLOAT8(1);
}
