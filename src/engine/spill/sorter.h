/*
 * sorter.h: a stable sort of rows of ids, in memory while there is room and then by merging runs
 * on disk. Every operator that spills does so through it.
 */
#ifndef ENGINE_SORTER_H
#define ENGINE_SORTER_H

#include "engine/engine.h"

#define NO_LIMIT (-1)

/* Rank and prefix decide most comparisons without following a pointer. The rest is the language's.
 */
typedef struct SortKey
{
    int rank;
    int length;
    uint64 prefix;
    TermId id;
    const void *detail;
} SortKey;

/* A language's total order of terms. */
typedef struct TermOrder
{
    /* id may be TERM_NONE. Allocates in the current memory context, if at all. */
    SortKey (*make_key)(void *state, TermId id);
    void (*free_key)(SortKey *key);

    /* For two ids whose keys have the same rank and prefix. */
    int (*compare_details)(const SortKey *a, const SortKey *b);
    void *state;
} TermOrder;

static inline int
sort_key_compare(const SortKey *a, const SortKey *b,
                 int (*compare_details)(const SortKey *, const SortKey *))
{
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->prefix != b->prefix)
        return a->prefix < b->prefix ? -1 : 1;
    return a->id == b->id ? 0 : compare_details(a, b);
}

typedef struct SortOrder
{
    int width;              /* of a row */
    int key_count;          /* it is sorted by this many ids at its start, and at least one */
    const bool *descending; /* by key; NULL for none */
    const TermOrder *terms; /* NULL to sort by the ids themselves */
    int64 wanted;           /* later rows may be dropped; NO_LIMIT for all */
} SortOrder;

typedef struct Sorter Sorter;

extern Sorter *sorter_create(Engine *engine, SortOrder order);

/* A sorter for all rows, by their ids. */
static inline Sorter *
sorter_create_by_ids(Engine *engine, int width, int key_count)
{
    return sorter_create(engine, (SortOrder){width, key_count, .wanted = NO_LIMIT});
}

/* Empties it, so that it takes rows again. */
extern void sorter_clear(Sorter *sorter);

extern void sorter_free(Sorter *sorter);

/* Adds a row that occurs count times. */
extern void sorter_put(Sorter *sorter, const TermId *row, int64 count);

/* The first key of the row that a new one must beat to be wanted. TERM_NONE if there is none. */
extern TermId sorter_bound(const Sorter *sorter);

/* The first call ends the input. A row is valid until the next call. NULL at the end. */
extern const TermId *sorter_next(Sorter *sorter, int64 *count);

extern bool sorter_has_spilled(const Sorter *sorter);

#endif
