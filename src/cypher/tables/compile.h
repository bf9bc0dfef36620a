/* compile.h: hands a MATCH on a graph over tables to PostgreSQL's planner, where it can take it. */
#ifndef CYPHER_COMPILE_H
#define CYPHER_COMPILE_H

#include "cypher/plan/patterns.h"

/*
 * Appends one operator for all the join's labels and relationships, and removes the conditions that
 * it tests. False, with nothing done, for a pattern that repeats or that continues from other rows.
 */
extern bool compile_to_sql(PatternJoin *join);

/* Has the chain's query select a property too. False if it has no such element, or is past. */
extern bool select_in_sql(Chain *chain, KnownColumn property);

#endif
