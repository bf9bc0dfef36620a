/* call.h: one call of a SQL function that runs a query on a graph, from its arguments to its end.
 */
#ifndef ENGINE_SQL_CALL_H
#define ENGINE_SQL_CALL_H

#include "utils/jsonb.h"

#include "base/memory_limit.h"
#include "engine/engine.h"
#include "store/graph.h"
#include "store/write/attempt.h"

typedef struct SqlCall
{
    const char *graph_name;
    const text *query;
    Jsonb *params;
    Graph *graph;   /* NULL until sql_call_open */
    Engine *engine; /* if the query has one, which is closed even if the call is cut short */
    bool writes;    /* to the graph or elsewhere, so it must run to its end */
    bool writes_graph;

    /* Optional. Runs once the engine is closed, unless the call fails. */
    void (*on_end)(void *state);
    void *end_state;

    MemoryContext memory; /* counts against the memory limit */
    MemoryContext outer;
    MemoryWatch *watch;
} SqlCall;

/*
 * The graph's name and the query are the function's first two arguments, and params is the number
 * of another. Switches to the call's memory, a child of parent. NULL if the name or the query is.
 */
extern SqlCall *sql_call_begin(FunctionCallInfo fcinfo, int params, MemoryContext parent);

/* Gives the call a handle on its graph. Any earlier one must have been closed. */
extern Graph *sql_call_open(SqlCall *call, GraphAccess access);

/* Leave the call's memory and come back to it, for a call that lets other SQL run between rows. */
extern void sql_call_suspend(SqlCall *call);
extern void sql_call_resume(SqlCall *call);

/*
 * For a call whose graph is open for writing: as graph_write. If false, the call is freed, and must
 * be begun again.
 */
extern bool sql_call_write(SqlCall *call, Attempts *attempts, void (*change)(void *argument),
                           void *argument);

/* Stores the call's changes, switches back, and frees all that the call allocated. */
extern void sql_call_end(SqlCall *call);

#endif
