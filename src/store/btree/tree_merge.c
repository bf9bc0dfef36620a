/* tree_merge.c: applies sorted changes to a tree, writing new nodes in place of those touched. */
#include "graticule.h"

#include "utils/memutils.h"

#include "store/btree/node_queue.h"
#include "store/btree/patch.h"
#include "store/btree/patch_plan.h"
#include "store/btree/tree.h"

typedef struct Merge
{
    Graph *graph;
    MergeMode mode;
    NodeQueues queues;
    bool wrote_patches;

    ChangeStream *stream;
    Change change; /* the next one, if has_change */
    bool has_change;
    Change *ahead; /* taken from the stream to plan a branch, and read again before it */
    int ahead_next;
    int ahead_count;
} Merge;

static inline void
advance(Merge *merge)
{
    if (unlikely(merge->ahead_next < merge->ahead_count))
        merge->change = merge->ahead[merge->ahead_next++];
    else
        merge->has_change = merge->stream->next(merge->stream, &merge->change);
}

/* A limit of NULL is past every key. */
static inline bool
has_change_before(const Merge *merge, const Key *limit)
{
    return merge->has_change && (limit == NULL || key_compare(&merge->change.key, limit) < 0);
}

/* Queues the next change's key unless it is a removal, and passes over its repeats. */
static inline void
take_change(Merge *merge)
{
    Key key = merge->change.key;

    if (merge->change.weight > 0)
        queue_key(&merge->queues, &key);
    do
        advance(merge);
    while (merge->has_change && key_compare(&merge->change.key, &key) == 0);
}

static void
merge_keys(Merge *merge, const Key *keys, int count, const Key *limit)
{
    for (int row = 0; row < count; row++)
    {
        while (has_change_before(merge, &keys[row]))
            take_change(merge);
        if (merge->has_change && key_compare(&merge->change.key, &keys[row]) == 0)
            take_change(merge);
        else
            queue_key(&merge->queues, &keys[row]);
    }
    while (has_change_before(merge, limit))
        take_change(merge);
}

static const Key *
child_limit(const TreeNode *branch, int index, const Key *limit)
{
    return index + 1 < branch->count ? &branch->firsts[index + 1] : limit;
}

static Link
child_link(const TreeNode *branch, int index)
{
    const Child *child = &branch->children[index];

    return (Link){branch->firsts[index], child->block, child_key_count(child)};
}

static void
rewrite_leaf(Merge *merge, const TreeNode *branch, int index, const Key *limit)
{
    Key keys[BLOCK_MAX_ROWS];
    Row row = tables_take(&merge->graph->tables, TABLE_BLOCKS, branch->children[index].block);

    merge_keys(merge, keys, patched_keys(merge->graph, branch, index, row, keys),
               child_limit(branch, index, limit));
}

static void
delete_patches(Merge *merge, const TreeNode *branch, int first, int end)
{
    for (int i = first; i < end; i++)
        tables_delete(&merge->graph->tables, TABLE_BLOCKS, branch->patches[i].block);
}

/* Copies the changes before limit into merge->ahead, as far as it has room, and counts them. */
static int
look_ahead(Merge *merge, const Key *limit)
{
    int count = 0;

    if (merge->ahead == NULL)
        merge->ahead = palloc((CHANGES_WORTH_A_BRANCH + 1) * sizeof(Change));
    for (; count < CHANGES_WORTH_A_BRANCH && has_change_before(merge, limit); advance(merge))
        merge->ahead[count++] = merge->change;
    merge->ahead[count] = merge->change;
    merge->ahead_count = count + merge->has_change;
    merge->ahead_next = 0;
    merge->has_change = true;
    advance(merge);
    return count;
}

/* The leaf keeps its range, or its neighbour would be given its old rows in the patches. */
static void
replace_leaf(Merge *merge, const TreeNode *branch, int index, const Key *limit)
{
    Queue *parent = queue_at(&merge->queues, 1);
    int place = parent->count;

    rewrite_leaf(merge, branch, index, limit);
    queues_flush(&merge->queues, 1);

    Link *link = (Link *) parent->numbers + place;

    if (place < parent->count && key_compare(&branch->firsts[index], &link->first) < 0)
        link->first = branch->firsts[index];
}

/* Adds the leaf's changes to those of the coming patch, and returns its version. */
static uint64
patch_leaf(Merge *merge, const TreeNode *branch, int index, const PatchPlan *plan, Change **end)
{
    const LeafPlan *leaf = &plan->leaves[index];
    const PackedBlock *last = NULL;
    RowSpan joined = plan->joins_last
                         ? patch_rows(merge->graph, branch, branch->patch_count - 1, index, &last)
                         : (RowSpan){0, 0};
    Link link = child_link(branch, index);

    for (int row = joined.start; row < joined.end; row++)
        *(*end)++ = patch_change(last, row);
    for (int i = 0; i < leaf->change_count; i++, advance(merge))
        *(*end)++ = merge->change;
    link.count = leaf->key_count;
    queue_link(&merge->queues, 1, &link);
    return leaf->change_count > 0 ? merge->graph->cache->base.next_block++
                                  : branch->children[index].version;
}

static void
write_patches(Merge *merge, const TreeNode *branch, const PatchPlan *plan, const Change *changes,
              int count, BranchPatches *patches)
{
    int kept_end = branch->patch_count - plan->joins_last;

    delete_patches(merge, branch, 0, plan->retired);
    delete_patches(merge, branch, kept_end, branch->patch_count);
    for (int i = plan->retired; i < kept_end; i++)
        patches->links[patches->count++] = branch->patches[i];
    for (int done = 0; done < count; done += BLOCK_MAX_ROWS)
        patches->links[patches->count++] =
            patch_write(merge->graph, changes + done, Min(count - done, BLOCK_MAX_ROWS));
    merge->wrote_patches |= patches->count > 0;
}

