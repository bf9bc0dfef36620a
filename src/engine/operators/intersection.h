/* intersection.h: finds the neighbours that the keys of several patterns share, row by row. */
#ifndef ENGINE_INTERSECTION_H
#define ENGINE_INTERSECTION_H

#include "engine/operators/operators.h"
#include "engine/source/id_filter.h"
#include "engine/source/lazy_copy.h"

typedef struct Leg
{
    IntersectLeg plan;
    InputRef keys;
    LazyCopy lazy;
    SourceScan *scan;

    TermId key;
    int64 repeats;     /* of that key so far */
    int64 count;       /* of its neighbours; a guess until they are loaded */
    const TermId *ids; /* ascending; NULL until they are loaded */
    TermId *buffer;
    int64 capacity;
} Leg;

typedef struct Match
{
    TermId id;
    int64 count;
} Match;

typedef struct Intersection
{
    const Operator *owner; /* whose input has the keys */
    double lookups;
    int leg_count;
    Leg *legs;

    /* Those of the owner's current row, in ascending order. */
    Match *matches;
    int64 match_count;
    int64 match_capacity;

    Leg *marked; /* whose key stays for many rows, and whose neighbours are in the filter */
    IdFilter *filter;
    bool is_exact; /* from the first of those to the last, an id that it admits counts once */
} Intersection;

/* lookups is how many rows are expected. */
extern Intersection intersection_make(const Operator *owner, const IntersectLeg *legs, int count,
                                      double lookups);

/* Adds the variables of the keys to a set. */
extern VariableSet *intersection_add_reads(VariableSet *set, const Intersection *intersection);

/* After the owner's input is prepared. */
extern void intersection_prepare(Intersection *intersection);

/* Moves the legs to the owner's current row, up to the first that has no neighbours: false if so.
 */
extern bool intersection_move(Intersection *intersection);

/* After a move that found neighbours in every leg. Sets the matches. */
extern void intersection_find(Intersection *intersection);

extern void intersection_reset(Intersection *intersection);

/* Reads the neighbours of a key that has some, unless that has been done. */
extern void leg_load(Leg *leg);

/* How often a loaded leg has this neighbour. */
static inline int64
leg_count_neighbour(const Leg *leg, TermId id)
{
    int64 first = ids_lower_bound(leg->ids, leg->count, id);
    int64 end = first;

    while (end < leg->count && leg->ids[end] == id)
        end++;
    return end - first;
}

#endif
