/*
 * all_paths.h: every shortest path from one vertex, over edges that the caller supplies.
 *
 * Vertices come nearest first, while the search runs, so the caller can end it early.
 */
#ifndef ALGORITHMS_ALL_PATHS_H
#define ALGORITHMS_ALL_PATHS_H

#include "value/term.h"

typedef struct AllPaths AllPaths;

/* One last hop of a shortest path to a vertex. The caller's own struct may begin with it. */
typedef struct Arrival
{
    TermId vertex;
    uint32 from;
    struct Arrival *next;
} Arrival;

typedef struct PathRules
{
    /* Calls all_paths_offer for each edge of a vertex. arrival is NULL at the source. */
    void (*expand)(void *context, TermId vertex, const Arrival *arrival);
    void *context;
    Size arrival_size;
    bool has_free_edges;  /* some may cost nothing */
    bool merges_parallel; /* edges between the same two vertices make one path */
} PathRules;

/* The search lives in the current memory context. */
extern AllPaths *all_paths_start(TermId source, PathRules rules);

/* cost is the whole way's, from the source. NULL if the edge is on no shortest path so far. */
extern Arrival *all_paths_offer(AllPaths *paths, TermId far_end, double cost);

/* Moves to the next vertex, beginning with the source. False at the end. */
extern bool all_paths_next(AllPaths *paths, TermId *vertex);

/* Visits the paths to that vertex, until the visitor returns false. The last hop comes first. */
typedef bool (*PathVisitor)(void *context, const Arrival *const *hops, int count);
extern bool all_paths_each(AllPaths *paths, PathVisitor visit, void *context);

#endif
