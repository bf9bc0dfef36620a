/* within_index.c: hashes values by TinkerPop's equality, in which 1 is 1.0, and chains them. */
#include "graticule.h"

#include "common/hashfn.h"
#include "port/pg_bitutils.h"
#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "gremlin/predicate/within_index.h"
#include "value/property/number.h"

/* An index does not repay so few members, or so few tests. */
#define FEW_MEMBERS 8
#define FEW_TESTS 3

/* Members are numbered from one, so that zero can end a chain. */
typedef struct Link
{
    uint32 hash; /* of the member in this position */
    int32 next;  /* in that member's chain */
    int32 chain; /* the first member whose hash leads to this position */
} Link;

struct WithinIndex
{
    MemoryContext memory;
    const ValueList *members;
    int tests;
    int count;       /* of the members that have links */
    uint32 capacity; /* a power of two, or zero */
    Link *links;

    /* A Float equals the numbers that round to it, so once there is one, all are hashed as such. */
    bool as_floats;
};

WithinIndex *
within_index_create(void)
{
    WithinIndex *index = palloc(sizeof(WithinIndex));

    *index = (WithinIndex){CurrentMemoryContext};
    return index;
}

static uint32 equality_hash(WithinIndex *index, Value value);

static uint32
hash_number(WithinIndex *index, Value number)
{
    double real = number_to_double(number);

    index->as_floats |= number.type == VALUE_FLOAT;
    if (index->as_floats)
        real = (float) real;
    return value_hash(value_double(real == 0 ? 0 : real));
}

static uint32
hash_pair(WithinIndex *index, Value key, Value value)
{
    return murmurhash32(hash_combine(equality_hash(index, key), equality_hash(index, value)));
}

static uint32
equality_hash(WithinIndex *index, Value value)
{
    uint32 hash = 0;

    if (value_is_number(value))
        return hash_number(index, value);
    if (value.type == VALUE_DATETIME)
        return hash_pair(index, value_long(value.datetime->seconds),
                         value_long(value.datetime->nanos));
    if (value.type == VALUE_PROPERTY)
        return term_hash(value.property->key);
    if (!VALUE_TYPE_IN(value, VALUE_PATH, VALUE_ENTRY))
        return value_hash(value);

    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (value.type == VALUE_ENTRY)
        return hash_pair(index, value.entry->key, value.entry->value);
    if (value_is_map(value))
        for (int i = 0; i < map_count(value.map); i++)
            hash += hash_pair(index, map_key(value.map, i), value.map->values[i]);
    else
        for (int i = 0; i < value.list->count; i++)
            hash +=
                hash_pair(index, value_int(value.type == VALUE_SET ? 0 : i), value.list->items[i]);
    return hash;
}

static void
forget_members(void *argument)
{
    WithinIndex *index = argument;

    if (index->links != NULL)
        pfree(index->links);
    *index = (WithinIndex){index->memory};
}

/* Once the list is freed, another may come to have its address. */
static void
forget_when_freed(WithinIndex *index)
{
    MemoryContext owner = GetMemoryChunkContext(index->members->items);
    MemoryContext above = owner->parent;

    while (above != NULL && above != index->memory)
        above = above->parent;
    if (above == NULL)
        return;

    MemoryContextCallback *callback = MemoryContextAlloc(owner, sizeof(MemoryContextCallback));
    *callback = (MemoryContextCallback){.func = forget_members, .arg = index};
    MemoryContextRegisterResetCallback(owner, callback);
}

static void
start_links(WithinIndex *index)
{
    uint32 capacity = pg_nextpower2_32(index->members->count);

    memory_limit_reserve(capacity * sizeof(Link));

    Link *links = MemoryContextAllocZero(index->memory, capacity * sizeof(Link));
    if (index->links == NULL)
        forget_when_freed(index);
    else
        pfree(index->links);
    index->links = links;
    index->capacity = capacity;
    index->count = 0;
}

static Link *
link_of_hash(const WithinIndex *index, uint32 hash)
{
    return &index->links[hash & (index->capacity - 1)];
}

/* The first Float changes the hashes, so the links start again. */
static uint32
hash_for_links(WithinIndex *index, Value value)
{
    bool as_floats = index->as_floats;
    uint32 hash = equality_hash(index, value);

    if (index->as_floats == as_floats)
        return hash;
    start_links(index);
    return equality_hash(index, value);
}

static void
link_members(WithinIndex *index)
{
    if ((uint32) index->members->count > index->capacity)
        start_links(index);
    while (index->count < index->members->count)
    {
        int position = index->count;
        uint32 hash = hash_for_links(index, index->members->items[position]);

        CHECK_FOR_INTERRUPTS();
        if (position != index->count)
            continue;
        index->links[position].hash = hash;
        index->links[position].next = link_of_hash(index, hash)->chain;
        link_of_hash(index, hash)->chain = ++index->count;
    }
}

static bool
chain_has(WithinIndex *index, Value value, const TermReader *terms)
{
    link_members(index);

    uint32 hash = hash_for_links(index, value);

    link_members(index);
    for (int32 at = link_of_hash(index, hash)->chain; at != 0; at = index->links[at - 1].next)
    {
        CHECK_FOR_INTERRUPTS();
        if (index->links[at - 1].hash == hash &&
            value_equal(value, index->members->items[at - 1], terms))
            return true;
    }
    return false;
}

bool
within_index_has(WithinIndex *index, const ValueList *members, Value value, const TermReader *terms)
{
    if (members->count > FEW_MEMBERS)
    {
        if (members != index->members)
            forget_members(index);
        index->members = members;
        if (index->tests == FEW_TESTS)
            return chain_has(index, value, terms);
        index->tests++;
    }
    for (int i = 0; i < members->count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        if (value_equal(value, members->items[i], terms))
            return true;
    }
    return false;
}
