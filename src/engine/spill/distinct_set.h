/*
 * distinct_set.h: finds the first of each kind among rows of ids, in bounded memory.
 *
 * While there is room, it answers for each row at once. After that, a row that is not in memory
 * is put off until the input has ended.
 */
#ifndef ENGINE_DISTINCT_SET_H
#define ENGINE_DISTINCT_SET_H

#include "engine/row_set.h"
#include "engine/spill/sorter.h"

typedef struct DistinctSet
{
    Engine *engine;
    RowSet seen;
    int width; /* of a row, which may go on after the ids that tell its kind */
    bool is_full;
    Sorter *deferred; /* rows, and then the numbers of their arrival */
    Sorter *firsts;   /* of those, the first of each kind, after its number */
    int64 arrivals;
    TermId *scratch;
} DistinctSet;

extern DistinctSet distinct_set_make(Engine *engine, int compared, int width);
extern void distinct_set_clear(DistinctSet *set);
extern bool distinct_set_add_slowly(DistinctSet *set, const TermId *row);

/* True if the row is new. False if it is not, or is put off. */
static inline bool
distinct_set_add(DistinctSet *set, const TermId *row)
{
    if (likely(set->seen.count < set->seen.capacity))
        return row_set_add(&set->seen, row);
    return distinct_set_add_slowly(set, row);
}

/* After the last row: the new ones among those put off, in their order. NULL at the end. */
extern const TermId *distinct_set_next_deferred(DistinctSet *set);

/* Whether a set may take a new row, where each also costs this many bytes elsewhere. */
extern bool row_set_has_room(const RowSet *set, const Engine *engine, Size bytes_per_row);

#endif
