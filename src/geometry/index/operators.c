/* operators.c: the operators on boxes, and the order and hash of geometries. */
#include "graticule.h"

#include "utils/sortsupport.h"

#include "geometry/box_tree.h"
#include "geometry/index/key.h"

static Box
argument_box(FunctionCallInfo fcinfo, int number)
{
    return box_from_float(key_of_datum(PG_GETARG_DATUM(number)));
}

#define BOX_OPERATOR(name, strategy)                                                               \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        PG_RETURN_BOOL(boxes_satisfy(strategy, argument_box(fcinfo, 0), argument_box(fcinfo, 1))); \
    }

BOX_OPERATOR(geometry_overlaps, RTOverlapStrategyNumber)
BOX_OPERATOR(geometry_contains, RTContainsStrategyNumber)
BOX_OPERATOR(geometry_within, RTContainedByStrategyNumber)
BOX_OPERATOR(geometry_same, RTSameStrategyNumber)
BOX_OPERATOR(geometry_left, RTLeftStrategyNumber)
BOX_OPERATOR(geometry_overleft, RTOverLeftStrategyNumber)
BOX_OPERATOR(geometry_overright, RTOverRightStrategyNumber)
BOX_OPERATOR(geometry_right, RTRightStrategyNumber)
BOX_OPERATOR(geometry_below, RTBelowStrategyNumber)
BOX_OPERATOR(geometry_overbelow, RTOverBelowStrategyNumber)
BOX_OPERATOR(geometry_overabove, RTOverAboveStrategyNumber)
BOX_OPERATOR(geometry_above, RTAboveStrategyNumber)

bool
box_meets_parts(Box box, const Geometry *geometry)
{
    Shape shape = geometry_shape(geometry);
    BoxSearch search;
    int part;

    if (!type_is_collection(shape.type) || !geometry_has_simple_types(geometry))
        return true;
    for (box_search_begin(&search, shape, box); box_search_next_part(&search, &part);)
        if (shape.tree != 0 || box_intersects(box, shape_rough_box(shape_part(shape, part))))
            return true;
    return false;
}

SQL_FUNCTION(geometry_overlaps_parts)
{
    Box box = argument_box(fcinfo, 0);
    Operand other;

    operand_peek(&other, PG_GETARG_DATUM(1));
    PG_RETURN_BOOL(box_meets_parts(box, operand_geometry(&other)));
}

SQL_FUNCTION(geometry_distance_box)
{
    PG_RETURN_FLOAT8(key_distance(argument_box(fcinfo, 0), argument_box(fcinfo, 1)));
}

/* Sorts and index builds call this in a long-lived context, so it frees what it detoasts. */
static int
compare_datums(Datum first, Datum second, SortSupport unused)
{
    const Geometry *a = any_geometry_from_datum(first);
    const Geometry *b = any_geometry_from_datum(second);
    int order = geometry_compare(a, b);

    if (PointerGetDatum(a) != first)
        pfree((void *) a);
    if (PointerGetDatum(b) != second)
        pfree((void *) b);
    return order;
}

#define ORDER_OPERATOR(name, test)                                                                 \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        int order = compare_datums(PG_GETARG_DATUM(0), PG_GETARG_DATUM(1), NULL);                  \
                                                                                                   \
        PG_RETURN_BOOL(test);                                                                      \
    }

ORDER_OPERATOR(geometry_lt, order < 0)
ORDER_OPERATOR(geometry_le, order <= 0)
ORDER_OPERATOR(geometry_eq, order == 0)
ORDER_OPERATOR(geometry_ne, order != 0)
ORDER_OPERATOR(geometry_ge, order >= 0)
ORDER_OPERATOR(geometry_gt, order > 0)

SQL_FUNCTION(geometry_cmp)
{
    PG_RETURN_INT32(compare_datums(PG_GETARG_DATUM(0), PG_GETARG_DATUM(1), NULL));
}

static Datum
abbreviation(uint64 key)
{
    return (Datum) (key >> (64 - 8 * SIZEOF_DATUM));
}

static Datum
abbreviate_geometry(Datum datum, SortSupport unused)
{
    Operand operand;

    operand_peek(&operand, datum);
    return abbreviation(geometry_sort_key(operand.head));
}

static int
compare_keys(Datum a, Datum b, SortSupport unused)
{
    uint64 first = box_hilbert_key(*(const FloatBox *) DatumGetPointer(a));
    uint64 second = box_hilbert_key(*(const FloatBox *) DatumGetPointer(b));

    return (first > second) - (first < second);
}

static Datum
abbreviate_key(Datum key, SortSupport unused)
{
    return abbreviation(box_hilbert_key(*(const FloatBox *) DatumGetPointer(key)));
}

static bool
never_abort(int count, SortSupport unused)
{
    return false;
}

static Datum
support_sort(SortSupport support, int (*compare)(Datum, Datum, SortSupport),
             Datum (*abbreviate)(Datum, SortSupport))
{
    support->comparator = compare;
    if (support->abbreviate)
    {
        support->comparator = ssup_datum_unsigned_cmp;
        support->abbrev_converter = abbreviate;
        support->abbrev_abort = never_abort;
        support->abbrev_full_comparator = compare;
    }
    PG_RETURN_VOID();
}

SQL_FUNCTION(geometry_sortsupport)
{
    return support_sort((SortSupport) PG_GETARG_POINTER(0), compare_datums, abbreviate_geometry);
}

SQL_FUNCTION(geometry_gist_sortsupport)
{
    return support_sort((SortSupport) PG_GETARG_POINTER(0), compare_keys, abbreviate_key);
}

static uint64
hash_argument(FunctionCallInfo fcinfo, uint64 seed)
{
    Geometry *geometry = (Geometry *) PG_GETARG_ANY_GEOMETRY(0);
    uint64 hash = geometry_hash(geometry, seed);

    PG_FREE_IF_COPY(geometry, 0);
    return hash;
}

SQL_FUNCTION(geometry_hash)
{
    PG_RETURN_UINT32((uint32) hash_argument(fcinfo, 0));
}

SQL_FUNCTION(geometry_hash_extended)
{
    PG_RETURN_UINT64(hash_argument(fcinfo, PG_GETARG_INT64(1)));
}
