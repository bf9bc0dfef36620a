/* identity.c: when two values count as one in a set, and a hash that agrees. */
#include "graticule.h"

#include "common/hashfn.h"
#include "utils/fmgrprotos.h"

#include "value/property/number.h"
#include "value/scalar/decimal.h"

/* Unlike the numbers themselves, these tell the zeros apart and take all NaNs for one. */
static uint64
real_bits(Value real)
{
    return isnan(real.real) ? 1 : (uint64) real.integer;
}

static bool
same_items(const Value *left, const Value *right, int count)
{
    check_stack_depth();
    for (int i = 0; i < count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        if (!value_same(left[i], right[i]))
            return false;
    }
    return true;
}

static bool
same_lists(const ValueList *left, const ValueList *right)
{
    return left->count == right->count && same_items(left->items, right->items, left->count);
}

static bool
same_paths(const ValuePath *left, const ValuePath *right)
{
    return same_lists(&left->objects, &right->objects) &&
           same_items(left->labels, right->labels, left->objects.count);
}

/* The values are those of two maps, or NULL for two sets. */
static bool
same_members(const ValueSet *left, const Value *left_values, const ValueSet *right,
             const Value *right_values)
{
    if (left->members.count != right->members.count)
        return false;
    check_stack_depth();
    for (int i = 0; i < left->members.count; i++)
    {
        int position = set_find(right, left->members.items[i]);

        CHECK_FOR_INTERRUPTS();
        if (position < 0 ||
            (left_values != NULL && !value_same(left_values[i], right_values[position])))
            return false;
    }
    return true;
}

static bool
same_properties(const ValueProperty *left, const ValueProperty *right)
{
    return left->key == right->key && left->value == right->value;
}

static bool
same_bytes(const void *left, Size left_size, const void *right, Size right_size)
{
    return left_size == right_size && (left == right || memcmp(left, right, left_size) == 0);
}

/* Elements of an RDF graph may have no id, and are then known by their fact. */
static bool
same_elements(Value left, Value right)
{
    TermId id = value_element_term(left);

    if (id != TERM_NONE || value_element_term(right) != TERM_NONE)
        return id == value_element_term(right);
    if (left.type == VALUE_EDGE)
        return memcmp(left.edge, right.edge, sizeof(ValueEdge)) == 0;
    return same_properties(left.property, right.property) &&
           value_same(left.property->owner, right.property->owner);
}

bool
value_same(Value left, Value right)
{
    if (left.type != right.type)
        return false;
    switch (left.type)
    {
        case VALUE_NULL:
            return true;
        case VALUE_BOOLEAN:
            return left.boolean == right.boolean;
        case VALUE_BIG_INTEGER:
        case VALUE_BIG_DECIMAL:
            return decimal_compare(left.numeric, right.numeric) == 0 &&
                   decimal_scale(left.numeric) == decimal_scale(right.numeric);
        case VALUE_FLOAT:
        case VALUE_DOUBLE:
            return real_bits(left) == real_bits(right);
        case VALUE_DATETIME:
        case VALUE_LOCAL_DATETIME:
        case VALUE_DATE:
        case VALUE_TIME:
        case VALUE_LOCAL_TIME:
            return memcmp(left.datetime, right.datetime, sizeof(DateTime)) == 0;
        case VALUE_DURATION:
            return memcmp(left.duration, right.duration, sizeof(Duration)) == 0;
        case VALUE_STRING:
            return same_bytes(left.string, left.length, right.string, right.length);
        case VALUE_UUID:
            return memcmp(left.uuid, right.uuid, UUID_LEN) == 0;
        case VALUE_EDGE:
        case VALUE_VERTEX_PROPERTY:
            return same_elements(left, right);
        case VALUE_PROPERTY:
            return same_properties(left.property, right.property);
        case VALUE_PATH:
            return same_paths(left.path, right.path);
        case VALUE_SET:
            return same_members(left.set, NULL, right.set, NULL);
        case VALUE_LIST:
            return same_lists(left.list, right.list);
        case VALUE_MAP:
        case VALUE_TREE:
            return same_members(&left.map->keys, left.map->values, &right.map->keys,
                                right.map->values);
        case VALUE_ENTRY:
            return same_items(&left.entry->key, &right.entry->key, 1) &&
                   same_items(&left.entry->value, &right.entry->value, 1);
        case VALUE_SUBGRAPH:
            return same_members(left.subgraph->edges, NULL, right.subgraph->edges, NULL);
        case VALUE_TOKEN:
            return left.token == right.token;
        case VALUE_GEOMETRY:
            return same_bytes(left.geometry, VARSIZE(left.geometry), right.geometry,
                              VARSIZE(right.geometry));
        case VALUE_OPAQUE:
            return left.opaque == right.opaque;
        default:
            return left.integer == right.integer;
    }
}

