/* graph.c: the life of a graph handle. */
#include "graticule.h"

#include "access/xact.h"
#include "utils/memutils.h"

#include "store/cache.h"
#include "store/dictionary/sweep.h"
#include "store/graph.h"
#include "store/log/compaction.h"
#include "store/log/history.h"
#include "store/model/constraints.h"
#include "store/model/view_iri.h"

/* Runs when the handle's memory goes, as after an error. The next call undoes what it left. */
static void
abandon(void *argument)
{
    cache_release(argument);
}

Graph *
graph_open(const char *name, GraphAccess access)
{
    MemoryContext context =
        AllocSetContextCreate(CurrentMemoryContext, "graph", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(context);
    Graph *graph = palloc0(sizeof(Graph));

    graph->context = graph->local_terms.context = context;
    graph->name = pstrdup(name);
    graph->access = access;
    graph->subtransaction = GetCurrentSubTransactionId();
    graph->on_reset = (MemoryContextCallback){.func = abandon, .arg = graph};
    MemoryContextRegisterResetCallback(context, &graph->on_reset);

    tables_open(&graph->tables, name, access);
    cache_acquire(graph);
    history_read(graph);
    if (graph_model(graph) == MODEL_PROPERTY)
        graph->computed_iris = &view_iris;
    MemoryContextSwitchTo(caller);
    return graph;
}

void
graph_close(Graph *graph)
{
    MemoryContext caller = MemoryContextSwitchTo(graph->context);

    constraints_check_changes(graph);
    if (graph->version > 0 && compaction_is_due(graph))
        graph_compact(graph);
    else if (graph->version > 0)
        history_write_changes(graph);
    if (graph->version > 0 && sweep_is_due(graph))
        graph_sweep(graph);
    tables_close(&graph->tables);
    cache_release(graph);
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(graph->context);
}

bool
graph_is_ahead_of_statement(const Graph *graph)
{
    return graph->tables.moment == MOMENT_AFTER_STATEMENT;
}
