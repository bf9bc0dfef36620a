/* cache.c: keeps the backend's copies of graphs within bounds. */
#include "graticule.h"

#include "access/xact.h"
#include "utils/memutils.h"
#include "utils/rel.h"

#include "store/cache.h"
#include "store/heap/row_places.h"

/* Nothing tells a backend that a graph was dropped; its cache just grows old. */
#define KEPT_CACHES 16

/* A full cache gives up one part in so many. */
#define EVICTED_SHARE 8

/* A row that a later call asks for again outlasts scans of eight times the cache. */
#define CREDIT_ACROSS_CALLS (8 * EVICTED_SHARE)
#define CREDIT_WITHIN_A_CALL 1

/* It also gives up to one part in so many to remembering where the rows are. */
#define PLACES_SHARE 16

/* A derived item this small frees next to nothing, and may have taken a whole scan to work out. */
#define SMALL_DERIVED_BYTES 8192

/* A prime above any count of rows, so that steps of this length visit each row once. */
#define SCATTER UINT64CONST(2654435761)

typedef struct CachedRow
{
    uint64 key;
    void *item;
    CacheUnlink unlink;
    uint32 call;  /* that read it */
    uint8 credit; /* through how many more evictions it is spared, if others can go instead */
} CachedRow;

uint64 cache_generation = 1;
Size cache_bytes;

static Size place_bytes; /* of cache_bytes */

/* The most recently used is first. */
static dlist_head caches = DLIST_STATIC_INIT(caches);

static uint64
cache_key(TableKind kind, int64 id)
{
    return (uint64) id << 1 | (kind == TABLE_BLOCKS);
}

static inline bool
row_matches(const void *cache, uint32 position, const void *key)
{
    return ((const GraphCache *) cache)->rows[position].key == *(const uint64 *) key;
}

static inline CachedRow *
find_row(GraphCache *cache, TableKind kind, int64 id)
{
    uint64 key = cache_key(kind, id);
    int64 position = hash_index_find(&cache->row_index, term_hash(key), row_matches, cache, &key);

    return position < 0 ? NULL : &cache->rows[position];
}

void *
cache_get(GraphCache *cache, TableKind kind, int64 id)
{
    CachedRow *row = find_row(cache, kind, id);

    if (row == NULL)
        return NULL;
    row->credit = row->call != cache->calls ? CREDIT_ACROSS_CALLS : CREDIT_WITHIN_A_CALL;
    return row->item;
}

void
cache_note_use(GraphCache *cache, TableKind kind, int64 id, LinkUse use)
{
    CachedRow *row = use.is_reused ? find_row(cache, kind, id) : NULL;

    if (row != NULL)
        row->credit = CREDIT_ACROSS_CALLS;
}

static void
count_bytes(GraphCache *cache)
{
    Size bytes = cache->rows == NULL ? 0 : MemoryContextMemAllocated(cache->block_context, false);

    cache_bytes += bytes - cache->cached_bytes;
    cache->cached_bytes = bytes;
}

static void
grow_rows(GraphCache *cache)
{
    Size capacity = Max(cache->row_index.size, 32);

    cache->rows = cache->rows == NULL
                      ? MemoryContextAlloc(cache->block_context, capacity * sizeof(CachedRow))
                      : repalloc_huge(cache->rows, capacity * sizeof(CachedRow));
    hash_index_resize(&cache->row_index, cache->block_context, capacity);
}

static void
add_row(GraphCache *cache, CachedRow row)
{
    uint32 position = cache->row_index.count;

    cache->rows[position] = row;
    hash_index_add(&cache->row_index, term_hash(row.key), position);
}

void
cache_put(GraphCache *cache, TableKind kind, int64 id, void *item, CacheUnlink unlink)
{
    if (hash_index_is_full(&cache->row_index))
        grow_rows(cache);
    add_row(cache, (CachedRow){cache_key(kind, id), item, unlink, cache->calls});
    count_bytes(cache);
}

void
cache_clear(GraphCache *cache)
{
    MemoryContextReset(cache->block_context);
    cache->rows = NULL;
    cache->row_index = (HashIndex){0};
    cache->page_slot_count = 0;
    count_bytes(cache);
    cache_generation++;
}

static Size
drop_derived(Derived *derived)
{
    Size bytes = derived->bytes;

    dlist_delete(&derived->node);
    cache_bytes -= bytes;
    MemoryContextDelete(derived->memory);
    return bytes;
}

void
cache_drop_derived(GraphCache *cache)
{
    while (!dlist_is_empty(&cache->derived))
        drop_derived(dlist_head_element(Derived, node, &cache->derived));
}

/* Drops items of over least bytes, oldest first, and returns how much is still in excess. */
static int64
shed_derived(int64 excess, Size least)
{
    dlist_iter each;
    dlist_mutable_iter item;

    dlist_reverse_foreach (each, &caches)
        dlist_foreach_modify (item, &dlist_container(GraphCache, node, each.cur)->derived)
        {
            Derived *derived = dlist_container(Derived, node, item.cur);

            if (excess <= 0)
                return 0;
            if (derived->bytes > least)
                excess -= (int64) drop_derived(derived);
        }
    return excess;
}

void
cache_limit_derived(Size bytes)
{
    Size held = cache_bytes - place_bytes;
    dlist_iter each;

    dlist_foreach (each, &caches)
        held -= dlist_container(GraphCache, node, each.cur)->cached_bytes;
    (void) shed_derived(shed_derived((int64) held - (int64) bytes, SMALL_DERIVED_BYTES), 0);
}

