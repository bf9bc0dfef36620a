/*
 * member_buckets.h: the members of a long IN list, filed so that a value is compared with few.
 *
 * Each language has an equality of its own, in which 1 is 1.0. It gives every member a hash that
 * equal values share, and its own comparison decides among the members of one bucket.
 */
#ifndef BASE_MEMBER_BUCKETS_H
#define BASE_MEMBER_BUCKETS_H

#include "base/hash_index.h"

typedef struct BucketEntry
{
    uint32 member; /* its position in the caller's list */
    uint32 next;   /* the position of the bucket's next entry plus one, or zero */
} BucketEntry;

/* Zeroed but for memory, it is empty. */
typedef struct MemberBuckets
{
    MemoryContext memory;
    HashIndex heads;
    BucketEntry *entries;
    int64 count;
    int64 capacity;
} MemberBuckets;

/* Makes room at once for so many entries in all, which spares it growing step by step. */
extern void member_buckets_reserve(MemberBuckets *buckets, int64 count);

/* A member may be filed under several hashes. Held to graticule.memory_limit. */
extern void member_buckets_add(MemberBuckets *buckets, uint32 hash, uint32 member);

/* Frees its memory, and leaves it empty. */
extern void member_buckets_free(MemberBuckets *buckets);

/* These walk the entries under one hash, and give NULL after the last. */
static inline const BucketEntry *
bucket_first(const MemberBuckets *buckets, uint32 hash)
{
    int64 position = hash_index_find(&buckets->heads, hash, NULL, NULL, NULL);

    return position < 0 ? NULL : &buckets->entries[position];
}

static inline const BucketEntry *
bucket_next(const MemberBuckets *buckets, const BucketEntry *entry)
{
    CHECK_FOR_INTERRUPTS();
    return entry->next == 0 ? NULL : &buckets->entries[entry->next - 1];
}

#endif
