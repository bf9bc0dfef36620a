/* analytics.h: the algorithms that give each vertex a figure. Each returns an array by number. */
#ifndef ALGORITHMS_ANALYTICS_H
#define ALGORITHMS_ANALYTICS_H

#include "algorithms/digraph.h"

#define USUAL_DAMPING 0.85
#define USUAL_RANK_ITERATIONS 20

typedef struct RankOptions
{
    double damping;
    int64 iterations;
    double tolerance;     /* it stops early once all the scores together move by less */
    const double *starts; /* the first scores; NULL for equal ones that add up to 1 */
} RankOptions;

/* The scores keep their sum. A vertex without edges out shares its own among all. */
extern double *page_rank_scores(const Digraph *digraph, RankOptions options);

/* Exact if samples is at least the number of vertices. Weights must be above 0. */
extern double *betweenness(const Digraph *digraph, int64 samples);

typedef struct Clustering
{
    int64 triangles;
    double coefficient;
} Clustering;

extern Clustering *local_clustering(const Digraph *digraph);

/* These give each vertex the number of a vertex that stands for its group. */
extern uint32 *weak_components(const Digraph *digraph);
extern uint32 *strong_components(const Digraph *digraph);
extern uint32 *label_propagation(const Digraph *digraph, int iterations);
extern uint32 *leiden_communities(const Digraph *digraph, int iterations);

/* One of those two, by its name in any case, or else 22023. Negative iterations are its usual. */
extern uint32 *find_communities(const Digraph *digraph, const char *method, int iterations);

/* Gives each vertex the first of order, which has them all, from which arcs lead to it. */
extern uint32 *first_to_reach(const ArcLists *arcs, const uint32 *order, uint32 count);

/* Makes that vertex the group's least. A group may have any number below count. */
extern uint32 *name_by_least(uint32 *groups, uint32 count);

#endif
