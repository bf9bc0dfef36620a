/* graph.c: the life of a graph handle, and changes to single facts. */
#include "graticule.h"

#include "access/xact.h"
#include "utils/memutils.h"

#include "store/cache.h"
#include "store/dictionary/dictionary.h"
#include "store/dictionary/sweep.h"
#include "store/log/compaction.h"
#include "store/log/history.h"

/* Every backend reads all of a graph's prefixes, and every compaction writes them. */
#define MAX_PREFIX_MEGABYTES 64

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
    MemoryContextSwitchTo(caller);
    return graph;
}

void
graph_close(Graph *graph)
{
    MemoryContext caller = MemoryContextSwitchTo(graph->context);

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

const char *
graph_name(const Graph *graph)
{
    return graph->name;
}

GraphModel
graph_model(const Graph *graph)
{
    return graph->cache->base.model;
}

uint64
graph_version(const Graph *graph)
{
    return graph->version;
}

void
graph_require_model(const Graph *graph, GraphModel model)
{
    bool is_rdf = graph_model(graph) == MODEL_RDF;

    if (graph_model(graph) != model)
        ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                        errmsg("graph \"%s\" is %s graph, which only %s can write", graph->name,
                               is_rdf ? "an RDF" : "a property", is_rdf ? "SPARQL" : "Gremlin"),
                        errhint("Use %s.", is_rdf ? "sparql_update, or load an RDF format"
                                                  : "gremlin, or load CSV, GraphSON or GraphML")));
}

void
graph_require_write(const Graph *graph)
{
    if (graph->access != GRAPH_WRITE)
        fail(ERRCODE_READ_ONLY_SQL_TRANSACTION, "graph \"%s\" is open for reading only",
             graph->name);
}

/* A change is recorded only if it has an effect, which keeps the cursor's counts exact. */
static bool
change_fact(Graph *graph, const Fact *fact, int weight)
{
    graph_require_write(graph);
    if (graph_contains(graph, fact) == (weight > 0))
        return false;
    recent_append(graph->cache, &(Change){key_from_fact(ORDER_SPOX, fact->term), weight});
    graph->version++;
    compact_if_full(graph);
    return true;
}

bool
graph_add(Graph *graph, const Fact *fact)
{
    for (int i = 0; i < FACT_COLUMNS; i++)
        Assert(!term_is_local(fact->term[i]));
    return change_fact(graph, fact, 1);
}

bool
graph_remove(Graph *graph, const Fact *fact)
{
    return change_fact(graph, fact, -1);
}

uint64
graph_next_serial(Graph *graph)
{
    GraphCache *cache = graph->cache;
    uint64 serial = Max(cache->next_serial, cache->issued_serial);

    cache->next_serial = cache->issued_serial = serial + 1;
    return serial;
}

void
graph_reserve_serial(Graph *graph, uint64 serial)
{
    graph->cache->next_serial = Max(graph->cache->next_serial, serial + 1);
}

List *
graph_prefixes(Graph *graph)
{
    List *copy = NIL;
    ListCell *cell;

    foreach (cell, graph->cache->recent.prefixes.prefixes)
    {
        const Prefix *known = lfirst(cell);
        Prefix *prefix = palloc(sizeof(Prefix));

        *prefix = (Prefix){pstrdup(known->name), pstrdup(known->iri)};
        copy = lappend(copy, prefix);
    }
    return copy;
}

List *
graph_prefix_iris(Graph *graph, const char *name)
{
    return prefix_table_iris(&graph->cache->recent.prefixes, name);
}

void
graph_add_prefix(Graph *graph, const char *name, const char *iri)
{
    Recent *recent = &graph->cache->recent;

    graph_require_write(graph);
    if (!prefix_table_add(&recent->prefixes, graph->cache->recent_context, (Prefix){name, iri}))
        return;
    recent->has_new_prefixes = true;
    graph->version++;
    if (recent->prefixes.bytes > (Size) MAX_PREFIX_MEGABYTES * 1024 * 1024)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "the prefixes of graph \"%s\" would take over %d MB",
             graph->name, MAX_PREFIX_MEGABYTES);
}
