/* gist.c: the GiST operator class, an R-tree of single-precision boxes. */
#include "graticule.h"

#include <float.h>

#include "access/gist.h"

#include "geometry/index/key.h"

#define BOX_DISTANCE_STRATEGY 14

/* The least share of a page's entries that either side of a split gets. */
#define MIN_SPLIT_SHARE 0.3

static Box
entry_box(const GISTENTRY *entry)
{
    return box_from_float(*(const FloatBox *) DatumGetPointer(entry->key));
}

static Datum
make_key(Box box)
{
    FloatBox *key = palloc(sizeof(FloatBox));

    *key = box_to_float(box);
    return PointerGetDatum(key);
}

SQL_FUNCTION(geometry_key_in)
{
    fail(ERRCODE_FEATURE_NOT_SUPPORTED, "geometry_key is made only by indexes");
}

SQL_FUNCTION(geometry_key_out)
{
    const FloatBox *key = (const FloatBox *) PG_GETARG_POINTER(0);

    PG_RETURN_CSTRING(
        psprintf("BOX(%.9g %.9g,%.9g %.9g)", key->xmin, key->ymin, key->xmax, key->ymax));
}

SQL_FUNCTION(geometry_gist_compress)
{
    GISTENTRY *entry = (GISTENTRY *) PG_GETARG_POINTER(0);

    if (!entry->leafkey)
        PG_RETURN_POINTER(entry);

    struct
    {
        GISTENTRY entry;
        FloatBox key;
    } *result = palloc(sizeof *result);

    result->key = key_of_datum(entry->key);
    gistentryinit(result->entry, PointerGetDatum(&result->key), entry->rel, entry->page,
                  entry->offset, false);
    PG_RETURN_POINTER(&result->entry);
}

/* A scan asks about the same geometry for every entry, so its box is kept by its leading bytes. */
typedef struct QueryMemo
{
    char bytes[sizeof(Geometry) + sizeof(Box)];
    Box box;
} QueryMemo;

/* Comparing whole words in line takes a fraction of the time of a call to memcmp. */
static inline bool
starts_alike(const char *a, const char *b, size_t size)
{
    uint64 difference = 0;

    if (size < sizeof(uint64))
        return memcmp(a, b, size) == 0;
    for (size_t next = 0; next < size; next += sizeof(uint64))
    {
        size_t start = Min(next, size - sizeof(uint64));
        uint64 first, second;

        memcpy(&first, a + start, sizeof first);
        memcpy(&second, b + start, sizeof second);
        difference |= first ^ second;
    }
    return difference == 0;
}

static pg_attribute_always_inline Box
query_box(FunctionCallInfo fcinfo)
{
    const struct varlena *query = (const struct varlena *) PG_GETARG_POINTER(1);
    QueryMemo *memo = fcinfo->flinfo->fn_extra;
    size_t size = Min(VARSIZE_ANY(query), sizeof memo->bytes);

    if (likely(memo != NULL && starts_alike(memo->bytes, (const char *) query, size)))
        return memo->box;

    Box box = box_from_float(key_of_datum(PointerGetDatum(query)));

    /* Only plain values start with their box, and only TOAST pointers on disk name one value. */
    if (VARATT_IS_COMPRESSED(query) ||
        (VARATT_IS_EXTERNAL(query) && !VARATT_IS_EXTERNAL_ONDISK(query)))
        return box;
    if (memo == NULL)
        memo = fcinfo->flinfo->fn_extra =
            MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof *memo);
    memcpy(memo->bytes, query, size);
    memo->box = box;
    return box;
}

