/* within_index.c: hashes values by TinkerPop's equality, in which 1 is 1.0. */
#include "graticule.h"

#include "common/hashfn.h"
#include "utils/memutils.h"

#include "base/member_buckets.h"
#include "gremlin/predicate/within_index.h"
#include "value/property/number.h"

/* An index does not repay so few members, or so few tests. */
#define FEW_MEMBERS 8
#define FEW_TESTS 3

struct WithinIndex
{
    MemberBuckets buckets; /* of the first so many members */
    const ValueList *members;
    int tests;

    /* A Float equals the numbers that round to it, so once there is one, all are hashed as such. */
    bool as_floats;
};

WithinIndex *
within_index_create(void)
{
    WithinIndex *index = palloc(sizeof(WithinIndex));

    *index = (WithinIndex){{CurrentMemoryContext}};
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
    if (value_is_moment(value))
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

    member_buckets_free(&index->buckets);
    *index = (WithinIndex){index->buckets};
}

/* Once the list is freed, another may come to have its address. */
static void
forget_when_freed(WithinIndex *index)
{
    MemoryContext owner = GetMemoryChunkContext(index->members->items);
    MemoryContext above = owner->parent;

    while (above != NULL && above != index->buckets.memory)
        above = above->parent;
    if (above == NULL)
        return;

    MemoryContextCallback *callback = MemoryContextAlloc(owner, sizeof(MemoryContextCallback));
    *callback = (MemoryContextCallback){.func = forget_members, .arg = index};
    MemoryContextRegisterResetCallback(owner, callback);
}

/* The first Float changes the hashes, so the members are filed again. */
static uint32
hash_for_buckets(WithinIndex *index, Value value)
{
    bool as_floats = index->as_floats;
    uint32 hash = equality_hash(index, value);

    if (index->as_floats == as_floats)
        return hash;
    member_buckets_free(&index->buckets);
    return equality_hash(index, value);
}

static void
file_members(WithinIndex *index)
{
    MemberBuckets *buckets = &index->buckets;

    if (buckets->capacity < index->members->count)
        member_buckets_reserve(buckets, index->members->count);
    while (buckets->count < index->members->count)
    {
        int position = buckets->count;
        uint32 hash = hash_for_buckets(index, index->members->items[position]);

        if (position == buckets->count)
            member_buckets_add(buckets, hash, position);
    }
}

static bool
buckets_have(WithinIndex *index, Value value, const TermReader *terms)
{
    file_members(index);

    uint32 hash = hash_for_buckets(index, value);

    file_members(index);
    for (const BucketEntry *entry = bucket_first(&index->buckets, hash); entry != NULL;
         entry = bucket_next(&index->buckets, entry))
        if (value_equal(value, index->members->items[entry->member], terms))
            return true;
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
            return buckets_have(index, value, terms);
        if (++index->tests == FEW_TESTS)
            forget_when_freed(index);
    }
    for (int i = 0; i < members->count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        if (value_equal(value, members->items[i], terms))
            return true;
    }
    return false;
}
