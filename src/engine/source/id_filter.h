/* id_filter.h: a table of ids by their low bits, which rules out most that are not in a list. */
#ifndef ENGINE_ID_FILTER_H
#define ENGINE_ID_FILTER_H

#include "value/term.h"

#define ID_FILTER_SLOTS (1 << 15) /* few enough to stay in the processor's first cache */

/* Empty when zeroed. */
typedef struct IdFilter
{
    bool slots[ID_FILTER_SLOTS]; /* a byte is tested in half the time of a bit */
} IdFilter;

static inline void
id_filter_add(IdFilter *filter, const TermId *ids, int64 count)
{
    for (int64 i = 0; i < count; i++)
        filter->slots[ids[i] % ID_FILTER_SLOTS] = true;
}

/* Empties it, given all that was added. */
static inline void
id_filter_clear(IdFilter *filter, const TermId *ids, int64 count)
{
    for (int64 i = 0; i < count; i++)
        filter->slots[ids[i] % ID_FILTER_SLOTS] = false;
}

static inline bool
id_filter_admits(const IdFilter *filter, TermId id)
{
    return filter->slots[id % ID_FILTER_SLOTS];
}

/* Copies the ids that it admits, and returns how many. out has room for all. */
static inline int
id_filter_select(const IdFilter *filter, const TermId *ids, int count, TermId *out)
{
    Size kept = 0;
    int i = 0;

    /* Four are read before any is written, since a read waits to learn where the writes go. */
    for (; i + 4 <= count; i += 4)
    {
        TermId a = ids[i], b = ids[i + 1], c = ids[i + 2], d = ids[i + 3];
        Size after_a = kept + id_filter_admits(filter, a);
        Size after_b = after_a + id_filter_admits(filter, b);
        Size after_c = after_b + id_filter_admits(filter, c);
        Size after_d = after_c + id_filter_admits(filter, d);

        out[kept] = a;
        out[after_a] = b;
        out[after_b] = c;
        out[after_c] = d;
        kept = after_d;
    }
    for (; i < count; i++)
    {
        out[kept] = ids[i];
        kept += id_filter_admits(filter, ids[i]);
    }
    return kept;
}

#endif
