/* replay.c: undoes the rows that a snapshot does not see, and applies those that are new to it. */
#include "graticule.h"

#include "access/xact.h"
#include "storage/predicate.h"

#include "base/settings.h"
#include "store/heap/model_mark.h"
#include "store/log/base_row.h"
#include "store/log/change_row.h"
#include "store/log/format1.h"
#include "store/log/replay.h"

static void
note_head(GraphCache *cache, const EntryHead *head)
{
    cache->next_serial = Max(cache->next_serial, head->next_serial);
    cache->recent.row_flags |= head->flags;
    cache->recent.is_local = head->is_local;
}

static void
adopt_base_row(Graph *graph, const RowScan *scan)
{
    Row row = row_read(scan);
    EntryHead head = entry_read_head(&row.bytes);

    if (row.id < 1 || row.id > TERM_INTEGER_MAX)
        fail_damaged("a row of table \"recent\" has an id out of range");
    if (head.version == 1)
        format1_read(graph, &row, &head);
    else
        base_row_read(graph->cache, &row, &head);
    note_head(graph->cache, &head);
    pfree(row.memory);
}

static bool
has_rows(Tables *tables, TableKind kind)
{
    RowScan scan = row_scan_begin(tables, kind, PG_INT64_MIN, PG_INT64_MAX, ForwardScanDirection);
    RowOrigin origin;
    bool found = row_scan_step(&scan, &origin);

    row_scan_end(&scan);
    return found;
}

/* A graph starts with no rows at all, so that a copy of its rows can be put into a new one. */
static void
adopt_empty_base(Graph *graph)
{
    if (tables_are_too_new(&graph->tables))
        fail(ERRCODE_UNDEFINED_OBJECT, "graph \"%s\" did not exist when the snapshot was taken",
             graph->name);
    if (has_rows(&graph->tables, TABLE_BLOCKS) || has_rows(&graph->tables, TABLE_DICTIONARY))
        fail_damaged("a row of table \"recent\" is missing");
    base_adopt(graph->cache, &(Base){.version = STORE_FORMAT_VERSION,
                                     .model = marked_model(&graph->tables),
                                     .next_block = 1});
}

static void
start_from_base(Graph *graph, TermSeeder seed, void *argument)
{
    RowScan scan =
        row_scan_begin(&graph->tables, TABLE_RECENT, 0, PG_INT64_MAX, BackwardScanDirection);
    RowOrigin origin = {0};
    bool found = false;

    while (!found && row_scan_step(&scan, &origin))
        found = entry_peek_head(&scan).kind == ENTRY_BASE;
    if (found)
        adopt_base_row(graph, &scan);
    else
        adopt_empty_base(graph);
    row_scan_end(&scan);
    if (seed != NULL)
        seed(&graph->cache->recent.terms, argument);
    recent_add_mark(graph, graph->cache->base.row, found ? origin.writer : InvalidTransactionId);
}

/* Stops at a base, which is newer than the cache's. */
static bool
apply_row(void *context, const HoleScan *scan)
{
    Graph *graph = context;
    GraphCache *cache = graph->cache;
    Row row = row_read(&scan->rows);
    EntryHead head = entry_read_head(&row.bytes);

    if (head.kind == ENTRY_BASE)
        return false;
    if (head.version == 1 || (cache->base.row == 0 && change_row_base(row.bytes) != 0))
        fail_damaged("a row of table \"recent\" is missing");

    bool has_same_base = change_row_base(row.bytes) == cache->base.row;
    ChangeReader reader = change_reader_begin(graph, row.bytes, true);

    for (Change change; change_reader_next(&reader, &change);)
        recent_append(cache, &change);
    change_reader_end(&reader);
    pfree(row.memory);

    /* The backlog that its writer saw has been compacted since. */
    if (!has_same_base && cache->recent.change_count < setting_fold_threshold)
        head.flags &= ~ENTRY_IS_DUE;
    note_head(cache, &head);
    if (cache->base.row == 0)
        cache->base.model = head.model;
    recent_add_mark(graph, row.id, scan->origin.writer);
    if (!recent_last_mark(&cache->recent)->is_own)
        cache->recent.holes.settled = Max(cache->recent.holes.settled, head.settled);
    return true;
}

/* Whether this transaction wrote the row, and has written nothing since. */
static bool
is_own_and_latest(const Graph *graph, const LogMark *mark)
{
    return TransactionIdIsCurrentTransactionId(mark->writer) &&
           mark->seen_by == graph->tables.snapshot->curcid;
}

static bool
still_stands(Graph *graph, const LogMark *mark)
{
    if (is_own_and_latest(graph, mark))
        return true;

    RowScan scan =
        row_scan_begin(&graph->tables, TABLE_RECENT, mark->row, mark->row, ForwardScanDirection);
    RowOrigin origin;
    bool stands = row_scan_step(&scan, &origin) && origin.writer == mark->writer;

    row_scan_end(&scan);
    return stands;
}

