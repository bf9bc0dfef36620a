/* id_set.h: sets of ids, as sorted arrays and as bitmaps. */
#ifndef VALUE_ID_SET_H
#define VALUE_ID_SET_H

#include "value/id_map.h"

extern void ids_sort(TermId *ids, int64 count);

/* Sorts ids and drops repeats. Returns how many are left. */
extern int64 ids_sort_distinct(TermId *ids, int64 count);

/* The place of the first of count ascending ids that is at least id; count if there is none. */
static inline int64
ids_lower_bound(const TermId *ids, int64 count, TermId id)
{
    const TermId *base = ids;

    if (count == 0)
        return 0;
    for (; count > 1; count -= count / 2)
        base += base[count / 2 - 1] < id ? count / 2 : 0;
    return base - ids + (*base < id);
}

static inline bool
ids_contain(const TermId *ids, int64 count, TermId id)
{
    int64 place = ids_lower_bound(ids, count, id);

    return place < count && ids[place] == id;
}

#define ID_WORD_BITS 64

/* The words of a bitmap: in an array where the ids are small and have one tag, or else hashed. */
typedef struct IdSet
{
    IdMap words;   /* by id / ID_WORD_BITS, those that the array has no place for */
    uint64 hashed; /* how many ids those hold */
    TermId base;
    uint64 span; /* the array is for the ids from base to just below base + span */
    uint64 *bits;
    bool is_frugal;
} IdSet;

/* For a query's inner loops: soon turns to the array, and is held to graticule.memory_limit. */
static inline IdSet
id_set_make(MemoryContext memory)
{
    return (IdSet){{memory}};
}

/* A frugal set, whose array is no larger than the hashed words were. It does not check the limit.
 */
extern IdSet *id_set_create(MemoryContext memory);
extern void id_set_free(IdSet *set);

extern void id_set_clear(IdSet *set);

extern bool id_set_add_hashed(IdSet *set, uint64 id);

/* True if the id is new. */
static inline bool
id_set_add(IdSet *set, uint64 id)
{
    uint64 position = id - set->base;

    if (position >= set->span)
        return id_set_add_hashed(set, id);

    uint64 word = set->bits[position / ID_WORD_BITS];

    set->bits[position / ID_WORD_BITS] = word | UINT64CONST(1) << id % ID_WORD_BITS;
    return (word >> id % ID_WORD_BITS & 1) == 0;
}

/* A bit for each of the ids from number * ID_WORD_BITS on, the first lowest. */
static inline uint64
id_set_word(const IdSet *set, uint64 number)
{
    uint64 position = number * ID_WORD_BITS - set->base;

    return position < set->span ? set->bits[position / ID_WORD_BITS]
                                : (uint64) id_map_get(&set->words, number);
}

static inline bool
id_set_contains(const IdSet *set, uint64 id)
{
    return (id_set_word(set, id / ID_WORD_BITS) >> id % ID_WORD_BITS & 1) != 0;
}

#endif
