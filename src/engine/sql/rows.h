/*
 * rows.h: the SQL functions that give a query's result as a set of rows.
 *
 * A call that only reads makes its rows as SQL asks for them, and ends when SQL
 * wants no more. Any other SQL may run between two rows.
 */
#ifndef ENGINE_SQL_ROWS_H
#define ENGINE_SQL_ROWS_H

#include "access/tupdesc.h"

#include "engine/sql/call.h"

/* Where params stands among the arguments, after the graph and the query. */
#define SQL_ROWS_PARAMS 2

typedef struct SqlRows SqlRows;

/* It must stay valid until the language goes on to the next. */
typedef struct SqlRow
{
    Datum *values;
    bool *nulls;
} SqlRow;

/* A language's part in such a function. It sets either next or run. All run in the call's memory.
 */
typedef struct RowMethods
{
    /* Parses the query and opens the graph. Returns the state for the others. */
    void *(*begin)(SqlCall *call, FunctionCallInfo fcinfo, TupleDesc columns);

    /* For an evaluator that is asked for rows. False at the end. */
    bool (*next)(void *state, SqlRow *row);

    /* For one that pushes them: gives each to sql_rows_put, which may never return. */
    void (*run)(void *state, SqlRows *rows);
} RowMethods;

/* The whole body of the function. */
extern Datum sql_rows_return(FunctionCallInfo fcinfo, const RowMethods *methods);

extern void sql_rows_put(SqlRows *rows, SqlRow row);

#endif
