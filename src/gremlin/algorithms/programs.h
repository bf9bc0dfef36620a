/* programs.h: a value for every vertex of a graph, as TinkerPop's vertex programs give it. */
#ifndef GREMLIN_PROGRAMS_H
#define GREMLIN_PROGRAMS_H

#include "gremlin/algorithms/neighbours.h"

typedef struct ProgramInput
{
    Run *run;
    const Digraph *digraph;
    bool is_undirected;    /* its edges count in both directions. Only for connected_components */
    const double *weights; /* how many traversers stand on each vertex; NULL for an even start */
    int64 times;
    double damping;
} ProgramInput;

/* Each fills results, by the digraph's numbers. */

/* Ranks that add up to 1, or to the sum of the weights. */
extern void page_rank(const ProgramInput *input, Value *results);

/* The id of the vertex whose cluster each has joined. */
extern void peer_pressure(const ProgramInput *input, Value *results);

/* The least id, as text, among the vertices from which each can be reached. */
extern void connected_components(const ProgramInput *input, Value *results);

#endif