/* In scattered order, so that a scan of a little more than fits still finds most of its rows. */
static void
free_rows(GraphCache *cache, Size target, int most_credit)
{
    uint32 count = cache->row_index.count;

    for (uint32 i = 0; i < count && cache_bytes > target; i++)
    {
        CachedRow *row = &cache->rows[(term_hash(cache_generation) % count + i * SCATTER) % count];

        if (row->item == NULL || row->credit > most_credit)
            continue;
        pfree(row->item);
        row->item = NULL;
        count_bytes(cache);
    }
}

static void
unlink_rows(GraphCache *cache)
{
    for (uint32 i = 0; i < cache->row_index.count; i++)
        if (cache->rows[i].unlink != NULL)
            cache->rows[i].unlink(cache, cache->rows[i].item);
}

static void
keep_remaining_rows(GraphCache *cache)
{
    uint32 count = cache->row_index.count;

    hash_index_wipe(&cache->row_index);
    for (uint32 i = 0; i < count; i++)
    {
        CachedRow row = cache->rows[i];

        if (row.item == NULL)
            continue;
        row.credit -= row.credit > 0;
        add_row(cache, row);
    }
}

/* Among equals, the graphs opened longest ago give way first. Nothing here can raise an error. */
void
cache_evict(void)
{
    static const int credits[] = {0, CREDIT_WITHIN_A_CALL, CREDIT_ACROSS_CALLS};
    Size limit = (Size) setting_cache_size * 1024;
    Size target = limit - limit / EVICTED_SHARE;
    dlist_iter each;

    cache_bytes -= place_bytes;
    place_bytes = row_places_resize(limit / PLACES_SHARE);
    cache_bytes += place_bytes;
    cache_limit_derived(limit / 2);
    cache_generation++;
    dlist_foreach (each, &caches)
        unlink_rows(dlist_container(GraphCache, node, each.cur));
    for (size_t i = 0; i < lengthof(credits); i++)
        dlist_reverse_foreach (each, &caches)
            free_rows(dlist_container(GraphCache, node, each.cur), target, credits[i]);
    dlist_foreach (each, &caches)
    {
        GraphCache *cache = dlist_container(GraphCache, node, each.cur);

        keep_remaining_rows(cache);
        if (cache->row_index.count == 0)
            cache_clear(cache);
    }
}

static GraphCache *
create_cache(Oid table)
{
    MemoryContext context =
        AllocSetContextCreate(TopMemoryContext, "graph cache", ALLOCSET_SMALL_SIZES);
    GraphCache *cache = MemoryContextAllocZero(context, sizeof(GraphCache));

    cache->table = table;
    cache->context = context;
    dlist_init(&cache->derived);
    cache->recent_context =
        AllocSetContextCreate(context, "graph recent changes", ALLOCSET_DEFAULT_SIZES);
    /* With blocks this small, a row is allocated by itself: not rounded up, and really freed. */
    cache->block_context = AllocSetContextCreate(context, "graph blocks", 0, 1024, 1024);
    cache->read_context = AllocSetContextCreate(context, "graph reads", ALLOCSET_DEFAULT_SIZES);
    dlist_push_head(&caches, &cache->node);
    return cache;
}

static void
drop_old_caches(void)
{
    dlist_mutable_iter each;
    int count = 0;

    dlist_foreach_modify (each, &caches)
    {
        GraphCache *cache = dlist_container(GraphCache, node, each.cur);

        if (++count <= KEPT_CACHES || cache->user != NULL)
            continue;
        cache_clear(cache);
        cache_drop_derived(cache);
        dlist_delete(&cache->node);
        MemoryContextDelete(cache->context);
    }
}

/* A cursor that failed under a savepoint keeps its memory, and so its handle. */
static bool
has_failed_writer(const GraphCache *cache)
{
    return cache->user != NULL && cache->user->access == GRAPH_WRITE &&
           !SubTransactionIsActive(cache->user->subtransaction);
}

/*
 * A reader keeps its cache until it ends, which in a cursor may be after its savepoint is gone. One
 * that lags does not share with writers, or a statement that does both for each of its rows would
 * undo and redo its changes every time.
 */
void
cache_acquire(Graph *graph)
{
    bool lags = graph->tables.moment == MOMENT_OF_STATEMENT;
    Oid table = graph->tables.id;
    GraphCache *idle = NULL;
    dlist_iter each;

    dlist_foreach (each, &caches)
    {
        GraphCache *cache = dlist_container(GraphCache, node, each.cur);

        if (cache->table != table)
            continue;

        if (has_failed_writer(cache))
            cache_release(cache->user);
        if (cache->user == NULL && cache->lags == lags && idle == NULL)
            idle = cache;
        if (cache->user && cache->user->access == GRAPH_WRITE && graph->access == GRAPH_WRITE)
            fail(ERRCODE_OBJECT_IN_USE, "cannot write graph \"%s\" from within a write to it",
                 graph->name);
    }
    if (idle == NULL)
        idle = create_cache(table);
    dlist_move_head(&caches, &idle->node);
    idle->user = graph;
    idle->calls++;
    idle->lags = lags;
    graph->cache = idle;
    drop_old_caches();
}

void
cache_release(Graph *graph)
{
    if (graph->cache == NULL)
        return;
    MemoryContextReset(graph->cache->read_context);
    graph->cache->user = NULL;
    graph->cache = NULL;
}
