/* cache.h: what a backend keeps of each graph between calls, blocks and dictionary pages included.
 */
#ifndef STORE_CACHE_H
#define STORE_CACHE_H

#include "base/settings.h"
#include "store/state.h"

/* Rises whenever pointers into any cache's cache, or to its trees' roots, go out of date. */
extern uint64 cache_generation;
extern Size cache_bytes;

/* Gives graph a cache that no other call is using, perhaps an empty one. */
extern void cache_acquire(Graph *graph);
extern void cache_release(Graph *graph);

/* The copy of a row that cache_put was given, or NULL. */
extern void *cache_get(GraphCache *cache, TableKind kind, int64 id);

/* How a pointer that saves calls of cache_get was used. Once it is reused, it is only read. */
typedef struct LinkUse
{
    uint32 call; /* that set the pointer */
    bool is_reused;
} LinkUse;

static inline void
link_follow(LinkUse *use, const GraphCache *cache)
{
    if (unlikely(!use->is_reused))
        use->is_reused = use->call != cache->calls;
}

/* Clears the pointers that an item has or is known by, and reports the use of each. */
typedef void (*CacheUnlink)(GraphCache *cache, void *item);
extern void cache_note_use(GraphCache *cache, TableKind kind, int64 id, LinkUse use);

/* item is one allocation in cache->block_context. unlink may be NULL. */
extern void cache_put(GraphCache *cache, TableKind kind, int64 id, void *item, CacheUnlink unlink);

extern void cache_clear(GraphCache *cache);

/* Drops derived items, the smallest last and otherwise the oldest first, until the rest fit. */
extern void cache_limit_derived(Size bytes);

/* Frees a share of the cached rows, first those that have not been used lately. */
extern void cache_evict(void);

/* Keeps to graticule.cache_size. Call it only while holding no pointer into a cache unchecked. */
static inline void
cache_trim(void)
{
    if (unlikely(cache_bytes > (Size) setting_cache_size * 1024))
        cache_evict();
}

#endif
