/* graph.c: the life of a graph handle, and changes to single facts. */
#include "graticule.h"

#include "access/xact.h"
#include "utils/memutils.h"

#include "store/cache.h"
#include "store/dictionary/dictionary.h"
#include "store/dictionary/sweep.h"
#include "store/log/compaction.h"
#include "store/log/history.h"

/* Prefixes are a convenience that every backend reads, so those past the limits are not kept. */
#define MAX_PREFIXES 1024
#define MAX_PREFIX_LENGTH 1024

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

static List *
append_prefix(List *prefixes, const char *name, const char *iri)
{
    Prefix *prefix = palloc(sizeof(Prefix));

    *prefix = (Prefix){pstrdup(name), pstrdup(iri)};
    return lappend(prefixes, prefix);
}

List *
graph_prefixes(Graph *graph)
{
    List *copy = NIL;
    ListCell *cell;

    foreach (cell, graph->cache->recent.prefixes)
        copy = append_prefix(copy, ((Prefix *) lfirst(cell))->name, ((Prefix *) lfirst(cell))->iri);
    return copy;
}

void
graph_add_prefix(Graph *graph, const char *name, const char *iri)
{
    Recent *recent = &graph->cache->recent;
    ListCell *cell;

    graph_require_write(graph);
    if (list_length(recent->prefixes) >= MAX_PREFIXES ||
        strlen(name) + strlen(iri) > MAX_PREFIX_LENGTH)
        return;
    foreach (cell, recent->prefixes)
        if (strcmp(((Prefix *) lfirst(cell))->name, name) == 0)
            return;

    MemoryContext caller = MemoryContextSwitchTo(graph->cache->recent_context);

    recent->prefixes = append_prefix(recent->prefixes, name, iri);
    MemoryContextSwitchTo(caller);
    recent->has_new_prefixes = true;
    graph->version++;
}
