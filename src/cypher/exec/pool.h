/*
 * pool.h: values that last only as long as one batch of rows.
 *
 * A query may list far more paths than fit in memory. So paths, and what is worked out from them,
 * are not held but pooled by the operator that makes them. The planner has them held before any
 * operator that keeps rows.
 */
#ifndef CYPHER_POOL_H
#define CYPHER_POOL_H

#include "cypher/exec/execution.h"

/* It lasts as long as the execution. */
extern ValuePool *pool_create(Execution *execution);

/* Ends the life of all its ids. */
extern void pool_clear(ValuePool *pool);

/* The value must be in the pool's memory. */
extern TermId pool_add(ValuePool *pool, Value value);

/* Any value: the id that it has by itself, or else that of a copy. */
extern TermId pool_term(ValuePool *pool, Value value);

#endif
