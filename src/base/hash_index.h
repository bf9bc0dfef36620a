/*
 * hash_index.h: an open-addressed index over items that its owner keeps in an array.
 *
 * A slot holds only a hash and a position, so the items stay in their order of arrival, growing
 * needs none of them, and one table serves items of any type.
 */
#ifndef BASE_HASH_INDEX_H
#define BASE_HASH_INDEX_H

typedef struct HashSlot
{
    uint32 hash;
    uint32 number; /* the item's position plus one; 0 in an empty slot */
} HashSlot;

/* Zeroed, it is empty and full: it must grow before anything is added. */
typedef struct HashIndex
{
    HashSlot *slots;
    uint32 size; /* zero, or a power of two that is at least twice count */
    uint32 count;
} HashIndex;

/* Whether the owner's item in this position is the one sought. */
typedef bool (*HashMatch)(const void *owner, uint32 position, const void *key);

/*
 * The slot of the item that matches, or else the empty one where it belongs. The index must have
 * slots. With a NULL matches, equal hashes are enough. Inlined, so that matches is too.
 */
static pg_attribute_always_inline HashSlot *
hash_index_slot(const HashIndex *index, uint32 hash, HashMatch matches, const void *owner,
                const void *key)
{
    for (uint32 mask = index->size - 1, i = hash & mask;; i = (i + 1) & mask)
    {
        HashSlot *slot = &index->slots[i];

        if (slot->number == 0 ||
            (slot->hash == hash && (matches == NULL || matches(owner, slot->number - 1, key))))
            return slot;
    }
}

/* The position of the item that matches, or -1. */
static pg_attribute_always_inline int64
hash_index_find(const HashIndex *index, uint32 hash, HashMatch matches, const void *owner,
                const void *key)
{
    if (index->count == 0)
        return -1;
    return (int64) hash_index_slot(index, hash, matches, owner, key)->number - 1;
}

static inline bool
hash_index_is_full(const HashIndex *index)
{
    return index->count >= index->size / 2;
}

/* Takes an empty slot that hash_index_slot gave. The index must not be full. */
static inline void
hash_index_fill(HashIndex *index, HashSlot *slot, uint32 hash, uint32 position)
{
    *slot = (HashSlot){hash, position + 1};
    index->count++;
}

/* Ahead of a search, so that it need not wait for memory. */
static inline void
hash_index_prefetch(const HashIndex *index, uint32 hash)
{
    if (index->count > 0)
        __builtin_prefetch(&index->slots[hash & (index->size - 1)]);
}

/* The position that a search would most likely find, or else 0. The index must have slots. */
static inline uint32
hash_index_guess(const HashIndex *index, uint32 hash)
{
    HashSlot slot = index->slots[hash & (index->size - 1)];

    return (slot.number - 1) & -(uint32) ((slot.hash == hash) & (slot.number != 0));
}

/* Makes room for capacity items in all, a power of two. It is not held to the memory limit. */
extern void hash_index_resize(HashIndex *index, MemoryContext memory, Size capacity);

/* Doubles the room, within graticule.memory_limit. */
extern void hash_index_grow(HashIndex *index, MemoryContext memory);

/* Adds an item that matches no other. The index must not be full. */
extern void hash_index_add(HashIndex *index, uint32 hash, uint32 position);

/* Removes an item that is there. */
extern void hash_index_remove(HashIndex *index, uint32 hash, uint32 position);

/* Both remove all items. Clearing may free the slots, and then the index is full. */
extern void hash_index_wipe(HashIndex *index);
extern void hash_index_clear(HashIndex *index);

extern void hash_index_free(HashIndex *index);

#endif
