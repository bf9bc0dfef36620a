/* append.c: checks most rows without a lock, and only the last few under one. */
#include "graticule.h"

#include "access/xact.h"

#include "store/log/append.h"

/* A call with more changes takes long enough for many rows to have come. */
#define QUICK_CALL_CHANGES 64

typedef struct Inspection
{
    Graph *graph;
    RowCheck check;
    TransactionId obstacle;
    int64 first_unseen;
    RowOrigin last_checked;
} Inspection;

bool
row_is_any(Graph *graph, const RowScan *scan)
{
    return true;
}

bool
row_is_base(Graph *graph, const RowScan *scan)
{
    return entry_peek_head(scan).kind == ENTRY_BASE;
}

bool
row_has_changes(Graph *graph, const RowScan *scan)
{
    EntryHead head = entry_peek_head(scan);

    return head.kind == ENTRY_CHANGES || (head.flags & ENTRY_HIDES_CHANGES) != 0;
}

static void
inspect(Inspection *inspection, const RowScan *scan, const RowOrigin *origin)
{
    inspection->first_unseen = Min(inspection->first_unseen, origin->id);
    if (inspection->check != NULL && inspection->check(inspection->graph, scan))
        inspection->obstacle = origin->writer;
}

static Inspection
inspect_holes(Graph *graph, RowCheck check, bool skips_screened)
{
    Inspection inspection = {graph, check, .first_unseen = PG_INT64_MAX};
    HoleScan scan = hole_scan_begin(&graph->tables, &graph->cache->recent.holes, skips_screened);

    while (!TransactionIdIsValid(inspection.obstacle) && hole_scan_next(&scan))
    {
        if (!row_is_unseen(&scan.origin, graph->tables.snapshot))
            continue;
        inspect(&inspection, &scan.rows, &scan.origin);
        inspection.last_checked = scan.origin;
    }
    hole_scan_end(&scan);
    return inspection;
}

/* Looks at the screened rows after all if any was rolled back, since its id may be in use again. */
static Inspection
inspect_unscreened(Graph *graph, RowCheck check)
{
    const Holes *holes = &graph->cache->recent.holes;
    Inspection inspection = inspect_holes(graph, check, graph->writing.is_screened);

    for (int i = 0; graph->writing.is_screened && i < holes->count; i++)
    {
        const Hole *hole = &holes->items[i];

        if (hole->screened == 0)
            continue;
        if (TransactionIdDidAbort(hole->writer))
            return inspect_holes(graph, check, false);
        inspection.first_unseen = Min(inspection.first_unseen, hole->first);
        if (hole->screened > inspection.last_checked.id)
            inspection.last_checked = (RowOrigin){hole->screened, hole->writer};
    }
    return inspection;
}

TransactionId
log_find_unseen(Graph *graph, RowCheck check)
{
    return inspect_holes(graph, check, false).obstacle;
}

/* A row always goes above all that stand, so none has come below one that was there before. */
static bool
was_there_before(const Inspection *inspection, const RowOrigin *origin)
{
    return (origin->id == inspection->last_checked.id &&
            origin->writer == inspection->last_checked.writer) ||
           !row_is_unseen(origin, inspection->graph->tables.snapshot);
}

/* An index scan tests a whole page of keys unless it is bounded. */
static RowScan
scan_newest(Graph *graph)
{
    return row_scan_all(&graph->tables, recent_last_mark(&graph->cache->recent)->row + 1,
                        BackwardScanDirection);
}

/* False if the cache's last mark is certainly for the table's last row. */
static bool
may_have_newer_rows(const Graph *graph)
{
    const Recent *recent = &graph->cache->recent;

    return recent->holes.count > 0 || recent->holes.last_known != recent_last_mark(recent)->row ||
           !snapshot_misses_nothing(graph->tables.snapshot);
}

/* Returns the id of the table's last row, or 0. */
static int64
inspect_newest(Inspection *inspection)
{
    GraphCache *cache = inspection->graph->cache;
    RowScan scan = scan_newest(inspection->graph);
    int64 last = recent_last_mark(&cache->recent)->row;

    for (RowOrigin origin;
         !TransactionIdIsValid(inspection->obstacle) && row_scan_step(&scan, &origin);)
    {
        if (origin.id > last && row_is_unseen(&origin, inspection->graph->tables.snapshot))
        {
            uint64 next_serial = entry_peek_head(&scan).next_serial;

            cache->next_serial = Max(cache->next_serial, next_serial);
        }
        last = Max(last, origin.id);
        if (was_there_before(inspection, &origin))
            break;
        inspect(inspection, &scan, &origin);
    }
    row_scan_end(&scan);
    return last;
}

int64
log_append(Graph *graph, StringInfo row, EntryKind kind, int flags, RowCheck check,
           TransactionId *obstacle)
{
    Tables *tables = &graph->tables;
    Inspection inspection = {graph, check, .first_unseen = PG_INT64_MAX};
    int64 id = 0;

    /* With no other writer in sight, it is quicker to do all the looking under the lock. */
    if (graph->cache->recent.holes.count > 0 || graph->version > QUICK_CALL_CHANGES)
        inspection = inspect_unscreened(graph, check);
    if (!TransactionIdIsValid(inspection.obstacle))
    {
        lock_take(tables->locks, LOCK_APPEND, ExclusiveLock);

        int64 last = may_have_newer_rows(graph) ? inspect_newest(&inspection)
                                                : graph->cache->recent.holes.last_known;

        if (last > TERM_INTEGER_MAX)
            fail_damaged("a row of table \"recent\" has an id out of range");
        id = last + 1;
        if (!TransactionIdIsValid(inspection.obstacle))
        {
            entry_set_head(row, &(EntryHead){.kind = kind,
                                             .flags = flags,
                                             .model = graph->cache->base.model,
                                             .next_serial = graph->cache->next_serial,
                                             .settled = Min(inspection.first_unseen, id)});
            tables_insert(tables, TABLE_RECENT, id, row);
        }
        lock_release(tables->locks, LOCK_APPEND, ExclusiveLock);
    }
    *obstacle = inspection.obstacle;
    if (TransactionIdIsValid(inspection.obstacle))
        return 0;
    tables_advance(tables);
    return id;
}

uint64
log_next_serial(Graph *graph)
{
    if (!may_have_newer_rows(graph))
        return graph->cache->next_serial;

    RowScan scan = scan_newest(graph);
    RowOrigin origin;
    uint64 next = row_scan_step(&scan, &origin) && row_is_unseen(&origin, graph->tables.snapshot)
                      ? entry_peek_head(&scan).next_serial
                      : 0;

    row_scan_end(&scan);
    return Max(next, graph->cache->next_serial);
}
