/* rows.c: hands rows to the executor, one for each call of the function or all in a tuplestore. */
#include "graticule.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "funcapi.h"
#include "tcop/pquery.h"
#include "utils/datum.h"
#include "utils/memutils.h"

#include "engine/sql/coroutine.h"
#include "engine/sql/rows.h"

/*
 * A switch of stacks costs as much as a plain row, so an evaluator that pushes runs ahead of the
 * executor by a small share of the rows that it has given so far.
 */
#define ROWS_FOR_ONE_AHEAD 8
#define BATCH_ROWS 64
#define BATCH_BYTES 8192

/* Results that are made and wait to be returned. */
typedef struct Batch
{
    MemoryContext memory;
    int wanted;
    int count;
    int returned;
    Size bytes;
    NullableDatum results[BATCH_ROWS];
} Batch;

struct SqlRows
{
    const RowMethods *methods;
    SqlCall *call;
    void *state;
    TupleDesc columns;
    Tuplestorestate *store; /* NULL while it streams */

    FmgrInfo *function; /* which points here between rows */
    bool is_record;
    Coroutine *coroutine; /* for an evaluator that pushes */
    bool finished;
    int64 given;
    Batch *batch;
};

/* Returns whether the batch is full. Its last row needs no copy, since the evaluator stops there.
 */
static bool
add_to_batch(const SqlRows *rows, SqlRow row)
{
    Batch *batch = rows->batch;
    NullableDatum *result = &batch->results[batch->count++];
    Form_pg_attribute type = TupleDescAttr(rows->columns, 0);
    MemoryContext outer = MemoryContextSwitchTo(batch->memory);

    if (rows->is_record)
    {
        HeapTuple tuple = heap_form_tuple(rows->columns, row.values, row.nulls);

        *result = (NullableDatum){HeapTupleGetDatum(tuple)};
        batch->bytes += tuple->t_len;
    }
    else
    {
        *result = (NullableDatum){row.values[0], row.nulls[0]};
        if (!result->isnull)
            batch->bytes += datumGetSize(result->value, type->attbyval, type->attlen);
    }

    bool is_full = batch->count == batch->wanted || batch->bytes >= BATCH_BYTES;

    if (!is_full && !rows->is_record && !result->isnull)
        result->value = datumCopy(result->value, type->attbyval, type->attlen);
    MemoryContextSwitchTo(outer);
    return is_full;
}

void
sql_rows_put(SqlRows *rows, SqlRow row)
{
    CHECK_FOR_INTERRUPTS();
    if (rows->store != NULL)
        tuplestore_putvalues(rows->store, rows->columns, row.values, row.nulls);
    else if (add_to_batch(rows, row))
        coroutine_yield(rows->coroutine);
}

static void
run_evaluator(void *argument)
{
    SqlRows *rows = argument;

    rows->methods->run(rows->state, rows);
}

static void
store_all(void *argument)
{
    SqlRows *rows = argument;

    if (rows->methods->run != NULL)
        run_evaluator(rows);
    else
        for (SqlRow row; rows->methods->next(rows->state, &row);)
            sql_rows_put(rows, row);
}

/* Ends the call. False if it wrote to its graph in vain, and must be run again. */
static bool
materialize(FunctionCallInfo fcinfo, SqlRows *rows, Attempts *attempts)
{
    const ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;

    if (attempts->failed == 0)
        InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
    else
        tuplestore_clear(set->setResult);
    rows->store = set->setResult;
    if (!rows->call->writes_graph)
        store_all(rows);
    else if (!sql_call_write(rows->call, attempts, store_all, rows))
        return false;
    sql_call_end(rows->call);
    return true;
}

static void
stop_streaming(Datum argument)
{
    const SqlRows *rows = (const SqlRows *) DatumGetPointer(argument);

    rows->function->fn_extra = NULL;
    sql_call_resume(rows->call);
    sql_call_end(rows->call);
}

static void
start_streaming(FunctionCallInfo fcinfo, SqlRows *rows)
{
    if (rows->methods->run != NULL)
        rows->coroutine = coroutine_create(run_evaluator, rows);
    rows->batch = palloc(sizeof(Batch));
    rows->batch->memory =
        AllocSetContextCreate(rows->call->memory, "result rows", ALLOCSET_DEFAULT_SIZES);
    rows->function = fcinfo->flinfo;
    rows->function->fn_extra = rows;
    RegisterExprContextCallback(((ReturnSetInfo *) fcinfo->resultinfo)->econtext, stop_streaming,
                                PointerGetDatum(rows));
}

