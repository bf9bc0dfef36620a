/* member_buckets.c: chains the members that share a hash, so that repeats take only one slot. */
#include "graticule.h"

#include "base/member_buckets.h"
#include "base/memory_limit.h"

void
member_buckets_add(MemberBuckets *buckets, uint32 hash, uint32 member)
{
    CHECK_FOR_INTERRUPTS();
    if (buckets->count == buckets->capacity)
    {
        MemoryContext caller = MemoryContextSwitchTo(buckets->memory);

        buckets->entries = array_grow(buckets->entries, &buckets->capacity, buckets->count + 1,
                                      sizeof(BucketEntry));
        MemoryContextSwitchTo(caller);
    }
    if (hash_index_is_full(&buckets->heads))
        hash_index_grow(&buckets->heads, buckets->memory);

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
