/* programs.h: algorithms that compute a value for every vertex of a graph. */
#ifndef GREMLIN_PROGRAMS_H
#define GREMLIN_PROGRAMS_H

#include "gremlin/algorithms/neighbours.h"

typedef struct ProgramInput
{
    Run *run;
    Topology topology;
    const double *weights; /* how many traversers stand on each vertex; NULL for an even start */
    int64 times;
    double damping;
} ProgramInput;

/* Each puts its results in the values of topology.vertices. */

/* Ranks that add up to 1, or to the sum of the weights. */
extern void page_rank(const ProgramInput *input);

/* The id of the vertex whose cluster each has joined. */
extern void peer_pressure(const ProgramInput *input);

/* The least id, as text, among the vertices from which each can be reached. */
extern void connected_components(const ProgramInput *input);

#endif