static inline uint32
mix(uint64 hash, uint64 more)
{
    return (uint32) term_hash(hash * UINT64CONST(0x100000001B3) + more);
}

static uint32
hash_memory(const void *bytes, Size size)
{
    return hash_bytes(bytes, (int) size);
}

static uint32
hash_items(const Value *items, int count)
{
    uint32 hash = count;

    check_stack_depth();
    for (int i = 0; i < count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        hash = mix(hash, value_hash(items[i]));
    }
    return hash;
}

/* A sum, since the order of members must not count. values is NULL for a set. */
static uint32
hash_members(const ValueSet *set, const Value *values)
{
    uint32 hash = 0;

    for (int i = 0; i < set->members.count; i++)
        hash += mix(hash_items(&set->members.items[i], 1), values ? hash_items(&values[i], 1) : 0);
    return hash;
}

uint32
value_hash(Value value)
{
    switch (value.type)
    {
        case VALUE_NULL:
        case VALUE_OPAQUE:
            return 0;
        case VALUE_BOOLEAN:
            return value.boolean + 1;
        case VALUE_BIG_INTEGER:
        case VALUE_BIG_DECIMAL:
            return DatumGetUInt32(
                DirectFunctionCall1(hash_numeric, NumericGetDatum(value.numeric)));
        case VALUE_FLOAT:
        case VALUE_DOUBLE:
            return mix(0, real_bits(value));
        case VALUE_DATETIME:
        case VALUE_LOCAL_DATETIME:
        case VALUE_DATE:
        case VALUE_TIME:
        case VALUE_LOCAL_TIME:
            return hash_memory(value.datetime, offsetof(DateTime, zone));
        case VALUE_DURATION:
            return hash_memory(value.duration, sizeof(Duration));
        case VALUE_STRING:
            return hash_memory(value.string, value.length);
        case VALUE_UUID:
            return hash_memory(value.uuid, UUID_LEN);
        case VALUE_EDGE:
            return value.edge->id != TERM_NONE ? mix(0, value.edge->id)
                                               : hash_memory(value.edge, sizeof(ValueEdge));
        case VALUE_VERTEX_PROPERTY:
            return value.property->id != TERM_NONE
                       ? mix(0, value.property->id)
                       : mix(value_hash(value.property->owner), value.property->value);
        case VALUE_PROPERTY:
            return mix(value.property->key, value.property->value);
        case VALUE_PATH:
        case VALUE_LIST:
            return hash_items(value.list->items, value.list->count);
        case VALUE_SET:
            return hash_members(value.set, NULL);
        case VALUE_MAP:
        case VALUE_TREE:
            return hash_members(&value.map->keys, value.map->values);
        case VALUE_ENTRY:
            return mix(hash_items(&value.entry->key, 1), hash_items(&value.entry->value, 1));
        case VALUE_SUBGRAPH:
            return hash_members(value.subgraph->edges, NULL);
        case VALUE_TOKEN:
            return mix(0, value.token);
        case VALUE_GEOMETRY:
            return hash_memory(value.geometry, VARSIZE(value.geometry));
        default:
            return mix(0, value.integer);
    }
}
