/* node.h: the rows of the table "blocks" in memory: leaves, branches, and patches. */
#ifndef STORE_NODE_H
#define STORE_NODE_H

#include "store/btree/block.h"
#include "store/cache.h"

#define BRANCH_COLUMNS 6
#define PATCH_COLUMNS 5
#define MAX_PATCHES 32

/* In place of a height. */
#define PATCH_MARK 255

/* For a leaf whose patches make its count differ from its parent's. */
#define ANY_COUNT (-1)

/* A row of a branch. */
typedef struct Link
{
    Key first; /* no key below it belongs in the child, unless that is the tree's first */
    uint64 block;
    uint64 count;
} Link;

typedef struct Child
{
    struct TreeNode *node; /* NULL until it is cached */
    LinkUse use;
    uint64 block;
    uint64 version;    /* block, or for a leaf with patches an id that stands for the result */
    int64 keys_before; /* in the earlier children; one more entry holds the total */
} Child;

typedef struct PatchLink
{
    uint64 block;
    int count;
} PatchLink;

/* One allocation. A leaf or a patch is followed by its PackedBlock. */
typedef struct TreeNode
{
    int height;
    int count;
    Key *firsts;
    Child *children;
    PatchLink *patches; /* oldest first; only a branch over leaves has any */
    int patch_count;
} TreeNode;

static inline const PackedBlock *
leaf_block(const TreeNode *leaf)
{
    return (const PackedBlock *) (leaf + 1);
}

static inline int64
child_key_count(const Child *child)
{
    return child[1].keys_before - child->keys_before;
}

static inline bool
child_is_patched(const Child *child)
{
    return child->version != child->block;
}

/* Raises XX001 unless the node is the one that was expected. */
extern void node_check(const TreeNode *node, int64 id, int height, int64 key_count);

/* Reads and checks a row of "blocks", and frees the row. */
extern TreeNode *node_read(Row row, int height, int64 key_count, MemoryContext context);

/* The same through the cache, which it does not trim. */
extern TreeNode *node_get(Graph *graph, int64 id, int height, int64 key_count);

/* A leaf that is in no row. */
extern TreeNode *leaf_make(const Key *keys, int count, MemoryContext context);

#endif
