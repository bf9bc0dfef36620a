/* gist.c: the GiST operator class of geography, an R-tree of boxes in space. */
#include "graticule.h"

#include <float.h>

#include "access/gist.h"
#include "utils/rel.h"
#include "utils/sortsupport.h"

#include "geometry/geography/key.h"

/* The least share of a page's entries that either side of a split gets. */
#define MIN_SPLIT_SHARE 0.3

/* Enough for the header, the box and the first few points. */
#define LEADING_BYTES 128

/* A scan asks about one geography for entry after entry, so what that takes is kept. */
typedef struct QueryMemo
{
    SpaceBox box;
    double radius; /* of its mean sphere */
    const void *address;
    Page page;
    OffsetNumber offset;
    size_t size;
    char bytes[FLEXIBLE_ARRAY_MEMBER];
} QueryMemo;

static inline const SpaceBox *
entry_box(const GISTENTRY *entry)
{
    return (const SpaceBox *) DatumGetPointer(entry->key);
}

static Datum
make_key(SpaceBox box)
{
    return PointerGetDatum(memcpy(palloc(sizeof box), &box, sizeof box));
}

SQL_FUNCTION(geography_gist_compress)
{
    GISTENTRY *entry = (GISTENTRY *) PG_GETARG_POINTER(0);

    if (!entry->leafkey)
        PG_RETURN_POINTER(entry);

    GISTENTRY *result = palloc(sizeof(GISTENTRY));

    gistentryinit(*result, make_key(space_box_of_datum(entry->key)), entry->rel, entry->page,
                  entry->offset, false);
    PG_RETURN_POINTER(result);
}

static pg_noinline QueryMemo *
remember(FunctionCallInfo fcinfo, const struct varlena *query)
{
    SpaceBox box = space_box_of_datum(PointerGetDatum(query));
    QueryMemo *memo = fcinfo->flinfo->fn_extra;
    size_t size = VARSIZE_ANY(query);
    Operand operand;

    operand_open(&operand, PointerGetDatum(query));

    double radius = mean_sphere(ellipsoid_of_srid(geometry_srid(operand.head))).major_axis;

    if (memo == NULL)
        memo = MemoryContextAlloc(fcinfo->flinfo->fn_mcxt, sizeof *memo + size);
    else if (memo->size != size)
        memo = repalloc(memo, sizeof *memo + size);
    *memo = (QueryMemo){box, radius, .size = size};
    memcpy(memo->bytes, query, size);
    return fcinfo->flinfo->fn_extra = memo;
}

/* A scan cannot change its query within a page, so a long one is compared whole once for each. */
static inline const QueryMemo *
get_query(FunctionCallInfo fcinfo)
{
    const GISTENTRY *entry = (const GISTENTRY *) PG_GETARG_POINTER(0);
    const struct varlena *query = (const struct varlena *) PG_GETARG_POINTER(1);
    QueryMemo *memo = fcinfo->flinfo->fn_extra;
    size_t size = VARSIZE_ANY(query);
    bool continues = memo != NULL && size > LEADING_BYTES && memo->address == query &&
                     memo->page == entry->page && memo->offset + 1 == entry->offset &&
                     IndexRelationGetNumberOfKeyAttributes(entry->rel) == 1;

    if (memo == NULL || memo->size != size ||
        memcmp(memo->bytes, query, continues ? LEADING_BYTES : size) != 0 ||
        (VARATT_IS_EXTERNAL(query) && !VARATT_IS_EXTERNAL_ONDISK(query)))
        memo = remember(fcinfo, query);
    memo->address = query;
    memo->page = entry->page;
    memo->offset = entry->offset;
    return memo;
}

SQL_FUNCTION(geography_gist_consistent)
{
    const SpaceBox *box = entry_box((const GISTENTRY *) PG_GETARG_POINTER(0));

    *(bool *) PG_GETARG_POINTER(4) = false;
    if (PG_GETARG_UINT16(2) == REGION_STRATEGY)
        PG_RETURN_BOOL(region_meets_box(region_from_datum(PG_GETARG_DATUM(1)), box));
    PG_RETURN_BOOL(space_boxes_meet(box, &get_query(fcinfo)->box));
}

