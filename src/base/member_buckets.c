/* member_buckets.c: chains the members that share a hash, so that repeats take only one slot. */
#include "graticule.h"

#include "port/pg_bitutils.h"

#include "base/member_buckets.h"
#include "base/memory_limit.h"

void
member_buckets_reserve(MemberBuckets *buckets, int64 count)
{
    if (count <= buckets->capacity)
        return;

    Size capacity = pg_nextpower2_64(count);
    MemoryContext caller = MemoryContextSwitchTo(buckets->memory);
    int64 room = buckets->capacity;

    memory_limit_reserve(2 * capacity * sizeof(HashSlot));
    hash_index_resize(&buckets->heads, buckets->memory, capacity);
    buckets->entries = array_grow(buckets->entries, &room, capacity, sizeof(BucketEntry));
    buckets->capacity = capacity;
    MemoryContextSwitchTo(caller);
}

void
member_buckets_add(MemberBuckets *buckets, uint32 hash, uint32 member)
{
    CHECK_FOR_INTERRUPTS();
    if (buckets->count == buckets->capacity)
        member_buckets_reserve(buckets, buckets->count + 1);

    HashSlot *head = hash_index_slot(&buckets->heads, hash, NULL, NULL, NULL);

    buckets->entries[buckets->count] = (BucketEntry){member, head->number};
    if (head->number == 0)
        hash_index_fill(&buckets->heads, head, hash, buckets->count++);
    else
        head->number = ++buckets->count;
}

void
member_buckets_free(MemberBuckets *buckets)
{
    hash_index_free(&buckets->heads);
    if (buckets->entries != NULL)
        pfree(buckets->entries);
    *buckets = (MemberBuckets){buckets->memory};
}
