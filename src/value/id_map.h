/* id_map.h: a count for each of some terms, in the order of their arrival. */
#ifndef VALUE_ID_MAP_H
#define VALUE_ID_MAP_H

#include "base/hash_index.h"
#include "value/term.h"

typedef struct IdMapEntry
{
    TermId term;
    int64 count;
} IdMapEntry;

/* Zeroed but for memory, it is empty. */
typedef struct IdMap
{
    MemoryContext memory;
    IdMapEntry *entries;
    uint32 count;
    uint32 capacity;
    HashIndex index;
} IdMap;

/* Makes more room, and if limited, within graticule.memory_limit. */
extern void id_map_grow(IdMap *map, bool limited);

static inline bool
id_map_matches(const void *map, uint32 position, const void *term)
{
    return ((const IdMap *) map)->entries[position].term == *(const TermId *) term;
}

/* Zero for a term that it does not have. */
static inline int64
id_map_get(const IdMap *map, TermId term)
{
    int64 position = hash_index_find(&map->index, term_hash(term), id_map_matches, map, &term);

    return position < 0 ? 0 : map->entries[position].count;
}

/* Where the term's count lies, until the next term is added. It starts at zero. */
static inline int64 *
id_map_enter(IdMap *map, TermId term)
{
    if (unlikely(map->count == map->capacity))
        id_map_grow(map, true);

    uint32 hash = term_hash(term);
    HashSlot *slot = hash_index_slot(&map->index, hash, id_map_matches, map, &term);

    if (slot->number == 0)
    {
        map->entries[map->count] = (IdMapEntry){term, 0};
        hash_index_fill(&map->index, slot, hash, map->count++);
    }
    return &map->entries[slot->number - 1].count;
}

/* Orders the entries by term. Only id_map_clear or id_map_free may follow. */
extern void id_map_sort(IdMap *map);

/* Both leave it empty and usable. Clearing keeps the memory, unless little of it was used. */
extern void id_map_clear(IdMap *map);
extern void id_map_free(IdMap *map);

#endif