/* The executor insists on a lower bound. A short arc is hardly longer than its chord. */
SQL_FUNCTION(geography_gist_distance)
{
    const QueryMemo *query = get_query(fcinfo);
    double chord = sqrt(
        space_boxes_gap_squared(entry_box((const GISTENTRY *) PG_GETARG_POINTER(0)), &query->box));
    double angle = chord < 0.25 || chord > 2 ? chord + chord * chord * chord * (1.0 / 24)
                                             : 2 * asin(chord / 2);

    *(bool *) PG_GETARG_POINTER(4) = true;
    PG_RETURN_FLOAT8(angle * query->radius * (1 - 1e-12));
}

static inline SpaceBox
box_around(SpaceBox a, const SpaceBox *b)
{
    for (int axis = 0; axis < 3; axis++)
    {
        a.low[axis] = Min(b->low[axis], a.low[axis]);
        a.high[axis] = Max(b->high[axis], a.high[axis]);
    }
    return a;
}

SQL_FUNCTION(geography_gist_union)
{
    const GistEntryVector *entries = (const GistEntryVector *) PG_GETARG_POINTER(0);
    SpaceBox bounds = EMPTY_SPACE_BOX;

    for (int i = 0; i < entries->n; i++)
        bounds = box_around(bounds, entry_box(&entries->vector[i]));
    *(int *) PG_GETARG_POINTER(1) = sizeof(SpaceBox);
    return make_key(bounds);
}

SQL_FUNCTION(geography_gist_same)
{
    bool *same = (bool *) PG_GETARG_POINTER(2);

    *same = memcmp(PG_GETARG_POINTER(0), PG_GETARG_POINTER(1), sizeof(SpaceBox)) == 0;
    PG_RETURN_POINTER(same);
}

/* Volume says little of boxes on a surface. The square of the diagonal follows the area they hold.
 */
static inline double
box_cost(SpaceBox box)
{
    double total = 0;

    for (int axis = 0; axis < 3 && !space_box_is_empty(&box); axis++)
        total +=
            ((double) box.high[axis] - box.low[axis]) * ((double) box.high[axis] - box.low[axis]);
    return total;
}

