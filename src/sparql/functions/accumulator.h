/* accumulator.h: SPARQL's aggregates, as the engine applies them to a group. */
#ifndef SPARQL_ACCUMULATOR_H
#define SPARQL_ACCUMULATOR_H

#include "engine/operators/operators.h"
#include "sparql/functions/evaluator.h"

/* The caller sets what it takes of a row. */
extern Aggregation *aggregation_create(Evaluator *evaluator, const Aggregate *aggregate);

#endif
