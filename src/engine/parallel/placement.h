/* placement.h: chooses the part of a chain that parallel workers may share. */
#ifndef ENGINE_PLACEMENT_H
#define ENGINE_PLACEMENT_H

#include "engine/operator.h"
#include "engine/parallel/job.h"

/*
 * For the whole chain of a query that only reads, before it is prepared. The chain must then be run
 * at most once. A worker that plans the same query must come to the same chain.
 */
extern void plan_parallel(Operator *last, const Job *job);

#endif
