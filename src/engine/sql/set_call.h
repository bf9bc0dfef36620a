/*
 * set_call.h: calls a function that gives a set, for a plan node.
 *
 * The executor's own way compiles each argument and derives the result's type on every execution,
 * which takes as long as a short graph query does.
 */
#ifndef ENGINE_SQL_SET_CALL_H
#define ENGINE_SQL_SET_CALL_H

#include "nodes/execnodes.h"

typedef struct SetCall SetCall;

/* Checks the privilege to call it. columns are those of its records, or else one for its values. */
extern SetCall *set_call_create(FuncExpr *function, TupleDesc columns, PlanState *node);

/* Sets a value for each column, valid until the next row. False at the end. */
extern bool set_call_next(SetCall *call, Datum *values, bool *nulls);

/* Ends it. If another row is asked for, the arguments are worked out again. */
extern void set_call_stop(SetCall *call);

#endif
