/* id_map.h: a count for each of some terms, in the order of their arrival. */
#ifndef GREMLIN_ID_MAP_H
#define GREMLIN_ID_MAP_H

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
    uint32 *slots; /* twice capacity; each is zero, or one more than an entry's position */
} IdMap;

extern void id_map_grow(IdMap *map);

static inline uint32 *
id_map_slot(const IdMap *map, TermId term)
{
    uint32 mask = 2 * map->capacity - 1;
    uint32 position = term_hash(term) & mask;

    while (map->slots[position] != 0 && map->entries[map->slots[position] - 1].term != term)
        position = (position + 1) & mask;
    return &map->slots[position];
}

/* Zero for a term that it does not have. */
static inline int64
id_map_get(const IdMap *map, TermId term)
{
    uint32 slot = map->count == 0 ? 0 : *id_map_slot(map, term);

    return slot == 0 ? 0 : map->entries[slot - 1].count;
}

/* Where the term's count lies, until the next term is added. It starts at zero. */
static inline int64 *
id_map_enter(IdMap *map, TermId term)
{
    if (unlikely(map->count == map->capacity))
        id_map_grow(map);

    uint32 *slot = id_map_slot(map, term);
    if (*slot == 0)
    {
        map->entries[map->count] = (IdMapEntry){term, 0};
        *slot = ++map->count;
    }
    return &map->entries[*slot - 1].count;
}

/* Orders the entries by term. Only id_map_clear may follow. */
extern void id_map_sort(IdMap *map);

extern void id_map_clear(IdMap *map);

/* A set of terms, which turns into a bitmap when it has many elements with small ids. */
typedef struct TermSet
{
    IdMap others; /* those that the bitmap has no place for */
    TermId base;
    uint64 span; /* the bitmap is for the ids from base to just below base + span */
    uint64 *bits;
} TermSet;

static inline TermSet
term_set_make(MemoryContext memory)
{
    return (TermSet){{memory}};
}

extern bool term_set_add_other(TermSet *set, TermId term);

/* True if the term is new. */
static inline bool
term_set_add(TermSet *set, TermId term)
{
    uint64 position = term - set->base;

    if (position >= set->span)
        return term_set_add_other(set, term);

    uint64 word = set->bits[position / 64];
    set->bits[position / 64] = word | UINT64CONST(1) << position % 64;
    return (word >> position % 64 & 1) == 0;
}

static inline bool
term_set_has(const TermSet *set, TermId term)
{
    uint64 position = term - set->base;

    if (position >= set->span)
        return id_map_get(&set->others, term) != 0;
    return (set->bits[position / 64] >> position % 64 & 1) != 0;
}

extern void term_set_clear(TermSet *set);

#endif