/* False if the branch is better rewritten without patches. */
static bool
patch_branch(Merge *merge, const TreeNode *branch, const Key *limit)
{
    int count = look_ahead(merge, limit);
    PatchPlan plan;

    if (count == CHANGES_WORTH_A_BRANCH ||
        !patch_plan(merge->graph, branch, merge->ahead, count, &plan))
        return false;

    Change *changes = palloc((count + (Size) branch->count * BLOCK_ROWS) * sizeof(Change));
    Change *end = changes;
    BranchPatches patches = {0};

    queues_flush(&merge->queues, 2);

    const Queue *links = queue_at(&merge->queues, 1);

    for (int i = 0; i < branch->count; i++)
    {
        int place = links->count;

        if (plan.leaves[i].is_rewritten)
            replace_leaf(merge, branch, i, limit);
        else
            patches.ages[place] =
                patch_leaf(merge, branch, i, &plan, &end) - branch->children[i].block;
    }
    write_patches(merge, branch, &plan, changes, changes_net(changes, end - changes), &patches);
    if (links->count > 0)
        queue_write(&merge->queues, 1, links->count, &patches);
    pfree(changes);
    return true;
}

static void merge_node(Merge *merge, const Link *link, int height, const Key *limit);

static void
rewrite_branch(Merge *merge, const TreeNode *branch, const Key *limit)
{
    for (int i = 0; i < branch->count; i++)
    {
        const Key *end = child_limit(branch, i, limit);
        bool has_changes = has_change_before(merge, end);
        Link link = child_link(branch, i);

        if (branch->height == 1 && (has_changes || child_is_patched(&branch->children[i])))
            rewrite_leaf(merge, branch, i, limit);
        else if (branch->height > 1 && (has_changes || merge->mode == MERGE_FOLD))
            merge_node(merge, &link, branch->height - 1, end);
        else
        {
            queues_flush(&merge->queues, branch->height);
            queue_link(&merge->queues, branch->height, &link);
        }
    }
    delete_patches(merge, branch, 0, branch->patch_count);
}

static void
rewrite_only_leaf(Merge *merge, const PackedBlock *leaf)
{
    Key keys[BLOCK_MAX_ROWS];

    block_unpack(leaf, FACT_COLUMNS, (uint64 *) keys);
    merge_keys(merge, keys, leaf->count, NULL);
}

/* Its depth is bounded by MAX_TREE_HEIGHT. */
static void
merge_node(Merge *merge, const Link *link, int height, const Key *limit)
{
    TreeNode *node = node_read(tables_take(&merge->graph->tables, TABLE_BLOCKS, link->block),
                               height, link->count, CurrentMemoryContext);

    if (height == 0)
        rewrite_only_leaf(merge, leaf_block(node));
    else if (height > 1 || merge->mode != MERGE_PATCH || !patch_branch(merge, node, limit))
        rewrite_branch(merge, node, limit);
    pfree(node);
    cache_trim();
}

void
tree_merge(Graph *graph, TreeId tree, ChangeStream *stream, MergeMode mode)
{
    TreeRoot *root = &graph->cache->base.roots[tree];
    Merge merge = {.graph = graph, .mode = mode, .queues.graph = graph, .stream = stream};
    bool had_patches = root->has_patches;

    if (mode == MERGE_FOLD && !had_patches)
        merge.mode = MERGE_REWRITE;
    advance(&merge);
    if (!merge.has_change && merge.mode != MERGE_FOLD)
        return;

    MemoryContext context =
        AllocSetContextCreate(graph->context, "graph merge", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(context);

    (void) queue_at(&merge.queues, 0);
    if (root->block != 0)
        merge_node(&merge, &(Link){.block = root->block, .count = root->count}, root->height, NULL);
    while (merge.has_change)
        take_change(&merge);
    *root = queues_finish(&merge.queues);
    root->has_patches = merge.wrote_patches || (had_patches && mode != MERGE_FOLD);
    tables_advance(&graph->tables);
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(context);
}

typedef struct ArrayStream
{
    ChangeStream stream;
    const Key *next;
    int64 remaining;
    int weight;
} ArrayStream;

static bool
next_in_array(ChangeStream *stream, Change *change)
{
    ArrayStream *array = (ArrayStream *) stream;

    if (array->remaining == 0)
        return false;
    array->remaining--;
    *change = (Change){*array->next++, array->weight};
    return true;
}

void
tree_merge_keys(Graph *graph, TreeId tree, const Key *keys, int64 count, int weight, MergeMode mode)
{
    ArrayStream array = {{next_in_array}, keys, count, weight};

    tree_merge(graph, tree, &array.stream, mode);
}

/* Its depth is bounded by MAX_TREE_HEIGHT. */
static void
delete_node(Graph *graph, const Link *link, int height)
{
    TreeNode *node = node_read(tables_take(&graph->tables, TABLE_BLOCKS, link->block), height,
                               link->count, CurrentMemoryContext);

    for (int i = 0; height > 0 && i < node->count; i++)
    {
        Link child = child_link(node, i);

        delete_node(graph, &child, height - 1);
    }
    pfree(node);
}

void
tree_delete(Graph *graph, TreeId tree)
{
    TreeRoot *root = &graph->cache->base.roots[tree];

    if (root->block != 0)
        delete_node(graph, &(Link){.block = root->block, .count = root->count}, root->height);
    *root = (TreeRoot){0};
}
