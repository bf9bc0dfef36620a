/* neighbours.h: the edges that an algorithm follows, as its step's "edges" option gives them. */
#ifndef GREMLIN_NEIGHBOURS_H
#define GREMLIN_NEIGHBOURS_H

#include "algorithms/digraph.h"
#include "gremlin/access/view.h"
#include "gremlin/exec/child.h"

/* Either child is set, or the other two.*/
typedef struct Neighbours
{
    Token direction;
    Access *access;
    Child *child;
} Neighbours;

/* The value of with("~tinkerpop.<the step's name>.<name>"); false if there is none. */
extern bool algorithm_option(const Stage *stage, const char *name, Value *value);

/* Raises 22023, saying what the option must be, unless it is valid. */
extern void algorithm_check_option(const Stage *stage, const char *name, bool valid,
                                   const char *expected);

/* Raises 22000 unless the value is a vertex. */
extern void algorithm_check_vertex(const Stage *stage, Value value);

/* The option is a traversal or a Direction. */
extern Neighbours neighbours_create(Stage *stage);

/* Gives each algorithm in the statement its edges as a traversal, which a strategy can filter. */
extern void algorithms_spell_out_edges(Statement *statement);

/*
 * Visits the far end of each of a vertex's edges, in a memory context that may not last. edge is
 * null unless with_edges is set.
 */
typedef void (*NeighbourVisitor)(void *context, TermId neighbour, Value edge);
extern void neighbours_each(Neighbours neighbours, TermId vertex, bool with_edges,
                            NeighbourVisitor visit, void *context);

/* The whole graph with these edges, in the current memory context. */
extern Digraph *neighbours_digraph(Run *run, Neighbours neighbours);

#endif