/* The last of the first count marks whose row may have been rolled back since, or 0. */
static int64
last_own_mark(const Recent *recent, int64 count)
{
    for (int64 i = Min(recent->last_own_mark, count - 1); i >= Max(recent->first_own_mark, 1); i--)
        if (recent->marks[i].is_own)
            return i;
    return 0;
}

/* A snapshot older than this one may not show that those rows have committed. */
static void
note_standing(Graph *graph, int64 own, int64 count)
{
    Recent *recent = &graph->cache->recent;

    recent->last_own_mark = own;
    if (own > 0 && TransactionIdIsCurrentTransactionId(recent->marks[own].writer))
        return;
    for (int64 i = recent->first_own_mark; own > 0 && i < count; i++)
        recent->marks[i].seen_at = graph->tables.age;
    recent->first_own_mark = recent->last_own_mark = 0;
}

/*
 * How many of the cache's marks are for rows that the snapshot sees; 0 if not even its base.
 *
 * If a transaction's last row stands, so do those before it: each call checks, and a rollback takes
 * all that came after its savepoint. A compaction or a restore deletes the first row with the
 * others.
 */
static int64
count_good_marks(Graph *graph, const ViewStamp *stamp)
{
    const Recent *recent = &graph->cache->recent;
    int64 first = graph->cache->base.row == 0;
    int64 count = recent->mark_count;

    while (count > 0 && snapshot_age_precedes(stamp->age, recent->marks[count - 1].seen_at))
        count--;
    if (stamp->file != recent->read_with.file || count <= first)
        return 0;

    /* Applying a row may read the base's blocks, so it is too late to meet a newer base then. */
    SnapshotAge last_age = recent->marks[count - 1].seen_at;
    int64 own = last_own_mark(recent, count);
    bool is_undisturbed = own > 0 && !snapshot_age_precedes(last_age, stamp->age) &&
                          is_own_and_latest(graph, &recent->marks[own]);

    if (!is_undisturbed && !still_stands(graph, &recent->marks[first]))
        return 0;
    while (own > 0 && !still_stands(graph, &recent->marks[own]))
    {
        count = own;
        own = last_own_mark(recent, count);
    }
    note_standing(graph, own, count);
    return count;
}

/* Reading past a row is how the server learns that a serializable transaction did not see it. */
static void
declare_serializable_read(Graph *graph)
{
    const Holes *holes = &graph->cache->recent.holes;
    RowScan scan = row_scan_begin(&graph->tables, TABLE_RECENT,
                                  holes->count > 0 ? holes->items[0].first : holes->last_known + 1,
                                  PG_INT64_MAX, ForwardScanDirection);

    PredicateLockRelation(graph->tables.heap[TABLE_RECENT], graph->tables.snapshot);
    for (RowOrigin origin; row_scan_step(&scan, &origin);)
        continue;
    row_scan_end(&scan);
}

static void
replay_all(Graph *graph, TermSeeder seed, void *argument)
{
    start_from_base(graph, seed, argument);
    if (!holes_read(&graph->cache->recent.holes, &graph->tables, apply_row, graph))
        fail_damaged("table \"recent\" has two bases");
}

/* A lone writer need not read back what it has itself committed. */
static void
use_forecast(Graph *graph, const ViewStamp *stamp)
{
    Recent *recent = &graph->cache->recent;

    if (!recent->is_torn && stamp->file == recent->read_with.file &&
        forecast_came_true(&recent->forecast, stamp))
    {
        note_standing(graph, recent->last_own_mark, recent->mark_count);
        recent->read_with = *stamp;
    }
    recent->forecast = (Forecast){0};
}

void
log_replay(Graph *graph)
{
    GraphCache *cache = graph->cache;
    Recent *recent = &cache->recent;
    ViewStamp stamp = tables_view_stamp(&graph->tables);

    use_forecast(graph, &stamp);

    bool is_same_view = memcmp(&stamp, &recent->read_with, sizeof stamp) == 0;
    int64 kept = recent->is_torn ? 0
                 : is_same_view  ? recent->mark_count
                                 : count_good_marks(graph, &stamp);

    /* Prefixes are not undone one by one. */
    if (kept > 0 && recent->marks[kept - 1].prefix_count != list_length(recent->prefixes.prefixes))
        kept = 0;
    recent->is_torn = true;
    if (kept > 0)
        recent_rewind(cache, kept);
    if (kept == 0 ||
        (!is_same_view && !holes_read(&recent->holes, &graph->tables, apply_row, graph)))
        replay_all(graph, NULL, NULL);
    recent->read_with = stamp;
    recent->is_torn = false;
    if (IsolationIsSerializable())
        declare_serializable_read(graph);
}

void
log_replay_after(Graph *graph, TermSeeder seed, void *argument)
{
    replay_all(graph, seed, argument);
    graph->cache->recent.read_with = tables_view_stamp(&graph->tables);
    graph->cache->recent.is_torn = false;
}
