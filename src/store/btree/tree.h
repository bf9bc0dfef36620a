/*
 * tree.h: a B-tree of keys whose nodes are blocks, each one row of the table "blocks".
 *
 * A leaf has four columns. A branch has a row for each child: its first key, its row id, and how
 * many keys are below it, which makes counting a range as cheap as finding its ends.
 */
#ifndef STORE_TREE_H
#define STORE_TREE_H

#include "store/btree/block.h"
#include "store/cache.h"

#define BRANCH_COLUMNS 6

/* A row of a branch. */
typedef struct Link
{
    Key first;
    uint64 block;
    uint64 count;
} Link;

typedef struct Child
{
    struct TreeNode *node; /* NULL until it is cached */
    LinkUse use;
    uint64 block;
    int64 keys_before; /* in the earlier children; one more entry holds the total */
} Child;

/* One allocation. A leaf is followed by its PackedBlock. */
typedef struct TreeNode
{
    int height;
    int count;
    Key *firsts;
    Child *children;
} TreeNode;

static inline const PackedBlock *
leaf_block(const TreeNode *leaf)
{
    return (const PackedBlock *) (leaf + 1);
}

/* Reads a row of "blocks", checks that it is the node that was expected, and frees the row. */
extern TreeNode *node_read(Row row, int height, int64 key_count, MemoryContext context);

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

/* Rewrites the nodes that the changes touch, and sets the tree's root in the cache's base. */
extern void tree_merge(Graph *graph, TreeId tree, ChangeStream *stream);

/* The same, for adding a sorted array. */
extern void tree_add_keys(Graph *graph, TreeId tree, const Key *keys, int64 count);

#endif
