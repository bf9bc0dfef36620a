/* recent.c: the changes since the last compaction, in memory. */
#include "graticule.h"

#include "access/xact.h"
#include "utils/memutils.h"

#include "store/state.h"

const uint8 fact_order_columns[TREE_COUNT][FACT_COLUMNS] = {
    [ORDER_SPOX] = {FACT_SUBJECT, FACT_PREDICATE, FACT_OBJECT, FACT_EXTRA},
    [ORDER_PSOX] = {FACT_PREDICATE, FACT_SUBJECT, FACT_OBJECT, FACT_EXTRA},
    [ORDER_POSX] = {FACT_PREDICATE, FACT_OBJECT, FACT_SUBJECT, FACT_EXTRA},
    [ORDER_OPSX] = {FACT_OBJECT, FACT_PREDICATE, FACT_SUBJECT, FACT_EXTRA},
    [ORDER_XSPO] = {FACT_EXTRA, FACT_SUBJECT, FACT_PREDICATE, FACT_OBJECT},
    [TREE_TERM_HASHES] = {0, 1, 2, 3},
    [TREE_SPATIAL] = {0, 1, 2, 3},
    [TREE_SUSPECTS] = {0, 1, 2, 3},
};

void
recent_clear(GraphCache *cache)
{
    static uint64 last_epoch;

    cache_drop_derived(cache);
    cache->recent = (Recent){.terms.context = cache->recent_context,
                             .holes.memory = cache->recent_context,
                             .edition.epoch = ++last_epoch};
    MemoryContextReset(cache->recent_context);
}

/* Returns an array, perhaps a new one, with room for one more item than count. */
static void *
make_room(GraphCache *cache, void *array, int64 count, int64 *capacity, Size item_size)
{
    int64 larger = Max(2 * count, 64);

    if (count < *capacity)
        return array;
    array = array == NULL ? MemoryContextAlloc(cache->recent_context, larger * item_size)
                          : repalloc_huge(array, larger * item_size);
    *capacity = larger;
    return array;
}

void
recent_append(GraphCache *cache, const Change *change)
{
    Recent *recent = &cache->recent;

    cache_drop_derived(cache);
    recent->changes = make_room(cache, recent->changes, recent->change_count,
                                &recent->change_capacity, sizeof(Change));
    recent->changes[recent->change_count++] = *change;
    recent->edition.changes++;

    ObjectKinds *kinds = recent_object_kinds(recent, change->key.part[FACT_PREDICATE]);

    if (kinds->predicate == change->key.part[FACT_PREDICATE])
        kinds->absent &= ~object_kind(change->key.part[FACT_OBJECT]);
}

void
recent_add_mark(Graph *graph, int64 row, TransactionId writer)
{
    Recent *recent = &graph->cache->recent;
    bool is_own = TransactionIdIsCurrentTransactionId(writer);

    recent->marks = make_room(graph->cache, recent->marks, recent->mark_count,
                              &recent->mark_capacity, sizeof(LogMark));
    if (is_own && recent->first_own_mark == 0)
        recent->first_own_mark = recent->mark_count;
    if (is_own)
        recent->last_own_mark = recent->mark_count;
    recent->marks[recent->mark_count++] = (LogMark){row,
                                                    writer,
                                                    is_own,
                                                    graph->tables.snapshot->curcid,
                                                    graph->tables.age,
                                                    recent->change_count,
                                                    recent->terms.byte_count,
                                                    recent->terms.count,
                                                    list_length(recent->prefixes.prefixes),
                                                    recent->row_flags};
}

void
recent_rewind(GraphCache *cache, int64 mark_count)
{
    Recent *recent = &cache->recent;
    const LogMark *point = &recent->marks[mark_count - 1];

    if (mark_count < recent->mark_count)
    {
        for (int64 i = mark_count; i < recent->mark_count; i++)
            holes_add(&recent->holes, (Hole){recent->marks[i].row, recent->marks[i].row});
        holes_sort(&recent->holes);
    }
    recent->mark_count = mark_count;
    for (TreeId tree = 0; tree < TREE_COUNT; tree++)
    {
        int64 kept = tree < FACT_ORDERS ? point->change_count : point->term_count;

        if (recent->deltas[tree].applied > kept)
            recent_fall_back(cache, tree, kept);
    }
    if (recent->change_count > point->change_count)
    {
        cache_drop_derived(cache);
        memset(recent->object_kinds, 0, sizeof recent->object_kinds);
    }
    recent->edition.changes += recent->change_count - point->change_count;
    recent->edition.lost_terms += recent->terms.count - point->term_count;
    recent->change_count = point->change_count;
    recent->row_flags = point->row_flags;
    term_table_truncate(&recent->terms, point->term_count);
    recent->doubtful_terms = Min(recent->doubtful_terms, point->term_count);
}
