/* collection.c: lists, and sets and maps that keep their order of insertion. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "value/property/value.h"

#define ITEM_LIMIT (1 << 25)

/* Up to this many members, looking at each is quicker than hashing. */
#define UNINDEXED_LIMIT 8

static void
check_capacity(int capacity)
{
    if (capacity > ITEM_LIMIT)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a list, set or map may hold at most %d items",
             ITEM_LIMIT);
    memory_limit_reserve(capacity * sizeof(Value));
}

static ValueList
empty_list(int capacity)
{
    check_capacity(capacity);
    return (ValueList){0, capacity, palloc(capacity * sizeof(Value))};
}

ValueList *
value_list_create(int capacity)
{
    ValueList *list = palloc(sizeof(ValueList));

    *list = empty_list(capacity);
    return list;
}

void
value_list_grow(ValueList *list)
{
    int capacity = Max(Min(list->capacity * 2, ITEM_LIMIT), Max(list->capacity + 1, 4));

    check_capacity(capacity);
    list->items = repalloc(list->items, capacity * sizeof(Value));
    list->capacity = capacity;
}

void
value_list_add_all(ValueList *list, const ValueList *items)
{
    for (int i = 0, count = items->count; i < count; i++)
        value_list_add(list, items->items[i]);
}

typedef struct RankedValue
{
    Value value;
    int position;
} RankedValue;

static int
compare_ranked(const void *a, const void *b, void *terms)
{
    const RankedValue *left = a;
    const RankedValue *right = b;
    int order = value_order(left->value, right->value, terms);

    CHECK_FOR_INTERRUPTS();
    return order != 0 ? order : left->position - right->position;
}

void
value_list_order(ValueList *list, const TermReader *terms)
{
    memory_limit_reserve(list->count * sizeof(RankedValue));

    RankedValue *ranked = palloc(list->count * sizeof(RankedValue));

    for (int i = 0; i < list->count; i++)
        ranked[i] = (RankedValue){list->items[i], i};
    qsort_arg(ranked, list->count, sizeof(RankedValue), compare_ranked, (void *) terms);
    for (int i = 0; i < list->count; i++)
        list->items[i] = ranked[i].value;
    pfree(ranked);
}

ValueSet *
set_create(int capacity)
{
    ValueSet *set = palloc(sizeof(ValueSet));

    *set = (ValueSet){empty_list(capacity)};
    return set;
}

ValueSet *
set_from_list(const ValueList *items)
{
    ValueSet *set = set_create(items->count);

    for (int i = 0; i < items->count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        set_add(set, items->items[i]);
    }
    return set;
}

static void
grow_index(ValueSet *set)
{
    hash_index_grow(&set->index, GetMemoryChunkContext(set->members.items));
    for (int i = set->index.count; i < set->members.count; i++)
        hash_index_add(&set->index, value_hash(set->members.items[i]), i);
}

static inline bool
is_same(Value left, Value right)
{
    if (left.type != right.type)
        return false;
    if (left.type == VALUE_VERTEX)
        return left.vertex == right.vertex;
    return (left.type != VALUE_STRING || left.length == right.length) && value_same(left, right);
}

static inline bool
member_matches(const void *set, uint32 position, const void *member)
{
    return is_same(((const ValueSet *) set)->members.items[position], *(const Value *) member);
}

int
set_find(const ValueSet *set, Value member)
{
    if (set->index.slots != NULL)
        return hash_index_find(&set->index, value_hash(member), member_matches, set, &member);
    for (int i = 0; i < set->members.count; i++)
    {
        if (is_same(set->members.items[i], member))
            return i;
    }
    return -1;
}

static int
find_or_add(ValueSet *set, Value member)
{
    int count = set->members.count;

    if (set->index.slots == NULL)
    {
        int position = set_find(set, member);

        if (position >= 0)
            return position;
        value_list_add(&set->members, member);
        if (count == UNINDEXED_LIMIT)
            grow_index(set);
        return count;
    }

    uint32 hash = value_hash(member);
    HashSlot *slot = hash_index_slot(&set->index, hash, member_matches, set, &member);

    if (slot->number != 0)
        return (int) slot->number - 1;
    value_list_add(&set->members, member);
    hash_index_fill(&set->index, slot, hash, count);
    if (hash_index_is_full(&set->index))
        grow_index(set);
    return count;
}

bool
set_add(ValueSet *set, Value member)
{
    int count = set->members.count;

    return find_or_add(set, member) == count;
}

ValueMap *
map_create(int capacity)
{
    ValueMap *map = palloc(sizeof(ValueMap));

    map->keys = (ValueSet){empty_list(capacity)};
    map->values = palloc(capacity * sizeof(Value));
    return map;
}

Value *
map_find(const ValueMap *map, Value key)
{
    int position = set_find(&map->keys, key);

    return position < 0 ? NULL : &map->values[position];
}

Value
map_member(const ValueMap *map, const char *key)
{
    const Value *found = map_find(map, value_cstring(key));

    return found != NULL ? *found : value_null();
}

Value *
map_slot(ValueMap *map, Value key, bool *added)
{
    int count = map_count(map);
    int capacity = map->keys.members.capacity;
    int position = find_or_add(&map->keys, key);

    if (map->keys.members.capacity != capacity)
        map->values = repalloc(map->values, map->keys.members.capacity * sizeof(Value));
    if (position == count)
        map->values[position] = value_null();
    if (added != NULL)
        *added = position == count;
    return &map->values[position];
}

void
map_put(ValueMap *map, Value key, Value value)
{
    *map_slot(map, key, NULL) = value;
}

ValueList *
map_entries(const ValueMap *map)
{
    ValueList *entries = value_list_create(map_count(map));

    for (int i = 0; i < map_count(map); i++)
    {
        query_tick();
        value_list_add(entries, value_entry(map_key(map, i), map->values[i]));
    }
    return entries;
}

const ValueList *
value_items(Value value)
{
    if (value_is_sequence(value))
        return value.list;
    if (value_is_map(value))
        return map_entries(value.map);

    ValueList *only = value_list_create(1);

    value_list_add(only, value);
    return only;
}
