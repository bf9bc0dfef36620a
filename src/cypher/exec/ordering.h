/* ordering.h: the order of ORDER BY, as the engine's sorter takes it. */
#ifndef CYPHER_ORDERING_H
#define CYPHER_ORDERING_H

#include "cypher/exec/execution.h"
#include "engine/spill/sorter.h"

/* As cypher_order, for the ids of a row. */
extern int cypher_order_terms(Execution *execution, TermId a, TermId b);

extern const TermOrder *cypher_term_order(Execution *execution);

#endif
