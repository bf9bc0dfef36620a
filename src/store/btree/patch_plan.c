/* patch_plan.c: keeps patches few, while letting each leaf gather changes before it is rewritten.
 */
#include "graticule.h"

#include "store/btree/node_queue.h"
#include "store/btree/patch.h"
#include "store/btree/patch_plan.h"

/* Fewer leaves cost less to rewrite than to keep patches for. */
#define LEAST_LEAVES 4

/* On average. More would save WAL, and slow the reading of a leaf. */
#define WAITING_FOR_A_LEAF 48

/* Returns how many of the changes go into patches. */
static int
share_among_leaves(const TreeNode *branch, const Change *changes, int count, PatchPlan *plan)
{
    const Change *change = changes;
    int sparse = 0;

    for (int i = 0; i < branch->count; i++)
    {
        LeafPlan *leaf = &plan->leaves[i];

        *leaf = (LeafPlan){.key_count = child_key_count(&branch->children[i])};
        for (; change < changes + count &&
               (i + 1 == branch->count || key_compare(&change->key, &branch->firsts[i + 1]) < 0);
             change++)
        {
            leaf->change_count++;
            leaf->key_count += change->weight;
        }
        leaf->is_rewritten =
            leaf->change_count >= CHANGES_WORTH_A_LEAF || leaf->key_count > SPLIT_ROWS;
        sparse += leaf->is_rewritten ? 0 : leaf->change_count;
    }
    return sparse;
}

static void
choose_patches(const TreeNode *branch, int new_changes, PatchPlan *plan)
{
    int kept = branch->patch_count;
    int waiting = new_changes;

    plan->joins_last =
        kept > 0 && new_changes > 0 && branch->patches[kept - 1].count + new_changes <= BLOCK_ROWS;
    for (int i = 0; i < kept; i++)
        waiting += branch->patches[i].count;

    int added = plan->joins_last ? 0 : (new_changes + BLOCK_MAX_ROWS - 1) / BLOCK_MAX_ROWS;

    for (plan->retired = 0;
         plan->retired < kept - plan->joins_last && (kept - plan->retired + added > MAX_PATCHES ||
                                                     waiting > branch->count * WAITING_FOR_A_LEAF);)
        waiting -= branch->patches[plan->retired++].count;
}

static bool
has_retired_rows(Graph *graph, const TreeNode *branch, int leaf, int retired)
{
    const PackedBlock *patch;

    for (int i = 0; i < retired; i++)
    {
        RowSpan rows = patch_rows(graph, branch, i, leaf, &patch);

        if (rows.end > rows.start)
            return true;
    }
    return false;
}

bool
patch_plan(Graph *graph, const TreeNode *branch, const Change *changes, int count, PatchPlan *plan)
{
    int64 leaves_after = 0;

    if (branch->count < LEAST_LEAVES)
        return false;
    choose_patches(branch, share_among_leaves(branch, changes, count, plan), plan);
    for (int i = 0; i < branch->count; i++)
    {
        LeafPlan *leaf = &plan->leaves[i];

        /* Its neighbour would inherit its range, and with it rows that were never its own. */
        if (leaf->key_count <= 0)
            return false;
        leaf->is_rewritten =
            leaf->is_rewritten || has_retired_rows(graph, branch, i, plan->retired);
        leaves_after += leaf->key_count > SPLIT_ROWS ? leaf->key_count / BLOCK_ROWS + 1 : 1;
    }

    /* Patches have one owner, so a branch that has them cannot split. */
    return leaves_after < BLOCK_MAX_ROWS;
}
