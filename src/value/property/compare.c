/* compare.c: TinkerPop's equality, comparability and orderability. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/text.h"
#include "geometry/geometry.h"
#include "value/property/number.h"

/*
 * One walk serves both kinds of comparison. It yields the total order, and notes on the way
 * whether it met a pair that comparability has no answer for.
 */
typedef struct Walk
{
    const TermReader *terms;
    bool exhaustive; /* a later pair can still make two lists incomparable */
    bool incomparable;
} Walk;

static int compare(Walk *walk, Value left, Value right);

#define THREE_WAY(left, right) (((left) > (right)) - ((left) < (right)))

/* Families order as their types are listed. A date without an offset is compared as in UTC. */
static ValueType
family(Value value)
{
    if (value_has_date(value))
        return VALUE_DATETIME;
    return value_is_number(value) ? VALUE_BYTE : value_is_map(value) ? VALUE_MAP : value.type;
}

static int
compare_items(Walk *walk, const ValueList *left, const ValueList *right)
{
    int order = 0;

    check_stack_depth();
    for (int i = 0; i < Min(left->count, right->count); i++)
    {
        int pair = compare(walk, left->items[i], right->items[i]);

        CHECK_FOR_INTERRUPTS();
        order = order != 0 ? order : pair;
        if (walk->exhaustive ? walk->incomparable : order != 0)
            return order;
    }
    return order != 0 ? order : THREE_WAY(left->count, right->count);
}

static int
compare_pairs(Walk *walk, Value left_key, Value left_value, Value right_key, Value right_value)
{
    return compare_items(walk, &(ValueList){2, 2, (Value[]){left_key, left_value}},
                         &(ValueList){2, 2, (Value[]){right_key, right_value}});
}

static ValueList *
sorted_members(Value collection, const TermReader *terms)
{
    ValueList *members;

    if (value_is_map(collection))
        members = map_entries(collection.map);
    else
    {
        members = value_list_create(collection.list->count);
        value_list_add_all(members, collection.list);
    }
    value_list_order(members, terms);
    return members;
}

static void
free_members(ValueList *members, bool own_entries)
{
    for (int i = 0; own_entries && i < members->count; i++)
        pfree((void *) members->items[i].entry);
    pfree(members->items);
    pfree(members);
}

/* A sort calls this again and again, so it leaves no garbage. */
static int
compare_unordered(Walk *walk, Value left, Value right)
{
    check_stack_depth();

    ValueList *left_members = sorted_members(left, walk->terms);
    ValueList *right_members = sorted_members(right, walk->terms);
    int order = compare_items(walk, left_members, right_members);

    free_members(left_members, value_is_map(left));
    free_members(right_members, value_is_map(right));
    return order;
}

