/* compare.c: equality and comparison, which heed nulls, and the total order, which does not. */
#include "graticule.h"

#include "port/pg_bitutils.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "cypher/values/compare.h"
#include "geometry/geometry.h"
#include "value/property/number.h"
#include "value/property/temporal.h"
#include "value/scalar/decimal.h"

#define SIGN_OF_DIFFERENCE(a, b) (((a) > (b)) - ((a) < (b)))

/* Exactly, where a cast either way could round. real is no NaN. */
static int
order_integer_and_real(int64 integer, double real)
{
    if (!FLOAT8_FITS_IN_INT64(real))
        return real < 0 ? 1 : -1;
    return integer != (int64) real ? SIGN_OF_DIFFERENCE(integer, (int64) real)
                                   : SIGN_OF_DIFFERENCE(trunc(real), real);
}

static int
order_numbers(Value left, Value right)
{
    if (left.type == VALUE_LONG && right.type == VALUE_LONG)
        return SIGN_OF_DIFFERENCE(left.integer, right.integer);
    if (value_is_nan(left) || value_is_nan(right))
        return value_is_nan(left) - value_is_nan(right);
    if (left.type == VALUE_BIG_INTEGER || right.type == VALUE_BIG_INTEGER)
        return number_compare(left, right);
    if (left.type == VALUE_LONG)
        return order_integer_and_real(left.integer, right.real);
    if (right.type == VALUE_LONG)
        return -order_integer_and_real(right.integer, left.real);
    return SIGN_OF_DIFFERENCE(left.real, right.real);
}

static Truth
equal_lists(const ValueList *left, const ValueList *right)
{
    Truth truth = truth_of(left->count == right->count);

    for (int i = 0; i < left->count && truth != TRUTH_FALSE; i++)
    {
        Truth same = cypher_equal(left->items[i], right->items[i]);

        CHECK_FOR_INTERRUPTS();
        truth = Min(truth, same);
    }
    return truth;
}

static Truth
equal_maps(const ValueMap *left, const ValueMap *right)
{
    Truth truth = truth_of(map_count(left) == map_count(right));

    for (int i = 0; i < map_count(left) && truth != TRUTH_FALSE; i++)
    {
        const Value *other = map_find(right, map_key(left, i));
        Truth same = other != NULL ? cypher_equal(left->values[i], *other) : TRUTH_FALSE;

        CHECK_FOR_INTERRUPTS();
        truth = Min(truth, same);
    }
    return truth;
}

Truth
cypher_equal(Value left, Value right)
{
    if (value_is_null(left) || value_is_null(right))
        return TRUTH_UNKNOWN;
    if (value_is_number(left) && value_is_number(right))
        return truth_of(!value_is_nan(left) && order_numbers(left, right) == 0);
    if (left.type != right.type || (left.type != VALUE_LIST && left.type != VALUE_MAP))
        return truth_of(value_same(left, right));
    check_stack_depth();
    return left.type == VALUE_LIST ? equal_lists(left.list, right.list)
                                   : equal_maps(left.map, right.map);
}

static Truth
less_lists(const ValueList *left, const ValueList *right, bool or_equal)
{
    check_stack_depth();
    for (int i = 0; i < Min(left->count, right->count); i++)
    {
        CHECK_FOR_INTERRUPTS();
        if (cypher_equal(left->items[i], right->items[i]) != TRUTH_TRUE)
            return cypher_less(left->items[i], right->items[i], or_equal);
    }
    return truth_of(left->count < right->count + or_equal);
}

static int
compare_keys(const void *a, const void *b)
{
    CHECK_FOR_INTERRUPTS();
    return cypher_order(*(const Value *) a, *(const Value *) b);
}

/* Its keys in order, and then their values. The caller frees the items. */
static ValueList
flatten_map(const ValueMap *map)
{
    int count = map_count(map);
    ValueList flat = {2 * count, 2 * count, palloc(2 * sizeof(Value) * count)};

    for (int i = 0; i < count; i++)
        flat.items[i] = map_key(map, i);
    qsort(flat.items, count, sizeof(Value), compare_keys);
    for (int i = 0; i < count; i++)
        flat.items[count + i] = *map_find(map, flat.items[i]);
    return flat;
}

static Truth
less_maps(const ValueMap *left, const ValueMap *right, bool or_equal)
{
    if (map_count(left) != map_count(right))
        return truth_of(map_count(left) < map_count(right));

    ValueList flat[] = {flatten_map(left), flatten_map(right)};
    Truth less = less_lists(&flat[0], &flat[1], or_equal);

    pfree(flat[0].items);
    pfree(flat[1].items);
    return less;
}

