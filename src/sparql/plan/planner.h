/* planner.h: turns algebra into a pipeline, for one call and the data that it sees. */
#ifndef SPARQL_PLANNER_H
#define SPARQL_PLANNER_H

#include "sparql/operators/operator.h"

/* Returns the first operator of a pipeline that gives the query's solutions to last. */
extern Operator *plan_query(Execution *execution, Operator *last);

#endif