/* Compares one or two terms a side by value. Reading them allocates, and a sort asks often. */
static int
compare_terms(Walk *walk, const TermId *left, const TermId *right, int count)
{
    MemoryContext scratch =
        AllocSetContextCreate(CurrentMemoryContext, "compared terms", ALLOCSET_SMALL_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(scratch);
    Value left_values[2];
    Value right_values[2];

    for (int i = 0; i < count; i++)
    {
        left_values[i] = value_read_term(walk->terms, left[i]);
        right_values[i] = value_read_term(walk->terms, right[i]);
    }

    int order = compare_items(walk, &(ValueList){count, count, left_values},
                              &(ValueList){count, count, right_values});

    MemoryContextSwitchTo(caller);
    MemoryContextDelete(scratch);
    return order;
}

static int
compare_properties(Walk *walk, const ValueProperty *left, const ValueProperty *right)
{
    return compare_terms(walk, (TermId[]){left->key, left->value},
                         (TermId[]){right->key, right->value}, 2);
}

static int
compare_elements(Walk *walk, Value left, Value right)
{
    TermId a = value_element_term(left);
    TermId b = value_element_term(right);

    if (a != TERM_NONE && b != TERM_NONE)
    {
        /* Whole-number ids lie in the term. */
        if (a == b || (!term_in_dictionary(a) && !term_in_dictionary(b)))
            return THREE_WAY(a, b);
        return compare_terms(walk, &a, &b, 1);
    }
    if (a != b)
        return THREE_WAY(a, b);

    /* Elements of an RDF graph that have no id order by their facts. */
    if (left.type == VALUE_EDGE)
        return memcmp(left.edge, right.edge, sizeof(ValueEdge));

    int order = compare(walk, left.property->owner, right.property->owner);

    return order != 0 ? order : compare_properties(walk, left.property, right.property);
}

/* Java takes a UUID for two signed numbers. */
static int
compare_uuids(const pg_uuid_t *left, const pg_uuid_t *right)
{
    for (int i = 0; i < UUID_LEN; i++)
    {
        int sign_bit = i % 8 == 0 ? 0x80 : 0;

        if (left->data[i] != right->data[i])
            return (left->data[i] ^ sign_bit) - (right->data[i] ^ sign_bit);
    }
    return 0;
}

static int
compare_tokens(Walk *walk, Token left, Token right)
{
    int order = strcmp(token_family(left), token_family(right));

    walk->incomparable |= order != 0;
    return order != 0 ? order : THREE_WAY(left, right);
}

/* These can be equal, but neither is ever less than the other. */
static int
compare_unranked(Walk *walk, Value left, Value right)
{
    if (value_same(left, right))
        return 0;
    walk->incomparable = true;
    if (left.type == VALUE_GEOMETRY)
        return geometry_compare((const Geometry *) left.geometry,
                                (const Geometry *) right.geometry);
    return THREE_WAY(value_hash(left), value_hash(right));
}

static int
compare(Walk *walk, Value left, Value right)
{
    if (family(left) != family(right))
    {
        walk->incomparable = true;
        return THREE_WAY(family(left), family(right));
    }
    switch (family(left))
    {
        case VALUE_NULL:
            return 0;
        case VALUE_BOOLEAN:
            return THREE_WAY(left.boolean, right.boolean);
        case VALUE_BYTE:
            walk->incomparable |= value_is_nan(left) || value_is_nan(right);
            return number_compare(left, right);
        case VALUE_DATETIME:
        case VALUE_TIME:
        case VALUE_LOCAL_TIME:
            return datetime_compare(*left.datetime, *right.datetime);
        case VALUE_DURATION:
            return duration_compare(*left.duration, *right.duration);
        case VALUE_STRING:
            return utf8_compare(left.string, left.length, right.string, right.length);
        case VALUE_UUID:
            return compare_uuids(left.uuid, right.uuid);
        case VALUE_VERTEX:
        case VALUE_EDGE:
        case VALUE_VERTEX_PROPERTY:
            return compare_elements(walk, left, right);
        case VALUE_PROPERTY:
            return compare_properties(walk, left.property, right.property);
        case VALUE_PATH:
        case VALUE_LIST:
            return compare_items(walk, left.list, right.list);
        case VALUE_SET:
        case VALUE_MAP:
            return compare_unordered(walk, left, right);
        case VALUE_ENTRY:
            return compare_pairs(walk, left.entry->key, left.entry->value, right.entry->key,
                                 right.entry->value);
        case VALUE_TOKEN:
            return compare_tokens(walk, left.token, right.token);
        default:
            return compare_unranked(walk, left, right);
    }
}

/* So that order(local).by(keys) sorts T.id and T.label among the other keys of an element. */
static inline Value
token_as_name(Value value)
{
    return value.type == VALUE_TOKEN ? value_cstring(token_name(value.token)) : value;
}

int
value_order(Value left, Value right, const TermReader *terms)
{
    if (value_is_integer(left) && value_is_integer(right))
        return THREE_WAY(left.integer, right.integer);
    return compare(&(Walk){terms}, token_as_name(left), token_as_name(right));
}

Comparison
value_compare(Value left, Value right, const TermReader *terms)
{
    if (value_is_integer(left) && value_is_integer(right))
        return THREE_WAY(left.integer, right.integer);

    Walk walk = {terms, .exhaustive = true};
    int order = compare(&walk, left, right);

    return walk.incomparable ? COMPARISON_NONE : THREE_WAY(order, 0);
}

bool
value_equal(Value left, Value right, const TermReader *terms)
{
    if (left.type == VALUE_STRING || value_is_element(left))
        return value_same(left, right);
    if (value_is_sequence(left) && left.type == right.type && left.list->count != right.list->count)
        return false;

    Walk walk = {terms};

    return compare(&walk, left, right) == 0 && !walk.incomparable;
}
