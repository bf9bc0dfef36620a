/* compaction.c: when to compact, and the compaction itself. */
#include "graticule.h"

#include "base/settings.h"
#include "store/btree/tree.h"
#include "store/dictionary/term_pages.h"
#include "store/load/key_sort.h"
#include "store/log/compaction.h"
#include "store/log/history.h"
#include "store/spatial/late_keys.h"
#include "store/spatial/spatial_key.h"

/* Compacting rewrites every block it touches, so one long call does it less often than many. */
#define CALL_THRESHOLD_FACTOR 32
#define MAX_CALL_CHANGES (2 * 1000 * 1000)

#define USUAL_TERM_BYTES 16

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
sort_and_add(Graph *graph, TreeId tree, KeyArray *array)
{
    keys_sort(array);
    tree_add_keys(graph, tree, array->keys, array->count);
    array->count = 0;
}

static void
index_terms(Graph *graph)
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
    sort_and_add(graph, TREE_TERM_HASHES, &array);

    for (uint32 i = 0; i < terms->count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        array.count += spatial_key(&terms->entries[i], first + i, &array.keys[array.count]);
    }
    sort_and_add(graph, TREE_SPATIAL, &array);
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
    sort_and_add(graph, TREE_SPATIAL, &array);
    pfree(memory);
}

/* Only a removal leaves a term unused, and where there are some, new terms tend to replace old. */
static uint64
churn_of(const Recent *recent)
{
    int64 removals = 0;

    for (int64 i = 0; i < recent->change_count; i++)
        removals += recent->changes[i].weight < 0;
    return removals == 0 ? 0 : removals * USUAL_TERM_BYTES + recent->terms.byte_count;
}

void
graph_compact(Graph *graph)
{
    const Recent *recent = &graph->cache->recent;

    if (recent->change_count == 0 && recent->terms.count == 0 && !recent->has_new_prefixes &&
        !base_may_lack_keys(&graph->cache->base))
        return;
    late_keys_find(graph);
    history_begin_base(graph->cache);
    if (recent->late_count > 0)
        store_late_keys(graph);
    for (FactOrder order = 0; order < FACT_ORDERS; order++)
    {
        DeltaStream source = {{next_in_delta}, recent_delta(graph, order)};

        tree_merge(graph, order, &source.stream);
    }
    graph->cache->base.churn += churn_of(recent);
    index_terms(graph);
    term_pages_write(graph);
    history_write_base(graph);
}

void
compact_if_full(Graph *graph)
{
    const Recent *recent = &graph->cache->recent;
    int64 change_limit =
        Min((int64) setting_fold_threshold * CALL_THRESHOLD_FACTOR, MAX_CALL_CHANGES);

    /* The other half is for the facts of a load. */
    Size term_limit = Max((Size) maintenance_work_mem * 1024 / 2, RECENT_TERM_BYTES);

    if (recent->change_count >= change_limit ||
        recent->terms.byte_count + recent->terms.count * TERM_OVERHEAD >= term_limit)
        graph_compact(graph);
}

bool
compaction_is_due(const Graph *graph)
{
    const Recent *recent = &graph->cache->recent;

    return recent->has_new_prefixes || recent->change_count >= setting_fold_threshold ||
           recent->terms.count >= setting_fold_threshold ||
           recent->terms.byte_count >= RECENT_TERM_BYTES;
}