SQL_FUNCTION(geography_gist_penalty)
{
    const SpaceBox *bounds = entry_box((const GISTENTRY *) PG_GETARG_POINTER(0));
    const SpaceBox *added = entry_box((const GISTENTRY *) PG_GETARG_POINTER(1));
    float *penalty = (float *) PG_GETARG_POINTER(2);

    /* Empty geographies gather on pages of their own. */
    *penalty = space_box_is_empty(bounds) != space_box_is_empty(added)
                   ? FLT_MAX
                   : (float) (box_cost(box_around(*bounds, added)) - box_cost(*bounds));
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

/* The entries in order along the axis in which they are most spread out. */
static SplitItem *
order_entries(const GISTENTRY *entries, int count)
{
    SplitItem *items = palloc(count * sizeof(SplitItem));
    SpaceBox centres = EMPTY_SPACE_BOX;
    int widest = 0;

    for (int i = 0; i < count; i++)
    {
        SpaceBox centre = *entry_box(&entries[i]);

        for (int axis = 0; axis < 3; axis++)
            centre.low[axis] = centre.high[axis] = centre.low[axis] + centre.high[axis];
        centres = box_around(centres, &centre);
    }
    for (int axis = 1; axis < 3; axis++)
        if (centres.high[axis] - centres.low[axis] > centres.high[widest] - centres.low[widest])
            widest = axis;
    for (int i = 0; i < count; i++)
    {
        float centre = entry_box(&entries[i])->low[widest] + entry_box(&entries[i])->high[widest];

        items[i] = (SplitItem){isnan(centre) ? INFINITY : centre, FirstOffsetNumber + i};
    }
    sort_split_items(items, count);
    return items;
}

SQL_FUNCTION(geography_gist_picksplit)
{
    const GistEntryVector *entries = (const GistEntryVector *) PG_GETARG_POINTER(0);
    GIST_SPLITVEC *result = (GIST_SPLITVEC *) PG_GETARG_POINTER(1);
    int count = entries->n - FirstOffsetNumber;
    const SplitItem *items = order_entries(&entries->vector[FirstOffsetNumber], count);
    OffsetNumber *offsets = palloc(count * sizeof(OffsetNumber));
    SpaceBox *from_here = palloc((count + 1) * sizeof(SpaceBox));
    SpaceBox before = EMPTY_SPACE_BOX, left = before;
    int least = Max(1, (int) (count * MIN_SPLIT_SHARE));
    double best_cost = INFINITY;
    int best = least;

    from_here[count] = EMPTY_SPACE_BOX;
    for (int i = count - 1; i >= 0; i--)
    {
        offsets[i] = items[i].offset;
        from_here[i] = box_around(from_here[i + 1], entry_box(&entries->vector[offsets[i]]));
    }
    for (int cut = 1; cut <= count - least; cut++)
    {
        before = box_around(before, entry_box(&entries->vector[offsets[cut - 1]]));

        double cost = box_cost(before) + box_cost(from_here[cut]);

        if (cut <= least || cost < best_cost || (cost == best_cost && cut <= count / 2))
        {
            best_cost = cost;
            best = cut;
            left = before;
        }
    }

    /* The server may add an offset to either side. */
    result->spl_left =
        memcpy(palloc(entries->n * sizeof *offsets), offsets, best * sizeof *offsets);
    result->spl_right = memcpy(palloc(entries->n * sizeof *offsets), offsets + best,
                               (count - best) * sizeof *offsets);
    result->spl_nleft = best;
    result->spl_nright = count - best;
    result->spl_ldatum = make_key(left);
    result->spl_rdatum = make_key(from_here[best]);
    PG_RETURN_POINTER(result);
}

/* The face of a cube that the centre of a box looks at, then its place on a Hilbert curve there. */
static uint64
sort_key(Datum key)
{
    const SpaceBox *box = (const SpaceBox *) DatumGetPointer(key);
    double centre[3];
    uint32 cell[2];
    int face = 0;

    if (space_box_is_empty(box))
        return 0;
    for (int axis = 0; axis < 3; axis++)
    {
        centre[axis] = (double) box->low[axis] + box->high[axis];
        if (fabs(centre[axis]) > fabs(centre[face]))
            face = axis;
    }
    for (int i = 0; i < 2; i++)
    {
        double slope = centre[(face + 1 + i) % 3] / fabs(centre[face]);

        cell[i] = fabs(slope) <= 1 ? (uint32) ((slope + 1) / 2 * PG_UINT32_MAX) : 0;
    }
    return (uint64) (face + (centre[face] < 0 ? 4 : 1)) << 61 | hilbert_key(cell[0], cell[1]) >> 3;
}

static int
compare_keys(Datum a, Datum b, SortSupport unused)
{
    uint64 first = sort_key(a);
    uint64 second = sort_key(b);

    return (first > second) - (first < second);
}

static Datum
abbreviate_key(Datum key, SortSupport unused)
{
    return (Datum) (sort_key(key) >> (64 - 8 * SIZEOF_DATUM));
}

static bool
never_abort(int count, SortSupport unused)
{
    return false;
}

SQL_FUNCTION(geography_gist_sortsupport)
{
    SortSupport support = (SortSupport) PG_GETARG_POINTER(0);

    support->comparator = support->abbreviate ? ssup_datum_unsigned_cmp : compare_keys;
    if (support->abbreviate)
    {
        support->abbrev_converter = abbreviate_key;
        support->abbrev_abort = never_abort;
        support->abbrev_full_comparator = compare_keys;
    }
    PG_RETURN_VOID();
}
