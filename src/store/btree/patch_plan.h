/* patch_plan.h: decides which of a branch's leaves to rewrite, and which to patch. */
#ifndef STORE_PATCH_PLAN_H
#define STORE_PATCH_PLAN_H

#include "store/btree/node.h"

/* Rewriting a leaf for this many changes costs about five times what patching them does. */
#define CHANGES_WORTH_A_LEAF 32

/* A branch that gets so many at once is rewritten whole. */
#define CHANGES_WORTH_A_BRANCH (CHANGES_WORTH_A_LEAF * BLOCK_ROWS)

typedef struct LeafPlan
{
    int change_count;
    int64 key_count; /* afterwards */
    bool is_rewritten;
} LeafPlan;

typedef struct PatchPlan
{
    int retired;     /* how many of the oldest patches go, as all their leaves are rewritten */
    bool joins_last; /* the newest patch is small, and is written again with the new changes */
    LeafPlan leaves[BLOCK_MAX_ROWS];
} PatchPlan;

/* For the sorted changes that belong in a branch. False if it should have no patches. */
extern bool patch_plan(Graph *graph, const TreeNode *branch, const Change *changes, int count,
                       PatchPlan *plan);

#endif
