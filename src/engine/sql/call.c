/* call.c: begins, suspends and ends a call. */
#include "graticule.h"

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "engine/source/lazy_copy.h"
#include "engine/sql/call.h"

SqlCall *
sql_call_begin(FunctionCallInfo fcinfo, int params, MemoryContext parent)
{
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
        return NULL;

    /* A strict function would silently read and write nothing. */
    if (PG_ARGISNULL(params))
        ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("params must not be NULL"),
                        errhint("Leave the argument out, or pass '{}'.")));

    MemoryContext memory = AllocSetContextCreate(parent, "graph query", ALLOCSET_DEFAULT_SIZES);
    MemoryContext outer = MemoryContextSwitchTo(memory);
    SqlCall *call = palloc(sizeof(SqlCall));

    *call = (SqlCall){.graph_name = text_to_cstring(PG_GETARG_TEXT_PP(0)),
                      .query = PG_GETARG_TEXT_PP(1),
                      .params = PG_GETARG_JSONB_P(params),
                      .memory = memory,
                      .outer = outer,
                      .watch = memory_limit_watch(memory)};
    return call;
}

Graph *
sql_call_open(SqlCall *call, GraphAccess access)
{
    MemoryContext outer = MemoryContextSwitchTo(call->memory);

    call->graph = graph_open(call->graph_name, access);
    call->writes_graph = access == GRAPH_WRITE;
    call->writes |= call->writes_graph;
    MemoryContextSwitchTo(outer);
    return call->graph;
}

void
sql_call_suspend(SqlCall *call)
{
    memory_limit_suspend(call->watch);
    MemoryContextSwitchTo(call->outer);
}

void
sql_call_resume(SqlCall *call)
{
    call->outer = MemoryContextSwitchTo(call->memory);
    memory_limit_resume(call->watch);
}

static void
close_engine(SqlCall *call)
{
    if (call->engine == NULL)
        return;
    lazy_copies_leave(call->engine);
    engine_close(call->engine);
    call->engine = NULL;
    if (call->on_end != NULL)
        call->on_end(call->end_state);
}

typedef struct CallChange
{
    SqlCall *call;
    void (*change)(void *argument);
    void *argument;
} CallChange;

static void
change_and_close(void *argument)
{
    const CallChange *change = argument;

    change->change(change->argument);
    close_engine(change->call);
}

bool
sql_call_write(SqlCall *call, Attempts *attempts, void (*change)(void *argument), void *argument)
{
    if (graph_write(call->graph, attempts, change_and_close, &(CallChange){call, change, argument}))
        return true;
    call->engine = NULL;
    sql_call_end(call);
    return false;
}

void
sql_call_end(SqlCall *call)
{
    close_engine(call);
    if (call->graph != NULL)
        graph_close(call->graph);
    MemoryContextSwitchTo(call->outer);
    MemoryContextDelete(call->memory);
}
