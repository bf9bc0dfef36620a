/* aggregation.h: Cypher's aggregate functions, as the engine's grouping applies them. */
#ifndef CYPHER_AGGREGATION_H
#define CYPHER_AGGREGATION_H

#include "cypher/exec/execution.h"
#include "engine/operators/operators.h"

/* The variant of a function in cypher_aggregates. */
typedef enum AggregateKind
{
    AGGREGATE_COUNT,
    AGGREGATE_MINIMUM,
    AGGREGATE_MAXIMUM,
    AGGREGATE_COLLECT,
    AGGREGATE_SUM,
    AGGREGATE_AVERAGE,
    AGGREGATE_SAMPLE_DEVIATION,
    AGGREGATE_POPULATION_DEVIATION,
    AGGREGATE_CONTINUOUS_PERCENTILE,
    AGGREGATE_DISCRETE_PERCENTILE
} AggregateKind;

/*
 * For an aggregate's call. The caller sets the result and the argument, which for count(DISTINCT)
 * must give keys, and for a percentile a list of both arguments, unless the second is a constant.
 */
extern Aggregation *cypher_aggregation(Execution *execution, const Expression *call);

/* One that keeps the first of its arguments. */
extern Aggregation *cypher_first_value(void);

#endif
