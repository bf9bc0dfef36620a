/* parse_cache.h: keeps the trees of the query texts that a backend has seen lately. */
#ifndef VALUE_PARSE_CACHE_H
#define VALUE_PARSE_CACHE_H

#define PARSE_CACHE_ENTRIES 128

typedef struct ParseCacheEntry
{
    MemoryContext context; /* NULL if the entry is free */
    uint32 hash;
    int length;
    const char *key;
    void *tree;
    uint64 last_used;
    int users;
} ParseCacheEntry;

/* Make it static, with only its functions set. */
typedef struct ParseCache
{
    /* Builds a tree in the current memory context. The tree may point into key. */
    void *(*parse)(const char *key, int length);

    /*
     * Optional, for trees that depend on more than their keys: whether a kept one is what parse
     * would build now. Set setting to whatever the two need, before each lookup.
     */
    bool (*is_current)(const void *tree, void *setting);
    void *setting;

    uint64 clock;
    ParseCacheEntry entries[PARSE_CACHE_ENTRIES];
} ParseCache;

/* The tree must not be changed, and lasts until the current memory context is reset. */
extern const void *parse_cache_get(ParseCache *cache, const char *key, int length);

#endif
