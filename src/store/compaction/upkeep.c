/* upkeep.c: compacts, sweeps and vacuums a graph, as each falls due. */
#include "graticule.h"

#include "access/xact.h"
#include "commands/vacuum.h"
#include "nodes/makefuncs.h"
#include "pgstat.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "store/compaction/compaction.h"
#include "store/compaction/sweep.h"
#include "store/compaction/upkeep.h"
#include "store/graph.h"
#include "store/log/replay.h"

/*
 * Autovacuum comes once a minute and counts rows, in which time a busy graph's dead blocks outgrow
 * its live ones. A larger table takes too long to vacuum between compactions, and can wait for it.
 */
#define LEAST_DEAD_BYTES ((uint64) 2 * 1024 * 1024)
#define DEAD_SHARE 4
#define LARGEST_VACUUMED_TABLE ((uint64) 1024 * 1024 * 1024)

/* Whoever has one of them locked may be about to lock the others, in any order. */
static bool
lock_tables(Oid schema)
{
    for (TableKind kind = 0; kind < TABLE_KINDS; kind++)
        if (!ConditionalLockRelationOid(get_relname_relid(graph_table_names[kind], schema),
                                        RowExclusiveLock))
            return false;
    return true;
}

/* A graph whose last row was restored or replicated may have more to come, and is left as it is. */
static bool
has_new_local_rows(const char *name, GraphWatch *watch, RowOrigin *last)
{
    Tables tables;

    tables_open(&tables, name, GRAPH_READ, NoLock);

    RowScan scan = row_scan_all(&tables, 1, BackwardScanDirection);
    bool has_new = row_scan_step(&scan, last) &&
                   (last->id != watch->idle_at.id || last->writer != watch->idle_at.writer) &&
                   entry_peek_head(&scan).is_local;

    row_scan_end(&scan);
    tables_close(&tables);
    return has_new;
}

static bool
erasure_is_due(const Graph *graph, GraphWatch *watch)
{
    TimestampTz now = GetCurrentTimestamp();

    if (!sweep_is_wanted(graph))
        watch->removals_seen = 0;
    else if (watch->removals_seen == 0)
        watch->removals_seen = now;
    return watch->removals_seen != 0 &&
           TimestampDifferenceExceeds(watch->removals_seen, now, ERASURE_DELAY_MS);
}

static bool
has_uncommitted_rows(const Recent *recent)
{
    for (int i = 0; i < recent->holes.count; i++)
        if (TransactionIdIsValid(recent->holes.items[i].writer))
            return true;
    return false;
}

static Upkeep
compact_if_due(Graph *graph, GraphWatch *watch)
{
    const Recent *recent = &graph->cache->recent;
    bool erases = erasure_is_due(graph, watch);

    if (!recent->is_local || (!erases && (recent->row_flags & ENTRY_IS_DUE) == 0))
        return watch->removals_seen != 0 || has_uncommitted_rows(recent) ? UPKEEP_LATER
                                                                         : UPKEEP_NONE;
    if (!lock_try(graph->tables.locks, LOCK_PACKING, ExclusiveLock))
        return UPKEEP_LATER;
    pgstat_report_activity(STATE_RUNNING, psprintf("compacting graph \"%s\"", graph->name));
    tables_refresh(&graph->tables);
    log_replay(graph);
    graph_compact(graph, MERGE_PATCH);
    if (erases)
    {
        graph_sweep(graph);
        watch->removals_seen = 0;
    }
    return UPKEEP_DONE;
}

/* Returns the tables to vacuum, in the memory given. */
static List *
count_dead_bytes(const Graph *graph, GraphWatch *watch, MemoryContext memory)
{
    MemoryContext caller = MemoryContextSwitchTo(memory);
    List *bloated = NIL;

    for (TableKind kind = 0; kind < TABLE_KINDS; kind++)
    {
        Relation heap = graph->tables.heap[kind];

        watch->dead_bytes[kind] += graph->tables.deleted_bytes[kind];
        if (watch->dead_bytes[kind] < LEAST_DEAD_BYTES)
            continue;

        uint64 size = (uint64) RelationGetNumberOfBlocks(heap) * BLCKSZ;

        if (size > LARGEST_VACUUMED_TABLE || watch->dead_bytes[kind] < size / DEAD_SHARE)
            continue;
        bloated = lappend(bloated, makeVacuumRelation(NULL, RelationGetRelid(heap), NIL));
        watch->dead_bytes[kind] = 0;
    }
    MemoryContextSwitchTo(caller);
    return bloated;
}

/* Truncating would lock readers out. */
static void
vacuum_tables(List *tables)
{
    VacuumStmt *statement = makeNode(VacuumStmt);

    statement->is_vacuumcmd = true;
    statement->rels = tables;
    statement->options = list_make2(makeDefElem("skip_locked", NULL, -1),
                                    makeDefElem("truncate", (Node *) makeInteger(0), -1));
    PortalContext = CurrentMemoryContext;
    StartTransactionCommand();
    ExecVacuum(make_parsestate(NULL), statement, true);
    CommitTransactionCommand();
    PortalContext = NULL;
}

static Upkeep
tend_graph(GraphWatch *watch, MemoryContext memory, List **bloated)
{
    const char *table = get_rel_name(watch->table);
    Oid schema = get_rel_namespace(watch->table);
    RowOrigin last;

    if (table == NULL || strcmp(table, graph_table_names[TABLE_RECENT]) != 0)
        return UPKEEP_NONE;
    if (!lock_tables(schema))
        return UPKEEP_LATER;

    const char *name = get_namespace_name(schema);

    if (name == NULL || !is_graph_table(watch->table) || !has_new_local_rows(name, watch, &last))
        return UPKEEP_NONE;

    Graph *graph = graph_open(name, GRAPH_COMPACT);
    Upkeep upkeep = compact_if_due(graph, watch);

    watch->idle_at = upkeep == UPKEEP_NONE ? last : (RowOrigin){0};
    *bloated = count_dead_bytes(graph, watch, memory);
    graph_close(graph);
    return upkeep;
}

Upkeep
graph_tend(GraphWatch *watch)
{
    MemoryContext memory = CurrentMemoryContext;
    List *bloated = NIL;

    SetCurrentStatementStartTimestamp();
    StartTransactionCommand();
    PushActiveSnapshot(GetTransactionSnapshot());

    Upkeep upkeep = tend_graph(watch, memory, &bloated);

    PopActiveSnapshot();
    CommitTransactionCommand();
    MemoryContextSwitchTo(memory);
    if (bloated != NIL)
        vacuum_tables(bloated);
    return upkeep;
}
