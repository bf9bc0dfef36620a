/*
 * state.h: what the store knows of an open graph. Private to src/store.
 *
 * A graph is a base, which the last compaction wrote, and the changes since. Each is one row of the
 * table "recent", numbered in turn. Blocks are never changed, only replaced under new
 * numbers, and a dictionary page only ever loses terms that nothing refers to. So a backend may
 * keep its copies of both for as long as the graph's history only grows.
 */
#ifndef STORE_STATE_H
#define STORE_STATE_H

#include "lib/ilist.h"

#include "store/dictionary/term_table.h"
#include "store/heap/tables.h"
#include "store/log/delta.h"
#include "store/prefix_table.h"

#define STORE_FORMAT_VERSION 2
#define MAX_TREE_HEIGHT 16
#define LINEAGE_LENGTH 16
#define RECENT_TERM_BYTES (4 * 1024 * 1024) /* at which a call compacts as it ends */

typedef struct TreeRoot
{
    uint64 block; /* 0 for an empty tree */
    int64 count;
    int height; /* 0 where the root is a leaf */
} TreeRoot;

typedef struct Base
{
    int64 sequence;
    int version; /* of the format */
    GraphModel model;
    uint64 lineage[LINEAGE_LENGTH]; /* the random stamps of this base and those before it */
    uint64 next_block;
    uint64 packed_terms; /* numbers below this are in pages; it starts a page */
    uint64 churn;        /* roughly the most bytes of terms that a sweep could free */
    TreeRoot roots[TREE_COUNT];
} Base;

/* How things stood after one row of "recent". */
typedef struct LogMark
{
    uint64 stamp; /* the row's own, which is random, since a rollback frees its number for reuse */
    uint64 next_serial;
    int64 change_count;
    uint32 term_count;
} LogMark;

/* What has happened since the base. Whatever is past the last mark is not in the table. */
typedef struct Recent
{
    TermTable terms; /* numbered from base.packed_terms */
    Change *changes; /* facts, by column name, in the order they happened */
    int64 change_count;
    int64 change_capacity;
    Delta deltas[TREE_COUNT]; /* each brought up to date when it is read */
    PrefixTable prefixes;     /* all of them, the base's too */
    bool has_new_prefixes;    /* which only a compaction stores */
    LogMark *marks;           /* for the base's row and each since; none until the base is read */
    int64 mark_count;
    int64 mark_capacity;
    Key *late_keys; /* see late_keys.h */
    int64 late_count;
    int64 late_applied;
} Recent;

/* One backend's copy of one graph, as of one row of "recent". Used by one call at a time. */
typedef struct GraphCache
{
    dlist_node node;
    Oid table;
    struct Graph *user;
    bool lags; /* it serves calls that do not see the transaction's latest writes */
    uint64 next_serial;
    uint64 issued_serial; /* outlives a rollback */
    Base base;
    Recent recent;
    MemoryContext context;
    MemoryContext recent_context;
    MemoryContext block_context;
    struct CachedRow *rows; /* of the tables "blocks" and "dictionary" */
    HashIndex row_index;
    struct TermPage **page_slots; /* a short cut to pages among the rows, by the low bits of ids */
    uint32 page_slot_count;       /* 0 or a power of two */
    uint32 calls;                 /* that have used it */
    Size cached_bytes;
} GraphCache;

struct Graph
{
    MemoryContext context;
    MemoryContextCallback on_reset;
    const char *name;
    GraphAccess access;
    SubTransactionId subtransaction; /* in which it was opened */
    Tables tables;
    GraphCache *cache;
    uint64 version;
    TermTable local_terms;
    const struct ComputedIris *computed_iris; /* NULL if its IRIs are in the dictionary */
    StringInfoData view_iri;                  /* the last that view_iri.c spelt */
    struct FactCursor *cursors[FACT_ORDERS];  /* for the one-off reads */
    struct Walker *hash_walker;
    uint64 supplied_ids_version; /* version + 1 when has_supplied_ids was worked out */
    bool has_supplied_ids;
    TermId *changed_elements; /* see graph_changed_elements */
    int64 changed_count;
    int64 changed_capacity;
};

/* recent.c */
extern void recent_clear(GraphCache *cache);
extern void recent_append(GraphCache *cache, const Change *change);
extern const Delta *recent_catch_up(Graph *graph, TreeId tree);

/* Notes that all so far is in the table, up to a row with this stamp. */
extern void recent_add_mark(GraphCache *cache, uint64 stamp);

/* Undoes all that came after a row, which must have a mark. */
extern void recent_rewind(GraphCache *cache, int64 sequence);

/* The number of the last row that was read or written. */
static inline int64
cache_sequence(const GraphCache *cache)
{
    return cache->base.sequence + cache->recent.mark_count - 1;
}

static inline const Delta *
recent_delta(Graph *graph, TreeId tree)
{
    const Recent *recent = &graph->cache->recent;
    int64 source = tree < FACT_ORDERS ? recent->change_count : recent->terms.count;

    return likely(recent->deltas[tree].applied == source) ? &recent->deltas[tree]
                                                          : recent_catch_up(graph, tree);
}

/* A cursor on any tree; those of the dictionary's trees take keys as they are. */
extern struct FactCursor *cursor_open_tree(Graph *graph, TreeId tree, int wanted);

#endif
