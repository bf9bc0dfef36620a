/* support.h: what the planner is told of the functions of rows.h. */
#ifndef ENGINE_SQL_SUPPORT_H
#define ENGINE_SQL_SUPPORT_H

#include "engine/sql/call.h"

/*
 * Opens the call's graph for reading, and says how many rows the query will give, without running
 * it. Unless knows_params, the call's params are empty. It may raise any error.
 */
typedef double (*RowEstimator)(SqlCall *call, FunctionCallInfo fcinfo, bool knows_params);

/* The whole body of a language's planner support function. */
extern Datum sql_rows_support(FunctionCallInfo fcinfo, RowEstimator estimate);

#endif
