/* explain.h: lists a plan, an operator to a line, in the order that rows pass through them. */
#ifndef ENGINE_EXPLAIN_H
#define ENGINE_EXPLAIN_H

#include "engine/operator.h"

/* Adds to lines, as C strings, the chain that ends in last. A measured plan shows rows and times.
 */
extern List *explain_operators(List *lines, const Operator *last);

#endif
