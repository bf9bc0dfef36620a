/* match_join.h: runs a conjunction on the engine, and turns its rows into labelled traversers. */
#ifndef GREMLIN_MATCH_JOIN_H
#define GREMLIN_MATCH_JOIN_H

#include "gremlin/exec/child.h"
#include "gremlin/match/conjunction.h"

typedef struct MatchJoin MatchJoin;

/*
 * Plans it in the run's memory. wanted lists the Symbols of the labels that are read afterwards;
 * traversers that agree in those may come as one.
 */
extern MatchJoin *match_join_create(const Stage *stage, const Conjunction *conjunction,
                                    const List *wanted);

/* Visits each match that continues a traverser, which has the given labels on vertices. */
extern bool match_join_run(MatchJoin *join, Traverser *start, ChildVisitor visit, void *context);

/* The lines of its plan, as C strings. */
extern List *match_join_explain(const MatchJoin *join);

#endif
