/*
 * breadth.h: a breadth-first search of a program, one length at a time.
 *
 * It does not count rounds, test whole rounds or keep edges from repeating, so its lengths are
 * lower bounds. For a plain program they are exact.
 */
#ifndef CYPHER_BREADTH_H
#define CYPHER_BREADTH_H

#include "cypher/paths/program.h"

#define UNREACHED (-1)

typedef struct Breadth
{
    PathProgram *program;
    bool is_plain;
    bool is_undirected; /* and plain */
    int64 longest;
    TermId *row;
    PathSteps steps;

    TermId start;
    int64 depth; /* all that is no further than this has been reached */
    bool is_exhausted;
    IdMap *reached;   /* by the number of the hop that arrives there */
    uint32 *frontier; /* by the same: where the entries of the greatest length start */
    IdMap *ends;      /* of whole matches, in order of length. If plain, the start is the first */
    int64 cycle;      /* if plain: the least length so far of a trail back to the start, or 0 */

    /* A plain search may only list its ends, which is quicker. They cannot then be looked up. */
    IdMap listed;
    int64 list_capacity;
    IdSet seen;

    const struct Breadth *guide; /* unless NULL, only what it puts on a path of this length */
    int64 guided_length;
} Breadth;

/* A plain program is one hop, repeated from none or one time, which is the same either way. */
extern Breadth *breadth_create(PathProgram *program, bool is_plain, bool is_undirected);

extern void breadth_start(Breadth *breadth, TermId start, TermId *row);

/* The same, only to list the ends of a plain program. Without a direction, it sees no cycles. */
extern void breadth_start_listing(Breadth *breadth, TermId start, TermId *row);

/* Goes one hop further. False if nothing new was found, and nothing will be. */
extern bool breadth_advance(Breadth *breadth);

/*
 * For two plain searches, each from the other's target, which must differ. Advances both until they
 * meet. Returns their distance, or UNREACHED.
 */
extern int64 breadth_meet(Breadth *forward, Breadth *backward);

/* After that: takes the first on to its target, along shortest paths alone. */
extern void breadth_follow(Breadth *forward, const Breadth *backward, int64 distance);

/* An entry's count is its length plus one, and above that the first step that led to it. */
static inline int64
breadth_length(int64 count)
{
    return (int64) (uint32) count - 1;
}

static inline int64
breadth_distance(const IdMap *map, TermId vertex)
{
    return breadth_length(id_map_get(map, vertex));
}

#endif
