/* compaction.c: when to compact, and the compaction itself. */
#include "graticule.h"

#include "base/settings.h"
#include "store/compaction/compaction.h"
#include "store/compaction/suspects.h"
#include "store/dictionary/term_pages.h"
#include "store/heap/model_mark.h"
#include "store/load/key_sort.h"
#include "store/log/append.h"
#include "store/log/base_row.h"
#include "store/log/replay.h"
#include "store/spatial/late_keys.h"
#include "store/spatial/spatial_key.h"
#include "store/write/alone.h"

/* Compacting rewrites every block it touches, so one long call does it less often than many. */
#define CALL_THRESHOLD_FACTOR 32
#define MAX_CALL_CHANGES (2 * 1000 * 1000)

/* Recent terms of this size make a compaction due, however few they are. */
#define DUE_TERM_BYTES ((Size) 4 * 1024 * 1024)

#define OVERDUE_FACTOR 4

/* Each compaction rewrites the branches that it touches, of which a large graph has many. */
#define FACTS_FOR_ONE_CHANGE 128
#define LARGE_GRAPH_FACTOR 8

/* A recent term's entry and slots, and its keys while they are sorted. */
#define TERM_OVERHEAD (sizeof(TermEntry) + 2 * sizeof(HashSlot) + 2 * sizeof(Key))

typedef struct DeltaStream
{
    ChangeStream stream;
    const Delta *delta;
    DeltaPosition position;
} DeltaStream;

static bool
next_in_delta(ChangeStream *stream, Change *change)
{
    DeltaStream *source = (DeltaStream *) stream;
    const Change *next = delta_at(source->delta, source->position);

    if (next == NULL)
        return false;
    *change = *next;
    delta_advance(source->delta, &source->position);
    return true;
}

static void
sort_and_add(Graph *graph, TreeId tree, KeyArray *array, MergeMode mode)
{
    keys_sort(array);
    tree_merge_keys(graph, tree, array->keys, array->count, 1, mode);
    array->count = 0;
}

static void
index_terms(Graph *graph, MergeMode mode)
{
    const TermTable *terms = &graph->cache->recent.terms;
    uint64 first = graph->cache->base.packed_terms;
    Key *memory = MemoryContextAllocHuge(graph->context, 2 * sizeof(Key) * terms->count);
    KeyArray array = {memory, memory + terms->count, terms->count};

    for (uint32 i = 0; i < terms->index.size; i++)
    {
        HashSlot slot = terms->index.slots[i];

        if (slot.number != 0)
            array.keys[slot.number - 1] = (Key){{slot.hash, first + slot.number - 1}};
    }
    sort_and_add(graph, TREE_TERM_HASHES, &array, mode);

    for (uint32 i = 0; i < terms->count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        array.count += spatial_key(&terms->entries[i], first + i, &array.keys[array.count]);
    }
    sort_and_add(graph, TREE_SPATIAL, &array, mode);
    pfree(memory);
}

static void
store_late_keys(Graph *graph)
{
    const Recent *recent = &graph->cache->recent;
    Size size = recent->late_count * sizeof(Key);
    Key *memory = MemoryContextAllocHuge(graph->context, 2 * size);
    KeyArray array = {memory, memory + recent->late_count, recent->late_count};

    memcpy(memory, recent->late_keys, size);
    sort_and_add(graph, TREE_SPATIAL, &array, MERGE_REWRITE);
    pfree(memory);
}

static bool
has_work(const GraphCache *cache, MergeMode mode)
{
    const Recent *recent = &cache->recent;

    for (TreeId tree = 0; mode == MERGE_FOLD && tree < TREE_COUNT; tree++)
        if (cache->base.roots[tree].has_patches)
            return true;
    return recent->mark_count > 1 || recent->change_count > 0 || recent->terms.count > 0 ||
           list_length(recent->prefixes.prefixes) > recent->marks[0].prefix_count ||
           cache->base.version < STORE_FORMAT_VERSION;
}

void
graph_compact(Graph *graph, MergeMode mode)
{
    int flags = has_unstored_changes(graph) ? ENTRY_HIDES_CHANGES : 0;

    if (!has_work(graph->cache, mode) && flags == 0)
        return;
    late_keys_find(graph);
    base_begin(graph->cache);
    suspects_add(graph, NULL, 0);
    if (graph->cache->recent.late_count > 0)
        store_late_keys(graph);
    for (FactOrder order = 0; order < FACT_ORDERS; order++)
    {
        DeltaStream source = {{next_in_delta}, recent_delta(graph, order)};

        recent_settle(graph, order, NULL, 0);
        tree_merge(graph, order, &source.stream, mode);
    }
    index_terms(graph, mode);
    term_pages_write(graph);
    compaction_store_base(graph, flags);
}

/* They are the rows that the snapshot sees, and a few may lie below the old base. */
static void
delete_applied_rows(Graph *graph)
{
    const Recent *recent = &graph->cache->recent;
    int64 base_row = graph->cache->base.row;

    for (int64 i = 1; i < recent->mark_count; i++)
        if (recent->marks[i].row < base_row)
            tables_delete(&graph->tables, TABLE_RECENT, recent->marks[i].row);
    tables_delete_range(&graph->tables, TABLE_RECENT, base_row, PG_INT64_MAX);
}

void
compaction_store_base(Graph *graph, int flags)
{
    TransactionId no_obstacle;
    StringInfoData row;

    mark_model(&graph->tables, graph->cache->base.model);
    delete_applied_rows(graph);
    base_row_write(graph->cache, &row);
    (void) log_append(graph, &row, ENTRY_BASE, flags, NULL, &no_obstacle);

    /* Reading the row back leaves the cache just as any other backend's would be. */
    log_replay(graph);
    graph->writing.prefixes = (PrefixTable){0};
    graph->version++;
}

int64
call_change_limit(void)
{
    return Min((int64) setting_fold_threshold * CALL_THRESHOLD_FACTOR, MAX_CALL_CHANGES);
}

void
compact_if_full(Graph *graph)
{
    const Recent *recent = &graph->cache->recent;
    const LogMark *stored = recent_last_mark(recent);
    Size term_bytes = recent->terms.byte_count - stored->term_bytes +
                      (recent->terms.count - stored->term_count) * TERM_OVERHEAD;

    /* The other half is for the facts of a load. */
    Size term_limit = Max((Size) maintenance_work_mem * 1024 / 2, DUE_TERM_BYTES);

    if (recent->change_count - stored->change_count < call_change_limit() &&
        term_bytes < term_limit)
        return;
    writer_require_packing(graph);
    graph_compact(graph, MERGE_PATCH);
}

static bool
backlog_exceeds(const GraphCache *cache, int factor)
{
    const Recent *recent = &cache->recent;
    int64 by_size = Min(cache->base.roots[ORDER_SPOX].count / FACTS_FOR_ONE_CHANGE,
                        (int64) setting_fold_threshold * LARGE_GRAPH_FACTOR);
    int64 limit = Max(setting_fold_threshold, by_size) * factor;

    return recent->change_count >= limit || recent->mark_count > limit ||
           recent->terms.count >= limit || recent->terms.byte_count >= DUE_TERM_BYTES * factor;
}

bool
compaction_is_due(const Graph *graph)
{
    return backlog_exceeds(graph->cache, 1);
}

bool
compaction_is_overdue(const Graph *graph)
{
    return backlog_exceeds(graph->cache, OVERDUE_FACTOR);
}
