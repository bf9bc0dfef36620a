/* id_map.c: grows, sorts and empties maps. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "gremlin/exec/id_map.h"

#define FIRST_CAPACITY 32
#define RADIX_BITS 8
#define RADIX (1 << RADIX_BITS)
#define BITS_FOR_A_TERM UINT64CONST(8192)
#define BITMAP_LIMIT (UINT64CONST(1) << 27)

void
id_map_grow(IdMap *map)
{
    uint32 capacity = map->capacity == 0 ? FIRST_CAPACITY : map->capacity * 4;
    Size size = capacity * sizeof(IdMapEntry);

    if (capacity > FIRST_CAPACITY * 64)
    {
        capacity /= 2;
        size /= 2;
        memory_limit_reserve(size);
    }
    if (map->entries == NULL)
        map->entries = MemoryContextAlloc(map->memory, size);
    else
    {
        map->entries = repalloc(map->entries, size);
        pfree(map->slots);
    }
    map->capacity = capacity;
    map->slots = MemoryContextAllocZero(map->memory, 2 * sizeof(uint32) * capacity);
    for (uint32 i = 0; i < map->count; i++)
        *id_map_slot(map, map->entries[i].term) = i + 1;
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

/* A table much larger than its last use is dropped, since wiping it would cost more than that. */
void
id_map_clear(IdMap *map)
{
    if (map->count == 0)
        return;
    if (map->capacity > FIRST_CAPACITY && map->count < map->capacity / 64)
    {
        pfree(map->entries);
        pfree(map->slots);
        *map = (IdMap){map->memory};
        return;
    }
    memset(map->slots, 0, 2 * sizeof(uint32) * map->capacity);
    map->count = 0;
}

/* Widens the bitmap to the terms that have the first one's tag, if that costs little for each. */
static void
consider_bitmap(TermSet *set)
{
    IdMap *others = &set->others;
    TermTag tag = term_tag(set->span != 0 ? set->base : others->entries[0].term);
    uint64 highest = 0;

    for (uint32 i = 0; i < others->count; i++)
        if (term_tag(others->entries[i].term) == tag)
            highest = Max(highest, term_payload(others->entries[i].term));
    if (highest < set->span || highest > Max(others->count * BITS_FOR_A_TERM, set->span * 4) ||
        highest > BITMAP_LIMIT)
        return;

    uint64 words = highest / 32 + 1;
    uint64 *bits = MemoryContextAllocZero(others->memory, words * sizeof(uint64));
    if (set->bits != NULL)
    {
        memcpy(bits, set->bits, set->span / 8);
        pfree(set->bits);
    }

    IdMap old = *others;
    *set = (TermSet){{old.memory}, term_make(tag, 0), words * 64, bits};
    for (uint32 i = 0; i < old.count; i++)
        if (old.entries[i].term - set->base < set->span)
            term_set_add(set, old.entries[i].term);
        else
            *id_map_enter(others, old.entries[i].term) = 1;
    pfree(old.entries);
    pfree(old.slots);
}

bool
term_set_add_other(TermSet *set, TermId term)
{
    int64 *count = id_map_enter(&set->others, term);

    if (*count != 0)
        return false;
    *count = 1;
    if (set->others.count == set->others.capacity)
        consider_bitmap(set);
    return true;
}

void
term_set_clear(TermSet *set)
{
    id_map_clear(&set->others);
    if (set->bits != NULL)
        pfree(set->bits);
    *set = (TermSet){set->others};
}
