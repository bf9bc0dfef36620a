/*
 * storing.c: checks a call's reads against the rows that it did not see.
 *
 * If none of them touches what it read, the call did just what it would have done after them. So
 * the calls take effect as if one at a time, in the order of their rows. Adding or removing a fact
 * reads it first, which makes this one rule cover lost updates and dangling edges as well.
 */
#include "graticule.h"

#include "access/xact.h"
#include "utils/timestamp.h"

#include "store/compaction/compaction.h"
#include "store/compaction/launcher.h"
#include "store/compaction/sweep.h"
#include "store/log/append.h"
#include "store/log/change_row.h"
#include "store/log/replay.h"
#include "store/spatial/spatial_key.h"
#include "store/write/alone.h"
#include "store/write/read_set.h"
#include "store/write/screen.h"
#include "store/write/serials.h"
#include "store/write/storing.h"

/* A search by box finds terms first, and then reads the facts of those alone. */
static bool
has_sought_geometry(ReadSet *reads, const ChangeReader *reader)
{
    Key key;

    for (uint32 i = 0; read_set_has_tree(reads, TREE_SPATIAL) && i < reader->term_count; i++)
        if (reader->numbers[i] == UNKNOWN_TERM &&
            spatial_key(&reader->terms[i], UNKNOWN_TERM, &key) &&
            read_set_covers(reads, TREE_SPATIAL, &key))
            return true;
    return false;
}

static bool
was_read(ReadSet *reads, const Key *fact)
{
    for (FactOrder order = 0; order < FACT_ORDERS; order++)
    {
        Key key = key_from_fact(order, fact->part);

        if (order_holds(order, fact->part) && read_set_covers(reads, order, &key))
            return true;
    }
    return false;
}

static bool
row_touches_reads(Graph *graph, const RowScan *scan)
{
    ReadSet *reads = graph->writing.reads;
    Row row = row_read(scan);
    EntryHead head = entry_read_head(&row.bytes);
    bool touches = (head.flags & ENTRY_HIDES_CHANGES) != 0;

    if (head.kind == ENTRY_CHANGES)
    {
        ChangeReader reader = change_reader_begin(graph, row.bytes, false);

        touches = has_sought_geometry(reads, &reader);
        for (Change change; !touches && change_reader_next(&reader, &change);)
            touches = was_read(reads, &change.key);
        change_reader_end(&reader);
    }
    pfree(row.memory);
    return touches;
}

/* A serializable transaction also depends on what its earlier calls read, which is not kept. */
static RowCheck
check_for(const Graph *graph)
{
    if (graph->writing.reads == NULL)
        return NULL;
    return IsolationIsSerializable() ? row_has_changes : row_touches_reads;
}

/* A transaction that has written already may be the one that the gate's holder waits for. */
static void
pass_gate(const Tables *tables)
{
    if (!tables->joined_writers)
        return;
    lock_take(tables->locks, LOCK_GATE, SHARED_LOCK);
    lock_release(tables->locks, LOCK_GATE, SHARED_LOCK);
}

static bool
erasure_is_overdue(const Graph *graph)
{
    return compactor_is_unavailable() && sweep_is_wanted(graph) &&
           TimestampDifferenceExceeds(graph->cache->base.written_at, GetCurrentTimestamp(),
                                      ERASURE_DELAY_MS);
}

/* The worker cannot see a transaction's own rows, and the server may have no room to start it. */
static void
compact_in_its_stead(Graph *graph)
{
    GraphLocks locks = graph->tables.locks;
    bool erases = erasure_is_overdue(graph);

    if ((!erases && !compaction_is_overdue(graph)) || !lock_try(locks, LOCK_PACKING, ExclusiveLock))
        return;
    if (TransactionIdIsValid(log_find_unseen(graph, row_is_base)))
    {
        lock_release(locks, LOCK_PACKING, ExclusiveLock);
        return;
    }
    log_replay(graph);
    graph_compact(graph, MERGE_PATCH);
    if (erases)
        graph_sweep(graph);
}

static void
note_own_row(Graph *graph, int64 id, int flags)
{
    Recent *recent = &graph->cache->recent;

    recent->is_torn = true;
    holes_fill_last(&recent->holes, id);
    recent->row_flags |= flags;
    recent_add_mark(graph, id, GetCurrentTransactionId());
    recent->is_local = true;
    recent->read_with.age = (SnapshotAge){0};
    if (recent->holes.count == 0)
        recent->forecast = forecast_make(graph->tables.snapshot);
    recent->is_torn = false;
    graph->writing.prefixes = (PrefixTable){0};
}

static bool
pack_changes(Graph *graph)
{
    if (!writer_try_packing(graph))
        return false;
    graph_compact(graph, MERGE_PATCH);
    return true;
}

static bool
append_changes(Graph *graph, TransactionId *obstacle)
{
    int flags = compaction_is_due(graph) ? ENTRY_IS_DUE : 0;
    StringInfoData row;

    if ((flags != 0 && graph->writing.may_pack) || !change_row_write(graph, &row, &flags))
        return pack_changes(graph);

    RowCheck check = check_for(graph);

    graph->writing.is_screened = check == row_touches_reads && screen_clears(graph);
    pass_gate(&graph->tables);

    int64 id = log_append(graph, &row, ENTRY_CHANGES, flags, check, obstacle);

    if (id == 0)
        return false;
    note_own_row(graph, id, flags);
    serials_release(graph);
    graph->writing.reads = NULL;
    compact_in_its_stead(graph);
    return true;
}

bool
changes_store(Graph *graph, TransactionId *obstacle)
{
    MemoryContext caller = MemoryContextSwitchTo(graph->context);

    *obstacle = InvalidTransactionId;

    /* A call without changes counts as a read, made before the rows that it did not see. */
    bool is_stored = !has_unstored_changes(graph) || append_changes(graph, obstacle);

    serials_release(graph);
    MemoryContextSwitchTo(caller);
    return is_stored;
}
