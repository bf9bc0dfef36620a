/* cache.h: the backend's copies of graphs, and their cache of blocks and dictionary pages. */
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

/* item is size bytes in cache->block_context. */
extern void cache_put(GraphCache *cache, TableKind kind, int64 id, void *item, Size size);

extern void cache_clear(GraphCache *cache);
extern void cache_clear_all(void);

/*
 * Keeps to graticule.cache_size. Emptying the whole cache, rather than evicting, is what lets
 * blocks point straight at each other. Call it only while holding no such pointer unchecked.
 */
static inline void
cache_trim(void)
{
    if (unlikely(cache_bytes > (Size) setting_cache_size * 1024))
        cache_clear_all();
}

#endif
