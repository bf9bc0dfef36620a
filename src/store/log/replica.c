/* replica.c: keeps the backend's copies of graphs within bounds. */
#include "graticule.h"

#include "access/xact.h"
#include "utils/memutils.h"
#include "utils/rel.h"

#include "store/log/replica.h"

/* Nothing tells a backend that a graph was dropped; its replica just grows old. */
#define KEPT_REPLICAS 16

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
static dlist_head replicas = DLIST_STATIC_INIT(replicas);

static uint64
cache_key(TableKind kind, int64 id)
{
    return (uint64) id << 1 | (kind == TABLE_BLOCKS);
}

void *
cache_get(Replica *replica, TableKind kind, int64 id)
{
    CachedRow *row = replica->cached ? cached_lookup(replica->cached, cache_key(kind, id)) : NULL;

    return row != NULL ? row->item : NULL;
}

void
cache_put(Replica *replica, TableKind kind, int64 id, void *item, Size size)
{
    bool found;

    if (replica->cached == NULL)
        replica->cached = cached_create(replica->cache_context, 64, NULL);
    cached_insert(replica->cached, cache_key(kind, id), &found)->item = item;
    size += 2 * sizeof(CachedRow);
    replica->cached_bytes += size;
    cache_bytes += size;
}

void
cache_clear(Replica *replica)
{
    MemoryContextReset(replica->cache_context);
    cache_bytes -= replica->cached_bytes;
    replica->cached_bytes = 0;
    replica->cached = NULL;
    cache_generation++;
}

void
cache_clear_all(void)
{
    dlist_iter each;

    dlist_foreach (each, &replicas)
        cache_clear(dlist_container(Replica, node, each.cur));
}

static Replica *
create_replica(Oid table)
{
    MemoryContext context =
        AllocSetContextCreate(TopMemoryContext, "graph replica", ALLOCSET_SMALL_SIZES);
    Replica *replica = MemoryContextAllocZero(context, sizeof(Replica));

    replica->table = table;
    replica->context = context;
    replica->recent_context =
        AllocSetContextCreate(context, "graph recent changes", ALLOCSET_DEFAULT_SIZES);
    /* Nothing is freed singly, and this kind of context does not round sizes up. */
    replica->cache_context =
        GenerationContextCreate(context, "graph cache", 0, 64 * 1024, 1024 * 1024);
    dlist_push_head(&replicas, &replica->node);
    return replica;
}

static void
drop_old_replicas(void)
{
    dlist_mutable_iter each;
    int count = 0;

    dlist_foreach_modify (each, &replicas)
    {
        Replica *replica = dlist_container(Replica, node, each.cur);

        if (++count < KEPT_REPLICAS || replica->user != NULL)
            continue;
        cache_clear(replica);
        dlist_delete(&replica->node);
        MemoryContextDelete(replica->context);
    }
}

void
replica_acquire(Graph *graph)
{
    Oid table = RelationGetRelid(graph->tables.heap[TABLE_RECENT]);
    Replica *idle = NULL;
    dlist_iter each;

    dlist_foreach (each, &replicas)
    {
        Replica *replica = dlist_container(Replica, node, each.cur);

        if (replica->table != table)
            continue;

        /* A cursor that failed under a savepoint keeps its memory, and so its handle. */
        if (replica->user != NULL && !SubTransactionIsActive(replica->user->subtransaction))
            replica_release(replica->user);
        if (replica->user == NULL && idle == NULL)
            idle = replica;
        if (replica->user && replica->user->access == GRAPH_WRITE && graph->access == GRAPH_WRITE)
            fail(ERRCODE_OBJECT_IN_USE, "cannot write graph \"%s\" from within a write to it",
                 graph->name);
    }
    if (idle == NULL)
    {
        drop_old_replicas();
        idle = create_replica(table);
    }
    dlist_move_head(&replicas, &idle->node);
    idle->user = graph;
    graph->replica = idle;
}

void
replica_release(Graph *graph)
{
    if (graph->replica != NULL)
        graph->replica->user = NULL;
    graph->replica = NULL;
}
