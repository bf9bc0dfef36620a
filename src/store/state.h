/*
 * state.h: what the store knows of an open graph. Private to src/store.
 *
 * A graph is a base, which the last fold wrote, and the changes since. Each is one row of the
 * table "recent", numbered in turn. Blocks are never changed, only replaced under new
 * numbers, and a dictionary page only ever loses terms that nothing refers to. So a backend may
 * keep its copies of both for as long as the graph's history only grows.
 */
#ifndef STORE_STATE_H
#define STORE_STATE_H

#include "lib/ilist.h"

#include "store/cursor.h"
#include "store/delta.h"
#include "store/tables.h"
#include "store/term_table.h"

#define STORE_FORMAT_VERSION 1
#define MAX_TREE_HEIGHT 16
#define LINEAGE_LENGTH 16

typedef struct TreeRoot
{
    uint64 block; /* 0 for an empty tree */
    int64 count;
    int height; /* 0 where the root is a leaf */
} TreeRoot;

typedef struct Base
{
    int64 sequence;
    GraphModel model;
    uint64 lineage[LINEAGE_LENGTH]; /* the random stamps of this base and those before it */
    uint64 next_block;
    uint64 packed_terms; /* numbers below this are in pages; it starts a page */
    uint64 churn;        /* roughly the most bytes of terms that a sweep could free */
    TreeRoot roots[TREE_COUNT];
} Base;

/* What has happened since the base. */
typedef struct Recent
{
    TermTable terms; /* numbered from base.packed_terms */
    Change *changes; /* facts, by column name, in the order they happened */
    int64 change_count;
    int64 change_capacity;
    Delta deltas[TREE_COUNT]; /* each brought up to date when it is read */
    List *prefixes;           /* all of them, the base's too */
} Recent;

/* One backend's copy of one graph, as of one row of "recent". Used by one call at a time. */
typedef struct Replica
{
    dlist_node node;
    Oid table;
    struct Graph *user;
    int64 sequence; /* of the last row applied; 0 when base and recent cannot be trusted */
    uint64 stamp;   /* that row's random stamp, since a rollback frees its number for reuse */
    uint64 next_serial;
    uint64 issued_serial; /* outlives a rollback */
    Base base;
    Recent recent;
    MemoryContext context;
    MemoryContext recent_context;
    MemoryContext cache_context;
    struct cached_hash *cached;
    Size cached_bytes;
} Replica;

struct Graph
{
    MemoryContext context;
    MemoryContextCallback on_reset;
    const char *name;
    GraphAccess access;
    Tables tables;
    Replica *replica;
    uint64 version;
    int64 logged_changes; /* how much of replica->recent is in the table already */
    uint32 logged_terms;
    bool base_changed; /* in a way that only a fold stores */
    TermTable local_terms;
    StringInfoData view_iri;          /* the last that view_iri.c spelt */
    FactCursor *cursors[FACT_ORDERS]; /* for the one-off reads */
    struct Walker *hash_walker;
    uint64 supplied_ids_version; /* version + 1 when has_supplied_ids was worked out */
    bool has_supplied_ids;
};

/* recent.c */
extern void recent_clear(Replica *replica);
extern void recent_append(Replica *replica, const Change *change);
extern const Delta *recent_catch_up(Graph *graph, TreeId tree);

static inline const Delta *
recent_delta(Graph *graph, TreeId tree)
{
    const Recent *recent = &graph->replica->recent;
    int64 source = tree < FACT_ORDERS ? recent->change_count : recent->terms.count;

    return likely(recent->deltas[tree].applied == source) ? &recent->deltas[tree]
                                                          : recent_catch_up(graph, tree);
}

/* A cursor on any tree; those of the dictionary's trees take keys as they are. */
extern FactCursor *cursor_open_tree(Graph *graph, TreeId tree, int wanted);

#endif
