/* cache.c: keeps the backend's copies of graphs within bounds. */
#include "graticule.h"

#include "access/xact.h"
#include "utils/memutils.h"
#include "utils/rel.h"

#include "store/cache.h"

/* Nothing tells a backend that a graph was dropped; its cache just grows old. */
#define KEPT_CACHES 16

typedef struct CachedRow
{
    uint64 key;
    void *item;
    char status;
} CachedRow;

#define SH_PREFIX cached
#define SH_ELEMENT_TYPE CachedRow
#define SH_KEY_TYPE uint64
#define SH_KEY key
#define SH_HASH_KEY(table, key) ((uint32) term_hash(key))
#define SH_EQUAL(table, left, right) ((left) == (right))
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

uint64 cache_generation = 1;
Size cache_bytes;

/* The most recently used is first. */
static dlist_head caches = DLIST_STATIC_INIT(caches);

static uint64
cache_key(TableKind kind, int64 id)
{
    return (uint64) id << 1 | (kind == TABLE_BLOCKS);
}

void *
cache_get(GraphCache *cache, TableKind kind, int64 id)
{
    CachedRow *row = cache->cached ? cached_lookup(cache->cached, cache_key(kind, id)) : NULL;

    return row != NULL ? row->item : NULL;
}

void
cache_put(GraphCache *cache, TableKind kind, int64 id, void *item, Size size)
{
    bool found;

    if (cache->cached == NULL)
        cache->cached = cached_create(cache->block_context, 64, NULL);
    cached_insert(cache->cached, cache_key(kind, id), &found)->item = item;
    size += 2 * sizeof(CachedRow);
    cache->cached_bytes += size;
    cache_bytes += size;
}

void
cache_clear(GraphCache *cache)
{
    MemoryContextReset(cache->block_context);
    cache_bytes -= cache->cached_bytes;
    cache->cached_bytes = 0;
    cache->cached = NULL;
    cache_generation++;
}

void
cache_clear_all(void)
{
    dlist_iter each;

    dlist_foreach (each, &caches)
        cache_clear(dlist_container(GraphCache, node, each.cur));
}

static GraphCache *
create_cache(Oid table)
{
    MemoryContext context =
        AllocSetContextCreate(TopMemoryContext, "graph cache", ALLOCSET_SMALL_SIZES);
    GraphCache *cache = MemoryContextAllocZero(context, sizeof(GraphCache));

    cache->table = table;
    cache->context = context;
    cache->recent_context =
        AllocSetContextCreate(context, "graph recent changes", ALLOCSET_DEFAULT_SIZES);
    /* Nothing is freed singly, and this kind of context does not round sizes up. */
    cache->block_context =
        GenerationContextCreate(context, "graph cache", 0, 64 * 1024, 1024 * 1024);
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

        if (++count < KEPT_CACHES || cache->user != NULL)
            continue;
        cache_clear(cache);
        dlist_delete(&cache->node);
        MemoryContextDelete(cache->context);
    }
}

void
cache_acquire(Graph *graph)
{
    Oid table = RelationGetRelid(graph->tables.heap[TABLE_RECENT]);
    GraphCache *idle = NULL;
    dlist_iter each;

    dlist_foreach (each, &caches)
    {
        GraphCache *cache = dlist_container(GraphCache, node, each.cur);

        if (cache->table != table)
            continue;

        /* A cursor that failed under a savepoint keeps its memory, and so its handle. */
        if (cache->user != NULL && !SubTransactionIsActive(cache->user->subtransaction))
            cache_release(cache->user);
        if (cache->user == NULL && idle == NULL)
            idle = cache;
        if (cache->user && cache->user->access == GRAPH_WRITE && graph->access == GRAPH_WRITE)
            fail(ERRCODE_OBJECT_IN_USE, "cannot write graph \"%s\" from within a write to it",
                 graph->name);
    }
    if (idle == NULL)
    {
        drop_old_caches();
        idle = create_cache(table);
    }
    dlist_move_head(&caches, &idle->node);
    idle->user = graph;
    graph->cache = idle;
}

void
cache_release(Graph *graph)
{
    if (graph->cache != NULL)
        graph->cache->user = NULL;
    graph->cache = NULL;
}
