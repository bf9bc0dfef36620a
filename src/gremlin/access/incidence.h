/*
 * incidence.h: one range of facts for each element: its edges in one direction or its properties,
 * under one name or under all.
 *
 * An incidence starts by probing the store for each element. Once that has cost as much as reading
 * all its facts in order would, it does so, into arrays that an element's id indexes.
 */
#ifndef GREMLIN_INCIDENCE_H
#define GREMLIN_INCIDENCE_H

#include "engine/source/adjacency.h"
#include "gremlin/exec/run.h"
#include "store/cursor.h"

/* From this many facts on, seeking a few of their far ends beats reading them all. */
#define MANY_EDGES 64

typedef enum SliceDetail
{
    DETAIL_COUNT,
    DETAIL_ENDS,
    DETAIL_ALL
} SliceDetail;

/* Some facts of one element. What the detail does not include is not set. */
typedef struct Slice
{
    int64 count;
    const TermId *ends; /* the vertices at the far end, or the values */
    const TermId *ids;
    const TermId *names; /* NULL if the incidence has a name */
} Slice;

/* The columns of an Adjacency, as far as the detail has them. */
enum
{
    UNPACKED_ENDS,
    UNPACKED_IDS,
    UNPACKED_NAMES
};

typedef struct Unpacked
{
    Adjacency facts; /* of the elements in its span */
    SliceDetail detail;
    const struct Incidence *incidence; /* the one that made it, though others like it may use it */
} Unpacked;

/* How far a walk over an element's facts with certain far ends has got. */
typedef struct EndSeek
{
    TermId element;
    TermId predicate;
    const TermId *ends; /* NULL in a walk over all facts */
    int64 count;
    int64 next; /* of the ends, under this predicate */
} EndSeek;

/* Zero it and set the first four members. */
typedef struct Incidence
{
    Run *run;
    TermTag tag;       /* TAG_EDGE_LABEL or TAG_KEY */
    const Value *name; /* NULL for all */
    bool inward;

    TermId predicate;
    uint64 looked_up; /* one more than the graph's version when predicate was looked for */
    FactCursor *cursors[DETAIL_ALL + 1];
    FactCursor *reading; /* NULL if the last slice was all there is */
    EndSeek seek;
    int64 probes;
    Unpacked unpacked;
} Incidence;

extern bool incidence_probe(Incidence *incidence, TermId element, SliceDetail detail, Slice *slice);
extern bool incidence_continue(Incidence *incidence, Slice *slice);

/* The first slice, which for DETAIL_COUNT is the only one. False if there are no facts. */
static pg_attribute_always_inline bool
incidence_first(Incidence *incidence, TermId element, SliceDetail detail, Slice *slice)
{
    const Unpacked *unpacked = &incidence->unpacked;
    const Adjacency *facts = &unpacked->facts;
    uint64 number = element - facts->least_key;

    if (number >= facts->span || detail > unpacked->detail)
        return incidence_probe(incidence, element, detail, slice);

    AdjacencyRange range = adjacency_range(facts, number);

    incidence->reading = NULL;
    slice->count = range.end - range.start;
    if (detail >= DETAIL_ENDS)
        slice->ends = facts->columns[UNPACKED_ENDS] + range.start;
    if (detail == DETAIL_ALL)
    {
        slice->ids = facts->columns[UNPACKED_IDS] + range.start;
        slice->names =
            incidence->name != NULL ? NULL : facts->columns[UNPACKED_NAMES] + range.start;
    }
    return slice->count > 0;
}

/* The next slice, which replaces the last. */
static inline bool
incidence_next(Incidence *incidence, Slice *slice)
{
    return incidence->reading != NULL && incidence_continue(incidence, slice);
}

/* How many facts there are after the current slice of a walk over all. */
static inline int64
incidence_count_rest(const Incidence *incidence)
{
    return incidence->reading == NULL ? 0 : cursor_count(incidence->reading);
}

/*
 * Starts again, for only the facts whose far end is one of these. They ascend, and must last until
 * the walk ends. The detail includes the ends.
 */
extern bool incidence_first_to(Incidence *incidence, TermId element, SliceDetail detail,
                               const TermId *ends, int64 count, Slice *slice);

/* A fact of a slice with DETAIL_ALL. */
static inline Fact
incidence_fact(const Incidence *incidence, TermId element, const Slice *slice, int64 position)
{
    TermId end = slice->ends[position];

    return (Fact){.subject = incidence->inward ? end : element,
                  .predicate = slice->names == NULL ? incidence->predicate : slice->names[position],
                  .object = incidence->inward ? element : end,
                  .extra = slice->ids[position]};
}

/* How many of an element's facts have this far end. */
extern int64 incidence_count_to(Incidence *incidence, TermId element, TermId end);

#endif
