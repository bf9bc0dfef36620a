/* group_weights.h: sums of weights by group, for the neighbours of one vertex at a time. */
#ifndef ALGORITHMS_GROUP_WEIGHTS_H
#define ALGORITHMS_GROUP_WEIGHTS_H

#include "algorithms/digraph.h"

typedef struct GroupWeights
{
    double *weights; /* by group */
    uint32 *groups;  /* those that have any */
    uint32 count;
} GroupWeights;

static inline GroupWeights
group_weights_make(uint32 group_count)
{
    return (GroupWeights){array_of(group_count, sizeof(double)),
                          array_of(group_count, sizeof(uint32))};
}

static inline void
group_weights_add(GroupWeights *sums, uint32 group, double weight)
{
    if (sums->weights[group] == 0 && weight > 0)
        sums->groups[sums->count++] = group;
    sums->weights[group] += weight;
}

static inline void
group_weights_clear(GroupWeights *sums)
{
    while (sums->count > 0)
        sums->weights[sums->groups[--sums->count]] = 0;
}

#endif
