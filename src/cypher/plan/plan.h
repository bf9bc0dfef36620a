/* plan.h: plans a checked statement onto the engine. */
#ifndef CYPHER_PLAN_H
#define CYPHER_PLAN_H

#include "cypher/exec/evaluate.h"

typedef struct StatementPlan
{
    Operator *last; /* prepared, and ready for its first batch */
    List *results;  /* a bound expression for each column, to work out on its rows */
    VariableSet *reads;
    double rows; /* expected */
} StatementPlan;

extern StatementPlan cypher_plan(Execution *execution);

#endif
