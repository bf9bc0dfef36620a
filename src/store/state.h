/*
 * state.h: what the store knows of an open graph. Private to src/store.
 *
 * A graph is a base, which the last compaction wrote, and the changes since. Each is one row of the
 * table "recent". Blocks are never changed, only replaced under new numbers, and a dictionary page
 * only ever loses terms that nothing refers to. So a backend may keep its copies of both for as
 * long as each base that it meets descends from the one before.
 */
#ifndef STORE_STATE_H
#define STORE_STATE_H

#include "datatype/timestamp.h"
#include "lib/ilist.h"

#include "store/dictionary/term_table.h"
#include "store/heap/tables.h"
#include "store/log/delta.h"
#include "store/log/holes.h"
#include "store/prefix_table.h"

#define STORE_FORMAT_VERSION 2
#define MAX_TREE_HEIGHT 16
#define LINEAGE_LENGTH 16

typedef struct TreeRoot
{
    uint64 block; /* 0 for an empty tree */
    int64 count;
    int height; /* 0 where the root is a leaf */
    bool has_patches;
} TreeRoot;

typedef struct Base
{
    int64 row;   /* 0 for a graph that has never been compacted */
    int version; /* of the format */
    GraphModel model;
    uint64 lineage[LINEAGE_LENGTH]; /* the random stamps of this base and those before it */
    TimestampTz written_at;         /* 0 if unknown */
    uint64 next_block;
    uint64 packed_terms;     /* numbers below this are in pages; it starts a page */
    bool suspects_all_terms; /* format 1 kept no list of them */
    TreeRoot roots[TREE_COUNT];
} Base;

/* How things stood after one row of "recent". */
typedef struct LogMark
{
    int64 row;
    TransactionId writer; /* tells the row from one that took its id after a rollback or restore */
    bool is_own;          /* the transaction that applied it had written it */
    CommandId seen_by;
    SnapshotAge seen_at;
    int64 change_count;
    Size term_bytes;
    uint32 term_count;
    int prefix_count;
    int row_flags;
} LogMark;

/* The recent changes that a tree's delta expects but does not hold yet. Links count from 1. */
typedef struct Unsorted
{
    uint32 *heads;
    uint32 *links; /* by change, to the one before it in its chain */
    int64 capacity;
    int64 count;
} Unsorted;

/* Which kinds of object a predicate has, by object_kind, as far as anyone has asked. */
typedef struct ObjectKinds
{
    TermId predicate;
    uint64 known;
    uint64 absent;
} ObjectKinds;

#define OBJECT_KINDS_SLOTS 32

/* A bit for each tag. Doubles and date-times take those of tags that no term has. */
static inline uint64
object_kind(TermId object)
{
    TermTag tag = term_tag(object);

    return UINT64CONST(1) << (tag >= TAG_DATETIME ? 63 : Min(tag, 62));
}

/* A term that was found in the packed dictionary. */
typedef struct FoundTerm
{
    uint32 hash;
    TermId term;
} FoundTerm;

#define FOUND_TERM_SLOTS 128

/* What has happened since the base. Whatever is past the last mark is not in the table. */
typedef struct Recent
{
    TermTable terms;       /* numbered from base.packed_terms, in this backend alone */
    uint32 doubtful_terms; /* the first so many may include some that no fact ever held */
    Change *changes;       /* facts, by column name, in the order they were applied */
    int64 change_count;
    int64 change_capacity;
    Delta deltas[TREE_COUNT]; /* each brought up to date when it is read */
    Unsorted unsorted[TREE_COUNT];
    PrefixTable prefixes; /* all of them, the base's too */

    LogMark *marks; /* for the base and each row since; none until the base is read */
    int64 mark_count;
    int64 mark_capacity;
    int64 first_own_mark; /* from here to last_own_mark, some may be uncommitted; 0 if none */
    int64 last_own_mark;
    Holes holes;   /* the ids of the rows that are not applied */
    int row_flags; /* of all the applied rows together */
    bool is_local; /* the last row was written in this database, not copied to it */
    bool is_torn;  /* an error may have left it half updated */
    ViewStamp read_with;
    Forecast forecast; /* if the last mark is for a row that the last call wrote */
    GraphEdition edition;
    struct Screen *screen; /* of the rows in some holes; NULL if none */

    Key *late_keys; /* see late_keys.h */
    int64 late_count;
    int64 late_applied;

    /* Short cuts, each by hash. They are not used while it is torn, as the base may be changing. */
    ObjectKinds object_kinds[OBJECT_KINDS_SLOTS];
    FoundTerm found_terms[FOUND_TERM_SLOTS];
} Recent;