Truth
cypher_less(Value left, Value right, bool or_equal)
{
    if (value_is_number(left) && value_is_number(right))
        return truth_of(!value_is_nan(left) && !value_is_nan(right) &&
                        order_numbers(left, right) < or_equal);
    if (left.type != right.type || value_is_null(left))
        return TRUTH_UNKNOWN;
    if (left.type == VALUE_LIST)
        return less_lists(left.list, right.list, or_equal);
    if (left.type == VALUE_MAP)
        return less_maps(left.map, right.map, or_equal);
    if (cypher_type(left) & (TYPE_GEOMETRY | TYPE_DURATION))
        return or_equal && cypher_equal(left, right) == TRUTH_TRUE ? TRUTH_TRUE : TRUTH_UNKNOWN;

    int order = cypher_order(left, right);

    return truth_of(order < 0 || (or_equal && order == 0));
}

int
cypher_rank(Value value)
{
    TypeSet type = cypher_type(value);

    return pg_rightmost_one_pos32(type == 0 ? TYPE_ANY + 1 : Min(type, TYPE_INTEGER));
}

static int
order_lists(const ValueList *left, const ValueList *right)
{
    check_stack_depth();
    for (int i = 0; i < Min(left->count, right->count); i++)
    {
        int order = cypher_order(left->items[i], right->items[i]);

        CHECK_FOR_INTERRUPTS();
        if (order != 0)
            return order;
    }
    return SIGN_OF_DIFFERENCE(left->count, right->count);
}

static int
order_maps(const ValueMap *left, const ValueMap *right)
{
    if (map_count(left) != map_count(right))
        return SIGN_OF_DIFFERENCE(map_count(left), map_count(right));

    ValueList flat[] = {flatten_map(left), flatten_map(right)};
    int order = order_lists(&flat[0], &flat[1]);

    pfree(flat[0].items);
    pfree(flat[1].items);
    return order;
}

int
cypher_order(Value left, Value right)
{
    if (value_is_number(left) && value_is_number(right))
        return order_numbers(left, right);
    if (left.type != right.type)
        return cypher_rank(left) - cypher_rank(right);
    switch (left.type)
    {
        case VALUE_NULL:
            return 0;
        case VALUE_BOOLEAN:
            return left.boolean - right.boolean;
        case VALUE_STRING:
            return utf8_compare(left.string, left.length, right.string, right.length);
        case VALUE_VERTEX:
        case VALUE_EDGE:
            return SIGN_OF_DIFFERENCE(value_element_term(left), value_element_term(right));
        case VALUE_PATH:
        case VALUE_LIST:
            return order_lists(left.list, right.list);
        case VALUE_MAP:
            return order_maps(left.map, right.map);
        case VALUE_GEOMETRY:
            return geometry_compare((const Geometry *) left.geometry,
                                    (const Geometry *) right.geometry);
        default:
            return temporal_order(left, right);
    }
}

static uint32
hash_class(Value value)
{
    uint64 hash = 0;

    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (value.type == VALUE_LONG)
        return term_hash(value.integer);
    if (value_is_number(value))
    {
        double real = number_to_double(value);

        return !isnan(real) && FLOAT8_FITS_IN_INT64(real) && real == trunc(real)
                   ? term_hash((int64) real)
                   : value_hash(value_double(real));
    }
    if (value.type == VALUE_GEOMETRY)
        return geometry_hash((const Geometry *) value.geometry, 0);
    if (value.type == VALUE_LIST)
        for (int i = 0; i < value.list->count; i++)
            hash = term_hash(hash * 31 + hash_class(value.list->items[i]));
    else if (value.type == VALUE_MAP)
        for (int i = 0; i < map_count(value.map); i++)
            hash += term_hash((uint64) value_hash(map_key(value.map, i)) << 32 |
                              hash_class(value.map->values[i]));
    else
        hash = value_hash(value);
    return hash;
}

static bool
is_equivalent(const void *set, uint32 position, const void *value)
{
    return cypher_order(((const EquivalenceSet *) set)->members[position],
                        *(const Value *) value) == 0;
}

int64
equivalence_find(const EquivalenceSet *set, Value value)
{
    return hash_index_find(&set->index, hash_class(value), is_equivalent, set, &value);
}

int64
equivalence_add(EquivalenceSet *set, Value value)
{
    if (hash_index_is_full(&set->index))
    {
        MemoryContext outer = MemoryContextSwitchTo(set->memory);

        hash_index_grow(&set->index, set->memory);
        set->members = array_grow(set->members, &set->capacity, set->index.size / 2, sizeof(Value));
        MemoryContextSwitchTo(outer);
    }

    uint32 hash = hash_class(value);
    HashSlot *slot = hash_index_slot(&set->index, hash, is_equivalent, set, &value);

    if (slot->number == 0)
    {
        set->members[set->index.count] = value;
        hash_index_fill(&set->index, slot, hash, set->index.count);
    }
    return slot->number - 1;
}
