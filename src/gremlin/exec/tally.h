/* tally.h: a count for each of some terms, in the order of their arrival. */
#ifndef GREMLIN_TALLY_H
#define GREMLIN_TALLY_H

#include "value/term.h"

typedef struct TallyEntry
{
    TermId term;
    int64 count;
} TallyEntry;

/* Zeroed but for memory, it is empty. */
typedef struct Tally
{
    MemoryContext memory;
    TallyEntry *entries;
    uint32 count;
    uint32 capacity;
    uint32 *slots; /* twice capacity; each is zero, or one more than an entry's position */
} Tally;

extern void tally_grow(Tally *tally);

static inline uint32 *
tally_slot(const Tally *tally, TermId term)
{
    uint32 mask = 2 * tally->capacity - 1;
    uint32 position = term_hash(term) & mask;

    while (tally->slots[position] != 0 && tally->entries[tally->slots[position] - 1].term != term)
        position = (position + 1) & mask;
    return &tally->slots[position];
}

/* Zero for a term that it does not have. */
static inline int64
tally_count(const Tally *tally, TermId term)
{
    uint32 slot = tally->count == 0 ? 0 : *tally_slot(tally, term);

    return slot == 0 ? 0 : tally->entries[slot - 1].count;
}

/* Where the term's count lies, until the next term is added. It starts at zero. */
static inline int64 *
tally_enter(Tally *tally, TermId term)
{
    if (unlikely(tally->count == tally->capacity))
        tally_grow(tally);

    uint32 *slot = tally_slot(tally, term);
    if (*slot == 0)
    {
        tally->entries[tally->count] = (TallyEntry){term, 0};
        *slot = ++tally->count;
    }
    return &tally->entries[*slot - 1].count;
}

/* Orders the entries by term. Only tally_clear may follow. */
extern void tally_sort(Tally *tally);

extern void tally_clear(Tally *tally);

/* A set of terms, which turns into a bitmap when it has many elements with small ids. */
typedef struct TermSet
{
    Tally others; /* those that the bitmap has no place for */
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
        return tally_count(&set->others, term) != 0;
    return (set->bits[position / 64] >> position % 64 & 1) != 0;
}

extern void term_set_clear(TermSet *set);

#endif
