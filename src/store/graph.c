/* graph.c: the life of a graph handle. */
#include "graticule.h"

#include "access/genam.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/pg_subscription_rel.h"
#include "utils/fmgroids.h"
#include "utils/memutils.h"
#include "utils/rel.h"

#include "store/cache.h"
#include "store/compaction/launcher.h"
#include "store/compaction/sweep.h"
#include "store/graph.h"
#include "store/mapped.h"
#include "store/model/constraints.h"
#include "store/log/append.h"
#include "store/log/replay.h"
#include "store/model/upgrade.h"
#include "store/model/view_iri.h"
#include "store/write/alone.h"
#include "store/write/read_set.h"
#include "store/write/storing.h"

/* One is free while it has no context. Calls that nest deeper get theirs from palloc. */
static Graph handles[4];

static Graph *
allocate_handle(void)
{
    for (Graph *graph = handles; graph < handles + lengthof(handles); graph++)
        if (graph->context == NULL)
            return memset(graph, 0, sizeof(Graph));
    return palloc0(sizeof(Graph));
}

/* Runs when the handle's memory goes, as after an error. The next call undoes what it left. */
static void
abandon(void *argument)
{
    Graph *graph = argument;

    cache_release(graph);
    graph->context = NULL;
}

/* Its rows would take the ids of those still to come from the publisher. */
static void
refuse_subscriber(const Graph *graph)
{
    Relation catalog = table_open(SubscriptionRelRelationId, AccessShareLock);
    ScanKeyData key;

    ScanKeyInit(&key, Anum_pg_subscription_rel_srrelid, BTEqualStrategyNumber, F_OIDEQ,
                ObjectIdGetDatum(graph->tables.id));

    SysScanDesc scan =
        systable_beginscan(catalog, SubscriptionRelSrrelidSrsubidIndexId, true, NULL, 1, &key);

    if (systable_getnext(scan) != NULL)
        ereport(ERROR,
                (errcode(ERRCODE_READ_ONLY_SQL_TRANSACTION),
                 errmsg("cannot write graph \"%s\", which a subscription keeps", graph->name),
                 errhint("Write to the publisher, or drop the subscription.")));
    systable_endscan(scan);
    table_close(catalog, AccessShareLock);
}

static void
begin_writing(Graph *graph)
{
    GraphLocks locks = graph->tables.locks;
    Writing *writing = &graph->writing;

    if (!graph->cache->recent.is_local)
        refuse_subscriber(graph);
    if (lock_holds(locks, LOCK_WRITERS, ExclusiveLock))
        writing->may_pack = lock_holds(locks, LOCK_PACKING, ExclusiveLock);
    else
        writing->reads = read_set_create(graph->cache->read_context);
}

static void
open_mappings(Graph *graph)
{
    if (graph->access == GRAPH_WRITE)
        ereport(ERROR,
                (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                 errmsg("cannot write graph \"%s\", which is a graph over tables", graph->name),
                 errhint("Change the tables with SQL.")));
    graph->mapped = mapped_methods->open(
        graph, RelationGetNamespace(graph->tables.heap[TABLE_RECENT]), graph->tables.snapshot);
}

static Graph *
open_graph(const char *name, GraphAccess access, LOCKMODE writers)
{
    MemoryContext context =
        AllocSetContextCreate(CurrentMemoryContext, "graph", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(context);
    Graph *graph = allocate_handle();

    graph->context = graph->local_terms.context = context;
    graph->access = access;
    graph->upgrade = upgrade_facts;
    graph->subtransaction = GetCurrentSubTransactionId();
    graph->on_reset = (MemoryContextCallback){.func = abandon, .arg = graph};
    MemoryContextRegisterResetCallback(context, &graph->on_reset);
    graph->name = pstrdup(name);

    tables_open(&graph->tables, name, access, writers);
    cache_acquire(graph);
    log_replay(graph);
    if (graph->cache->base.model == MODEL_TABLES && access != GRAPH_COMPACT)
        open_mappings(graph);
    if (graph_model(graph) == MODEL_PROPERTY)
        graph->computed_iris = &view_iris;
    if (access == GRAPH_WRITE)
        begin_writing(graph);
    MemoryContextSwitchTo(caller);
    return graph;
}

Graph *
graph_open(const char *name, GraphAccess access)
{
    return open_graph(name, access, SHARED_LOCK);
}

/* A reader asks as well, since a restart or a lack of room may have left the work undone. */
static void
finish(Graph *graph)
{
    const Recent *recent = &graph->cache->recent;
    TransactionId obstacle;

    constraints_check_changes(graph);
    if (graph->access == GRAPH_WRITE && !changes_store(graph, &obstacle))
        fail_concurrent_change(graph->name);
    if (graph->access != GRAPH_COMPACT && recent->is_local &&
        ((recent->row_flags & ENTRY_IS_DUE) != 0 || sweep_is_wanted(graph)))
        compactor_request(graph->access == GRAPH_WRITE);
    tables_close(&graph->tables);
}

void
graph_close(Graph *graph)
{
    if (tables_are_open(&graph->tables))
        finish(graph);
    MemoryContextDelete(graph->context);
}

void
graph_withdraw(Graph *graph)
{
    tables_withdraw(&graph->tables);
    graph_close(graph);
}

static void
lock_graph(const char *name, bool for_packing)
{
    Graph *graph = open_graph(name, GRAPH_WRITE, ExclusiveLock);

    if (TransactionIdIsValid(log_find_unseen(graph, row_has_changes)))
        fail_concurrent_change(name);
    if (for_packing)
        lock_take(graph->tables.locks, LOCK_PACKING, ExclusiveLock);
    graph_close(graph);
}

void
graph_lock_writers(const char *name)
{
    lock_graph(name, false);
}

void
graph_lock_for_packing(const char *name)
{
    lock_graph(name, true);
}

bool
graph_is_ahead_of_statement(const Graph *graph)
{
    return graph->tables.moment == MOMENT_AFTER_STATEMENT;
}
