/* estimate.h: guesses how many facts a pattern has, from the source's counts and small samples. */
#ifndef ENGINE_ESTIMATE_H
#define ENGINE_ESTIMATE_H

#include "engine/operators/operators.h"

/* How many facts match its constants; if is_ranged, only those in its ranges. */
extern double estimate_facts(Engine *engine, const FactPattern *pattern, bool is_ranged);

/*
 * How many different terms a column has among all the facts of the pattern's predicate. The size is
 * the estimate of the pattern's own facts.
 */
extern double estimate_distinct(Engine *engine, const FactPattern *pattern, double size,
                                FactColumn column);

/* These pass the backend's samples to a parallel worker, which must make the same plan. */
extern void estimate_degrees_write(StringInfo message);
extern void estimate_degrees_read(StringInfo message);

#endif