/* See derived.h. It lies in its own memory. */
typedef struct Derived
{
    dlist_node node;
    void *item;
    MemoryContext memory;
    Size bytes;
    char name[FLEXIBLE_ARRAY_MEMBER];
} Derived;

/* One backend's copy of one graph, as of one snapshot. Used by one call at a time. */
typedef struct GraphCache
{
    dlist_node node;
    Oid table;
    struct Graph *user;
    bool lags;          /* it serves calls that do not see the transaction's latest writes */
    uint64 next_serial; /* never goes back, not even after a rollback */
    Base base;
    Recent recent;
    MemoryContext context;
    MemoryContext recent_context;
    MemoryContext block_context;
    MemoryContext read_context; /* for a writer's ReadSet */
    struct CachedRow *rows;     /* of the tables "blocks" and "dictionary" */
    HashIndex row_index;
    struct TermPage **page_slots; /* a short cut to pages among the rows, by the low bits of ids */
    uint32 page_slot_count;       /* 0 or a power of two */
    uint32 calls;                 /* that have used it */
    Size cached_bytes;
    dlist_head derived; /* oldest first */
} GraphCache;

/* What a call that writes keeps until its changes are stored. */
typedef struct Writing
{
    struct ReadSet *reads; /* NULL if no other writer can have changed what the call reads */
    bool is_screened;      /* no screened row touches what it read */
    bool may_pack;         /* it is the only writer, and may write blocks */
    bool must_restart;     /* it has more to write than fits in a row, and could not pack */
    PrefixTable prefixes;  /* that it declared, known or not, as a compaction may drop one */
    List *serial_locks;
    uint64 serial_limit; /* up to which it has claimed them */
} Writing;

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
    Writing writing;
    void (*upgrade)(Graph *graph); /* rewrites facts of format 1 that now have other ids */
    struct MappedGraph *mapped;    /* for a graph over tables */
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

/* cache.c: for whenever the facts change. */
extern void cache_drop_derived(GraphCache *cache);

/* recent.c */
extern void recent_clear(GraphCache *cache);
extern void recent_append(GraphCache *cache, const Change *change);

/* Notes that all so far is in the table, up to this row. */
extern void recent_add_mark(Graph *graph, int64 row, TransactionId writer);

/* Undoes all that came after the first so many marks. Their rows become holes. */
extern void recent_rewind(GraphCache *cache, int64 mark_count);

static inline const LogMark *
recent_last_mark(const Recent *recent)
{
    return &recent->marks[recent->mark_count - 1];
}

/* The slot may be another predicate's. */
static inline ObjectKinds *
recent_object_kinds(Recent *recent, TermId predicate)
{
    return &recent->object_kinds[term_hash(predicate) % OBJECT_KINDS_SLOTS];
}

/* Whether the call has changed facts or declared prefixes that are in no row yet. */
static inline bool
has_unstored_changes(const Graph *graph)
{
    const Recent *recent = &graph->cache->recent;

    return recent->change_count > recent_last_mark(recent)->change_count ||
           graph->writing.prefixes.prefixes != NIL;
}

/* catch_up.c */
extern const Delta *recent_catch_up(Graph *graph, TreeId tree);
extern void recent_sort_in(Graph *graph, TreeId tree, const Key *key, int bound);
extern void recent_fall_back(GraphCache *cache, TreeId tree, int64 kept);

/* Only its filter is up to date, until recent_settle. */
static inline const Delta *
recent_delta(Graph *graph, TreeId tree)
{
    const Recent *recent = &graph->cache->recent;
    int64 source = tree < FACT_ORDERS ? recent->change_count : recent->terms.count;

    return likely(recent->deltas[tree].applied == source) ? &recent->deltas[tree]
                                                          : recent_catch_up(graph, tree);
}

/* Makes the delta hold all changes that share key's first bound columns. */
static inline void
recent_settle(Graph *graph, TreeId tree, const Key *key, int bound)
{
    if (unlikely(graph->cache->recent.unsorted[tree].count > 0))
        recent_sort_in(graph, tree, key, bound);
}

/* A cursor on any tree; those of the dictionary's trees take keys as they are. */
extern struct FactCursor *cursor_open_tree(Graph *graph, TreeId tree, int wanted);

#endif