/* Whether some box inside bounds could satisfy the strategy. */
static bool
may_hold_match(StrategyNumber strategy, Box bounds, Box query)
{
    /* For each directional strategy, the one that rules it out. */
    static const StrategyNumber opposites[] = {
        [RTLeftStrategyNumber] = RTOverRightStrategyNumber,
        [RTOverLeftStrategyNumber] = RTRightStrategyNumber,
        [RTOverRightStrategyNumber] = RTLeftStrategyNumber,
        [RTRightStrategyNumber] = RTOverLeftStrategyNumber,
        [RTBelowStrategyNumber] = RTOverAboveStrategyNumber,
        [RTOverBelowStrategyNumber] = RTAboveStrategyNumber,
        [RTOverAboveStrategyNumber] = RTBelowStrategyNumber,
        [RTAboveStrategyNumber] = RTOverBelowStrategyNumber,
    };

    /* Empty geometries leave no trace in bounds. */
    if (box_is_empty(query))
        return strategy == RTSameStrategyNumber;
    if (strategy == RTContainsStrategyNumber || strategy == RTSameStrategyNumber)
        return box_covers(bounds, query);
    if (strategy == RTOverlapStrategyNumber || strategy == RTContainedByStrategyNumber)
        return box_intersects(bounds, query);
    return !boxes_satisfy(opposites[strategy], bounds, query);
}

/* Where the members are dear to get at, the test is left to a recheck. */
static bool
consistent_with_parts(Box box, Datum query, bool *recheck)
{
    Operand operand;

    *recheck = VARATT_IS_COMPRESSED(DatumGetPointer(query));
    if (*recheck)
        return true;
    operand_peek(&operand, query);
    if (!type_is_collection(geometry_type(operand.head)))
        return true;
    *recheck = !operand_stays_in_memory(&operand);
    return *recheck || box_meets_parts(box, operand_geometry(&operand));
}

SQL_FUNCTION(geometry_gist_consistent)
{
    const GISTENTRY *entry = (const GISTENTRY *) PG_GETARG_POINTER(0);
    StrategyNumber strategy = PG_GETARG_UINT16(2);
    bool *recheck = (bool *) PG_GETARG_POINTER(4);
    Box box = entry_box(entry);

    if (strategy == PARTS_STRATEGY)
        PG_RETURN_BOOL(consistent_with_parts(box, PG_GETARG_DATUM(1), recheck));

    Box query = query_box(fcinfo);

    *recheck = false;
    PG_RETURN_BOOL(GIST_LEAF(entry) ? boxes_satisfy(strategy, box, query)
                                    : may_hold_match(strategy, box, query));
}

SQL_FUNCTION(geometry_gist_distance)
{
    const GISTENTRY *entry = (const GISTENTRY *) PG_GETARG_POINTER(0);
    double distance = key_distance(entry_box(entry), query_box(fcinfo));

    if (PG_GETARG_UINT16(2) == BOX_DISTANCE_STRATEGY)
        PG_RETURN_FLOAT8(distance);

    /* The executor insists on a lower bound, however the exact distance was rounded. */
    *(bool *) PG_GETARG_POINTER(4) = true;
    PG_RETURN_FLOAT8(distance * (1 - 1e-9));
}

SQL_FUNCTION(geometry_gist_union)
{
    const GistEntryVector *entries = (const GistEntryVector *) PG_GETARG_POINTER(0);
    Box bounds = EMPTY_BOX;

    for (int i = 0; i < entries->n; i++)
        bounds = box_union(bounds, entry_box(&entries->vector[i]));
    *(int *) PG_GETARG_POINTER(1) = sizeof(FloatBox);
    return make_key(bounds);
}

SQL_FUNCTION(geometry_gist_same)
{
    bool *same = (bool *) PG_GETARG_POINTER(2);

    *same = boxes_satisfy(RTSameStrategyNumber, box_from_float(*(FloatBox *) PG_GETARG_POINTER(0)),
                          box_from_float(*(FloatBox *) PG_GETARG_POINTER(1)));
    PG_RETURN_POINTER(same);
}

/* The area, plus a share of the square on the half perimeter, which is least for a square box. */
static inline double
box_cost(Box box, double area_weight, double perimeter_weight)
{
    if (box_is_empty(box))
        return 0;

    double width = Min(box.xmax - box.xmin, FLT_MAX);
    double height = Min(box.ymax - box.ymin, FLT_MAX);

    return area_weight * width * height + perimeter_weight * (width + height) * (width + height);
}

