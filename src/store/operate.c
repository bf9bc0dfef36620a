/* operate.c: the SQL functions that lock and pack a graph, and show its backlog. */
#include "graticule.h"

#include "access/htup_details.h"
#include "catalog/pg_class.h"
#include "commands/event_trigger.h"
#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "base/sql_function.h"
#include "store/compaction/compaction.h"
#include "store/compaction/sweep.h"
#include "store/graph.h"
#include "store/log/append.h"
#include "store/log/replay.h"

SQL_FUNCTION(graph_lock)
{
    graph_lock_writers(text_argument(fcinfo, 0, "graph"));
    PG_RETURN_VOID();
}

/* Other writers go on meanwhile, unless a repeatable snapshot is too old to build on. */
static Graph *
open_for_packing(const char *name)
{
    Graph *graph = graph_open(name, GRAPH_WRITE);

    lock_take(graph->tables.locks, LOCK_PACKING, ExclusiveLock);
    tables_refresh(&graph->tables);
    log_replay(graph);
    graph->writing.reads = NULL;
    if (!TransactionIdIsValid(log_find_unseen(graph, row_is_base)))
        return graph;
    lock_release(graph->tables.locks, LOCK_PACKING, ExclusiveLock);
    graph_withdraw(graph);
    graph_lock_for_packing(name);
    return graph_open(name, GRAPH_WRITE);
}

SQL_FUNCTION(graph_pack)
{
    Graph *graph = open_for_packing(text_argument(fcinfo, 0, "graph"));

    graph_compact(graph, MERGE_FOLD);
    graph_sweep(graph);
    graph_compact(graph, MERGE_FOLD);
    graph_close(graph);
    PG_RETURN_VOID();
}

SQL_FUNCTION(graph_backlog)
{
    Graph *graph = graph_open(text_argument(fcinfo, 0, "graph"), GRAPH_READ);
    const GraphCache *cache = graph->cache;
    Datum values[] = {
        Int64GetDatum(cache->recent.change_count),
        TimestampTzGetDatum(cache->base.written_at),
        BoolGetDatum(sweep_is_wanted(graph) || cache->base.suspects_all_terms),
    };
    bool nulls[] = {false, cache->base.written_at == 0, false};
    TupleDesc columns;

    graph_close(graph);
    (void) get_call_result_type(fcinfo, NULL, &columns);
    return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls));
}

SQL_FUNCTION(graph_refuse_unlogged)
{
    if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
        fail(ERRCODE_FEATURE_NOT_SUPPORTED, "graph_refuse_unlogged can only be an event trigger");

    Oid table = DatumGetObjectId(OidFunctionCall0(F_PG_EVENT_TRIGGER_TABLE_REWRITE_OID));
    int reason = DatumGetInt32(OidFunctionCall0(F_PG_EVENT_TRIGGER_TABLE_REWRITE_REASON));

    if ((reason & AT_REWRITE_ALTER_PERSISTENCE) != 0 && is_graph_table(table) &&
        get_rel_persistence(table) == RELPERSISTENCE_PERMANENT)
        fail(ERRCODE_INVALID_TABLE_DEFINITION,
             "cannot make table \"%s\" unlogged, since a crash would then damage its graph",
             get_rel_name(table));
    PG_RETURN_VOID();
}
