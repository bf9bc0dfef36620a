/* hash_index.c: grows and empties an index, and keeps its linear probes unbroken. */
#include "graticule.h"

#include "base/hash_index.h"
#include "base/memory_limit.h"

#define FIRST_CAPACITY 16
#define SLOTS_BETWEEN_CHECKS 65536
#define MAX_CAPACITY ((Size) 1 << 30)

/* Wiping slots of which fewer than one in so many were used costs more than growing again. */
#define SPARSE_USE 128

static inline void
place(HashSlot *slots, uint32 size, HashSlot slot)
{
    uint32 i = slot.hash & (size - 1);

    while (slots[i].number != 0)
        i = (i + 1) & (size - 1);
    slots[i] = slot;
}

void
hash_index_resize(HashIndex *index, MemoryContext memory, Size capacity)
{
    if (capacity > MAX_CAPACITY)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "too many items to hold in one hash table");

    uint32 size = 2 * capacity;
    HashSlot *slots = MemoryContextAllocExtended(memory, size * sizeof(HashSlot),
                                                 MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO);

    for (uint32 start = 0; start < index->size; start += SLOTS_BETWEEN_CHECKS)
    {
        const HashSlot *old = index->slots + start;

        CHECK_FOR_INTERRUPTS();
        for (const HashSlot *end = old + Min(index->size, SLOTS_BETWEEN_CHECKS); old < end; old++)
            if (old->number != 0)
                place(slots, size, *old);
    }
    if (index->slots != NULL)
        pfree(index->slots);
    index->slots = slots;
    index->size = size;
}

void
hash_index_grow(HashIndex *index, MemoryContext memory)
{
    Size capacity = Max(index->size, FIRST_CAPACITY);

    memory_limit_reserve(2 * capacity * sizeof(HashSlot));
    hash_index_resize(index, memory, capacity);
}

void
hash_index_add(HashIndex *index, uint32 hash, uint32 position)
{
    place(index->slots, index->size, (HashSlot){hash, position + 1});
    index->count++;
}

void
hash_index_remove(HashIndex *index, uint32 hash, uint32 position)
{
    uint32 mask = index->size - 1;
    uint32 i = hash & mask;

    while (index->slots[i].number != position + 1)
        i = (i + 1) & mask;
    index->slots[i].number = 0;
    index->count--;

    /* The gap would hide the slots after it from a search that starts before it. */
    for (i = (i + 1) & mask; index->slots[i].number != 0; i = (i + 1) & mask)
    {
        HashSlot slot = index->slots[i];

        index->slots[i].number = 0;
        place(index->slots, index->size, slot);
    }
}

void
hash_index_wipe(HashIndex *index)
{
    if (index->count > 0)
        memset(index->slots, 0, index->size * sizeof(HashSlot));
    index->count = 0;
}

void
hash_index_clear(HashIndex *index)
{
    if (index->count > 0 && index->count < index->size / SPARSE_USE)
        hash_index_free(index);
    else
        hash_index_wipe(index);
}

void
hash_index_free(HashIndex *index)
{
    if (index->slots != NULL)
        pfree(index->slots);
    *index = (HashIndex){0};
}