SQL_FUNCTION(geometry_gist_penalty)
{
    Box bounds = entry_box((const GISTENTRY *) PG_GETARG_POINTER(0));
    Box added = entry_box((const GISTENTRY *) PG_GETARG_POINTER(1));
    float *penalty = (float *) PG_GETARG_POINTER(2);
    double growth = box_cost(box_union(bounds, added), 1, 0.01) - box_cost(bounds, 1, 0.01);

    /* Empty geometries gather on pages of their own. */
    *penalty = box_is_empty(bounds) != box_is_empty(added) ? FLT_MAX : (float) Min(growth, FLT_MAX);
    PG_RETURN_POINTER(penalty);
}

typedef struct SplitItem
{
    float position;
    OffsetNumber offset;
} SplitItem;

#define ST_SORT sort_split_items
#define ST_ELEMENT_TYPE SplitItem
#define ST_COMPARE(a, b) (((a)->position > (b)->position) - ((a)->position < (b)->position))
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* The entries in order along one axis, and the best place to cut them. */
typedef struct Split
{
    SplitItem *items;
    int cut;
    double cost;
    Box left, right;
} Split;

/* Favours sides that are small and square, and counts their overlap heavily. */
static double
split_cost(Box left, Box right)
{
    Box shared = {Max(left.xmin, right.xmin), Max(left.ymin, right.ymin),
                  Min(left.xmax, right.xmax), Min(left.ymax, right.ymax)};

    return box_cost(left, 0, 1) + box_cost(right, 0, 1) + box_cost(shared, 16, 0);
}

static Split
split_along(const GistEntryVector *entries, bool along_x)
{
    int count = entries->n - FirstOffsetNumber;
    Split best = {palloc(count * sizeof(SplitItem)), .cost = INFINITY};
    Box *from_here = palloc((count + 1) * sizeof(Box));
    int least = Max(1, (int) (count * MIN_SPLIT_SHARE));
    Box before = EMPTY_BOX;

    for (int i = 0; i < count; i++)
    {
        Box box = entry_box(&entries->vector[FirstOffsetNumber + i]);
        double centre = (along_x ? box.xmin + box.xmax : box.ymin + box.ymax) / 2;

        best.items[i] =
            (SplitItem){isnan(centre) ? INFINITY : (float) centre, FirstOffsetNumber + i};
    }
    sort_split_items(best.items, count);
    from_here[count] = EMPTY_BOX;
    for (int i = count - 1; i >= 0; i--)
        from_here[i] =
            box_union(from_here[i + 1], entry_box(&entries->vector[best.items[i].offset]));
    for (int cut = 1; cut <= count - least; cut++)
    {
        before = box_union(before, entry_box(&entries->vector[best.items[cut - 1].offset]));

        double cost = cut < least ? INFINITY : split_cost(before, from_here[cut]);

        if (cost < best.cost || (cost == best.cost && cut <= count / 2))
            best = (Split){best.items, cut, cost, before, from_here[cut]};
    }
    pfree(from_here);
    return best;
}

SQL_FUNCTION(geometry_gist_picksplit)
{
    const GistEntryVector *entries = (const GistEntryVector *) PG_GETARG_POINTER(0);
    GIST_SPLITVEC *result = (GIST_SPLITVEC *) PG_GETARG_POINTER(1);
    Split by_x = split_along(entries, true);
    Split by_y = split_along(entries, false);
    Split split = by_x.cost <= by_y.cost ? by_x : by_y;

    result->spl_left = palloc(entries->n * sizeof(OffsetNumber));
    result->spl_right = palloc(entries->n * sizeof(OffsetNumber));
    result->spl_nleft = result->spl_nright = 0;
    for (int i = 0; i < entries->n - FirstOffsetNumber; i++)
        if (i < split.cut)
            result->spl_left[result->spl_nleft++] = split.items[i].offset;
        else
            result->spl_right[result->spl_nright++] = split.items[i].offset;
    result->spl_ldatum = make_key(split.left);
    result->spl_rdatum = make_key(split.right);
    PG_RETURN_POINTER(result);
}