static Datum
end_of_set(FunctionCallInfo fcinfo)
{
    ((ReturnSetInfo *) fcinfo->resultinfo)->isDone = ExprEndResult;
    PG_RETURN_NULL();
}

/* Leaves the call suspended. */
static void
fill_batch(SqlRows *rows)
{
    Batch *batch = rows->batch;
    SqlRow row;

    MemoryContextReset(batch->memory);
    batch->count = batch->returned = batch->bytes = 0;
    batch->wanted = 1;
    if (rows->coroutine != NULL)
    {
        batch->wanted += Min(rows->given / ROWS_FOR_ONE_AHEAD, BATCH_ROWS - 1);
        rows->finished = !coroutine_resume(rows->coroutine);
    }
    else if (rows->methods->next(rows->state, &row))
        add_to_batch(rows, row);
    rows->given += batch->count;
    sql_call_suspend(rows->call);
}

static Datum
return_from_batch(FunctionCallInfo fcinfo, SqlRows *rows)
{
    ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;
    Batch *batch = rows->batch;

    if (batch->returned == batch->count)
    {
        UnregisterExprContextCallback(set->econtext, stop_streaming, PointerGetDatum(rows));
        stop_streaming(PointerGetDatum(rows));
        return end_of_set(fcinfo);
    }
    set->isDone = ExprMultipleResult;
    fcinfo->isnull = batch->results[batch->returned].isnull;
    return batch->results[batch->returned++].value;
}

/* A cursor outlives a rollback to a later savepoint, which takes away what was written since. */
static bool
may_lose_its_data(const SqlCall *call)
{
    return graph_is_ahead_of_statement(call->graph) && ActivePortal != NULL &&
           ActivePortal->createSubid != GetCurrentSubTransactionId();
}

/* An executor that would only gather the rows itself says that it prefers a tuplestore. */
static bool
can_stream(const ReturnSetInfo *set, const SqlCall *call)
{
    return (set->allowedModes & SFRM_ValuePerCall) != 0 &&
           (set->allowedModes & SFRM_Materialize_Preferred) == 0 && !call->writes &&
           !may_lose_its_data(call);
}

static ReturnSetInfo *
require_set(FunctionCallInfo fcinfo)
{
    ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;

    if (set == NULL || !IsA(set, ReturnSetInfo))
        fail(ERRCODE_FEATURE_NOT_SUPPORTED, "a graph query gives a set, which cannot be used here");
    if (set->expectedDesc == NULL)
        ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                        errmsg("the columns of a graph query's rows are not declared"),
                        errhint("Call the function in FROM, followed by AS t(name type, ...).")));
    return set;
}

/* NULL if the graph's name or the query is. */
static SqlRows *
begin_rows(FunctionCallInfo fcinfo, const RowMethods *methods)
{
    const ReturnSetInfo *set = require_set(fcinfo);
    SqlCall *call = sql_call_begin(fcinfo, SQL_ROWS_PARAMS, set->econtext->ecxt_per_query_memory);

    if (call == NULL)
        return NULL;

    SqlRows *rows = palloc(sizeof(SqlRows));

    *rows = (SqlRows){.methods = methods,
                      .call = call,
                      .state = methods->begin(call, fcinfo, set->expectedDesc),
                      .columns = set->expectedDesc,
                      .is_record = get_fn_expr_rettype(fcinfo->flinfo) == RECORDOID};
    return rows;
}

static Datum
first_call(FunctionCallInfo fcinfo, const RowMethods *methods)
{
    SqlRows *rows = begin_rows(fcinfo, methods);

    if (rows == NULL)
        return end_of_set(fcinfo);
    if (can_stream((ReturnSetInfo *) fcinfo->resultinfo, rows->call))
    {
        start_streaming(fcinfo, rows);
        fill_batch(rows);
        return return_from_batch(fcinfo, rows);
    }
    for (Attempts attempts = {0}; !materialize(fcinfo, rows, &attempts);)
        rows = begin_rows(fcinfo, methods);
    return (Datum) 0;
}

Datum
sql_rows_return(FunctionCallInfo fcinfo, const RowMethods *methods)
{
    SqlRows *rows = fcinfo->flinfo->fn_extra;

    if (rows == NULL)
        return first_call(fcinfo, methods);
    if (rows->batch->returned == rows->batch->count && !rows->finished)
    {
        sql_call_resume(rows->call);
        fill_batch(rows);
    }
    return return_from_batch(fcinfo, rows);
}
