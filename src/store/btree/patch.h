/*
 * patch.h: changes that wait beside a branch, so that each does not cost the rewriting of a leaf.
 *
 * A patch is a sorted block of changes to the leaves of one branch. It applies to those whose
 * blocks have lower ids than its own, since a leaf that was written later has taken them in. The
 * branch's counts include its patches, and the cache holds leaves with theirs applied, so nothing
 * above the tree knows of them.
 */
#ifndef STORE_PATCH_H
#define STORE_PATCH_H

#include "store/btree/node.h"

/* The rows of a branch's patch that apply to one of its leaves. */
extern RowSpan patch_rows(Graph *graph, const TreeNode *branch, int patch, int leaf,
                          const PackedBlock **block);

static inline Change
patch_change(const PackedBlock *patch, int row)
{
    return (Change){block_key(patch, row), column_get(&patch->column[4], row) != 0 ? 1 : -1};
}

/* Sorts changes, and drops those that cancel out. Returns how many are left. */
extern int changes_net(Change *changes, int count);

/* Reads the keys of a leaf with its patches applied, at most BLOCK_MAX_ROWS. Returns their count.
 */
extern int patched_keys(Graph *graph, const TreeNode *branch, int leaf, Row row, Key *keys);

extern TreeNode *patched_leaf(Graph *graph, const TreeNode *branch, int leaf,
                              MemoryContext context);

/* Stores at most BLOCK_MAX_ROWS sorted changes. */
extern PatchLink patch_write(Graph *graph, const Change *changes, int count);

#endif
