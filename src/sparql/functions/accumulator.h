/* accumulator.h: SUM, AVG, MIN, MAX and GROUP_CONCAT over one group. */
#ifndef SPARQL_ACCUMULATOR_H
#define SPARQL_ACCUMULATOR_H

#include "sparql/functions/evaluator.h"

typedef struct Accumulator Accumulator;

/* It lives and grows in the current memory context. */
extern Accumulator *accumulator_create(const Aggregate *aggregate);

/* TERM_NONE, where the argument failed, makes the aggregate fail. */
extern void accumulator_add(Evaluator *evaluator, Accumulator *accumulator, TermId value);

/* TERM_NONE is an error. */
extern TermId accumulator_finish(Evaluator *evaluator, Accumulator *accumulator);

#endif
