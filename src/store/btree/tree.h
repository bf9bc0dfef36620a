/*
 * tree.h: a B-tree of keys whose nodes are blocks, each one row of the table "blocks".
 *
 * A leaf has four columns. A branch has a row for each child: its first key, its row id, and how
 * many keys are below it, which makes counting a range as cheap as finding its ends.
 */
#ifndef STORE_TREE_H
#define STORE_TREE_H

#include "store/btree/node.h"

/* A place in the packed part of a tree. Zero it and set graph and tree to begin. */
typedef struct Walker
{
    Graph *graph;
    TreeId tree;
    uint64 generation;
    TreeNode *root;
    const PackedBlock *leaf; /* NULL for an empty tree */
    const Key *floor;        /* the least key that belongs in the leaf; NULL for the first leaf */
    const Key *next;         /* the first key of the next leaf; NULL for the last */
    int64 keys_before;       /* in the earlier leaves */
} Walker;

/* Moves to the leaf where key belongs. */
extern void walker_find(Walker *walker, const Key *key);

/* Moves to the next leaf, which must exist. */
extern void walker_advance(Walker *walker);

/* The packed key that has rank keys before it. False if there are not so many. */
extern bool tree_key_at(Graph *graph, TreeId tree, int64 rank, Key *key);

/* Supplies changes in ascending order of key; repeats are harmless. */
typedef struct ChangeStream
{
    bool (*next)(struct ChangeStream *stream, Change *change);
} ChangeStream;

typedef enum MergeMode
{
    MERGE_REWRITE, /* rewrites each leaf that a change touches */
    MERGE_PATCH, /* may write patches instead; each change must be the only one, and have effect */
    MERGE_FOLD   /* also rewrites each leaf that has patches, and leaves none */
} MergeMode;

/* Replaces the nodes that the changes touch, and sets the tree's root in the cache's base. */
extern void tree_merge(Graph *graph, TreeId tree, ChangeStream *stream, MergeMode mode);

/* The same, for a sorted array of keys that all have one weight. */
extern void tree_merge_keys(Graph *graph, TreeId tree, const Key *keys, int64 count, int weight,
                            MergeMode mode);

/* Deletes every node of a tree that has no patches. */
extern void tree_delete(Graph *graph, TreeId tree);

#endif
