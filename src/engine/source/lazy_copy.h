/*
 * lazy_copy.h: finds a pattern's facts for one key after another, in the source or in a copy.
 *
 * A seek in the store costs as much as copying dozens of facts in order. So a join starts with
 * seeks, and turns into a hash join once they have cost what the copy will, or at once if the
 * planner expects them to. A copy outlasts its query where the source allows.
 */
#ifndef ENGINE_LAZY_COPY_H
#define ENGINE_LAZY_COPY_H

#include "engine/engine.h"
#include "engine/source/adjacency.h"

/* What a copy holds of each key's facts. Each value is also the width of its Adjacency. */
typedef enum CopyDetail
{
    COPY_COUNT,
    COPY_ENDS,
    COPY_EDGES
} CopyDetail;

typedef struct CopyName
{
    Fact pattern; /* the constants */
    ScanExtra extra;
    FactColumn key; /* FACT_SUBJECT or FACT_OBJECT */
    CopyDetail detail;
} CopyName;

/* All operators that look up the same facts share one copy. */
typedef struct FactCopy
{
    CopyName name;
    Adjacency *adjacency;
    MemoryContext memory; /* of all this */
    bool has_local_ids;   /* so it is good for this call and process alone */
    bool is_indexed;      /* it has been given the two below, if it can have them */

    /*
     * Where keys are not hashed and none has two facts, one of these stands for the ranges, by a
     * key's number and with one more for all other keys: a bit that says whether it has a fact,
     * as for a label; or the other end, as for a property.
     */
    uint64 *bitmap;
    TermId *only_ends;
    bool has_fractions; /* some of those are decimals or floats, which a language may convert */
} FactCopy;

typedef struct LazyCopy
{
    const FactCopy *copy;
    int64 countdown; /* of seeks until the next decision; negative for never */
    bool is_priced;
    double expected_seeks;
    CopyName name;
} LazyCopy;

#define NEVER_COPIED ((LazyCopy){.countdown = -1})

extern LazyCopy lazy_copy_make(CopyName name, double expected_seeks);
extern void lazy_copy_decide(LazyCopy *lazy, Engine *engine);

/*
 * For an operator that reads all the facts, from a source that keeps its copies. The first gives a
 * copy if there is one, or if the facts have been read whole before. The second says that they
 * have.
 */
extern const FactCopy *lazy_copy_for_walk(LazyCopy *lazy, Engine *engine);
extern void lazy_copy_note_walk(LazyCopy *lazy, Engine *engine);

/* A renewal, for the LazyCopy of an operator that is reusable. */
extern bool lazy_copy_renew(void *state);

/* Leaves the query's copies with the graph, for later calls. */
extern void lazy_copies_leave(Engine *engine);

/* Call it for each key. NULL means: seek in the source. */
static inline const FactCopy *
lazy_copy_get(LazyCopy *lazy, Engine *engine)
{
    if (lazy->copy == NULL && --lazy->countdown == 0)
        lazy_copy_decide(lazy, engine);
    return lazy->copy;
}

#endif
