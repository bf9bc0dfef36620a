/* planner.h: turns algebra into a chain of operators, for one call and the data that it sees. */
#ifndef SPARQL_PLANNER_H
#define SPARQL_PLANNER_H

#include "sparql/execution.h"

/* Sets the execution's plan, whose batches have a column for each of the variables needed. */
extern void plan_query(Execution *execution, const VariableSet *needed);

#endif
