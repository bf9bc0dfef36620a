/* parse_cache.c: keeps the trees of the query texts that a backend has seen lately. */
#include "graticule.h"

#include "common/hashfn.h"
#include "utils/memutils.h"

#include "base/parse_cache.h"

/* A larger tree is most likely data, which comes once. */
#define MAX_CACHED_BYTES (128 * 1024)

static void
release_entry(void *entry)
{
    ((ParseCacheEntry *) entry)->users--;
}

/* Calls can nest, so an entry is safe from eviction only while it counts its users. */
static const void *
use_entry(ParseCache *cache, ParseCacheEntry *entry)
{
    MemoryContextCallback *callback = palloc(sizeof(MemoryContextCallback));

    *callback = (MemoryContextCallback){.func = release_entry, .arg = entry};
    MemoryContextRegisterResetCallback(CurrentMemoryContext, callback);
    entry->users++;
    entry->last_used = ++cache->clock;
    return entry->tree;
}

static ParseCacheEntry *
least_used_entry(ParseCache *cache)
{
    ParseCacheEntry *least = NULL;

    for (ParseCacheEntry *entry = cache->entries; entry < cache->entries + PARSE_CACHE_ENTRIES;
         entry++)
        if (entry->users == 0 && (least == NULL || entry->last_used < least->last_used))
            least = entry;
    return least;
}

const void *
parse_cache_get(ParseCache *cache, const char *key, int length)
{
    uint32 hash = hash_bytes((const unsigned char *) key, length);

    for (ParseCacheEntry *entry = cache->entries; entry < cache->entries + PARSE_CACHE_ENTRIES;
         entry++)
        if (entry->hash == hash && entry->length == length && entry->context != NULL &&
            memcmp(entry->key, key, length) == 0 &&
            (cache->is_current == NULL || cache->is_current(entry->tree, cache->setting)))
            return use_entry(cache, entry);

    /* Until the parse has succeeded its memory belongs to the caller, so an error frees it. */
    MemoryContext context =
        AllocSetContextCreate(CurrentMemoryContext, "parsed query", ALLOCSET_START_SMALL_SIZES);
    MemoryContext outer = MemoryContextSwitchTo(context);
    char *kept_key = palloc(length + 1);

    memcpy(kept_key, key, length);
    kept_key[length] = '\0';

    void *tree = cache->parse(kept_key, length);
    ParseCacheEntry *entry = least_used_entry(cache);

    MemoryContextSwitchTo(outer);
    if (entry == NULL || MemoryContextMemAllocated(context, true) > MAX_CACHED_BYTES)
        return tree;
    if (entry->context != NULL)
        MemoryContextDelete(entry->context);
    MemoryContextSetParent(context, TopMemoryContext);
    *entry = (ParseCacheEntry){context, hash, length, kept_key, tree};
    return use_entry(cache, entry);
}
