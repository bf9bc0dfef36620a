/* analytics.h: the algorithms that give each vertex a figure. Each returns an array by number. */
#ifndef ALGORITHMS_ANALYTICS_H
#define ALGORITHMS_ANALYTICS_H

#include "algorithms/digraph.h"

/* The scores add up to 1. A vertex without edges out shares its own among all. */
extern double *page_rank_scores(const Digraph *digraph, double damping, int iterations);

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

/* Makes that vertex the group's least. A group may have any number below count. */
extern uint32 *name_by_least(uint32 *groups, uint32 count);

#endif
