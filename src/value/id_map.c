/* id_map.c: grows, sorts and empties maps. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "value/id_map.h"

#define FIRST_CAPACITY 32
#define RADIX_BITS 8
#define RADIX (1 << RADIX_BITS)

void
id_map_grow(IdMap *map, bool limited)
{
    bool is_large = map->capacity >= FIRST_CAPACITY * 64;
    Size capacity = Max((Size) map->capacity * (is_large ? 2 : 4), FIRST_CAPACITY);
    Size size = capacity * sizeof(IdMapEntry);

    if (limited && is_large)
        memory_limit_reserve(size);
    hash_index_resize(&map->index, map->memory, capacity);
    map->entries = map->entries == NULL ? MemoryContextAlloc(map->memory, size)
                                        : repalloc_huge(map->entries, size);
    map->capacity = capacity;
}

/* A radix sort, over only the bytes in which the terms differ: two or three, as a rule. */
void
id_map_sort(IdMap *map)
{
    TermId differing = 0;
    bool sorted = true;

    for (uint32 i = 1; i < map->count; i++)
    {
        differing |= map->entries[i].term ^ map->entries[0].term;
        sorted &= map->entries[i - 1].term < map->entries[i].term;
    }
    if (sorted)
        return;

    IdMapEntry *from = map->entries;
    IdMapEntry *spare = MemoryContextAlloc(map->memory, map->count * sizeof(IdMapEntry));
    IdMapEntry *to = spare;
    for (int shift = 0; shift < 64; shift += RADIX_BITS)
    {
        if ((differing >> shift) % RADIX == 0)
            continue;

        uint32 starts[RADIX + 1] = {0};
        CHECK_FOR_INTERRUPTS();
        for (uint32 i = 0; i < map->count; i++)
            starts[(from[i].term >> shift) % RADIX + 1]++;
        for (int digit = 1; digit < RADIX; digit++)
            starts[digit] += starts[digit - 1];
        for (uint32 i = 0; i < map->count; i++)
            to[starts[(from[i].term >> shift) % RADIX]++] = from[i];

        IdMapEntry *filled = to;
        to = from;
        from = filled;
    }
    if (from == spare)
        memcpy(map->entries, spare, map->count * sizeof(IdMapEntry));
    pfree(spare);
}

void
id_map_clear(IdMap *map)
{
    if (map->count == 0)
        return;
    hash_index_clear(&map->index);
    map->count = 0;
    if (map->index.size == 0)
        id_map_free(map);
}

void
id_map_free(IdMap *map)
{
    hash_index_free(&map->index);
    if (map->entries != NULL)
        pfree(map->entries);
    *map = (IdMap){map->memory};
}
