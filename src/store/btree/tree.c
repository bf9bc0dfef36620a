/* tree.c: reads nodes, and finds the way down a tree. */
#include "graticule.h"

#include "store/btree/tree.h"
#include "store/cache.h"

#define PREFETCHED_BYTES 768

static TreeNode *
read_leaf(ByteReader *bytes, MemoryContext context)
{
    TreeNode *leaf = block_read(bytes, FACT_COLUMNS, sizeof(TreeNode), context);

    leaf->count = leaf_block(leaf)->count;
    return leaf;
}

/* Branches are few and searched on every probe, so they are kept unpacked. */
static TreeNode *
read_branch(ByteReader *bytes, MemoryContext context)
{
    PackedBlock *block = block_read(bytes, BRANCH_COLUMNS, 0, CurrentMemoryContext);
    int count = block->count;
    Size size = sizeof(TreeNode) + count * sizeof(Key) + (count + 1) * sizeof(Child);
    TreeNode *branch = MemoryContextAllocZero(context, size);

    branch->count = count;
    branch->firsts = (Key *) (branch + 1);
    branch->children = (Child *) (branch->firsts + count);
    for (int i = 0; i < count; i++)
    {
        uint64 key_count = column_get(&block->column[5], i);

        branch->firsts[i] = block_key(block, i);
        branch->children[i].block = column_get(&block->column[4], i);
        branch->children[i + 1].keys_before = branch->children[i].keys_before + key_count;
        if (key_count > TERM_PAYLOAD_MAX / BLOCK_ROWS ||
            (i > 0 && key_compare(&branch->firsts[i - 1], &branch->firsts[i]) >= 0))
            fail_damaged("a branch is out of order or miscounts");
    }
    pfree(block);
    return branch;
}

static void
check_node(const TreeNode *node, int64 id, int height, int64 key_count)
{
    if (node->height != height ||
        key_count != (height == 0 ? node->count : node->children[node->count].keys_before))
        fail_damaged("block %lld is not what its parent describes", (long long) id);
}

TreeNode *
node_read(Row row, int height, int64 key_count, MemoryContext context)
{
    int stored_height = bytes_number(&row.bytes, 1);
    TreeNode *node =
        stored_height == 0 ? read_leaf(&row.bytes, context) : read_branch(&row.bytes, context);

    node->height = stored_height;
    check_node(node, row.id, height, key_count);
    pfree(row.memory);
    return node;
}

static void
unlink_children(GraphCache *cache, void *item)
{
    TreeNode *branch = item;

    for (Child *child = branch->children; child < branch->children + branch->count; child++)
    {
        if (child->node != NULL)
            cache_note_use(cache, TABLE_BLOCKS, child->block, child->use);
        child->node = NULL;
    }
}

static TreeNode *
node_get(Graph *graph, int64 id, int height, int64 key_count)
{
    GraphCache *cache = graph->cache;
    TreeNode *node = cache_get(cache, TABLE_BLOCKS, id);

    if (node != NULL)
    {
        check_node(node, id, height, key_count);
        return node;
    }
    node = node_read(tables_get(&graph->tables, TABLE_BLOCKS, id), height, key_count,
                     cache->block_context);
    cache_put(cache, TABLE_BLOCKS, id, node, height > 0 ? unlink_children : NULL);
    return node;
}

static inline TreeNode *
child_node(Graph *graph, const TreeNode *branch, Child *child)
{
    if (unlikely(child->node == NULL))
    {
        child->node = node_get(graph, child->block, branch->height - 1,
                               child[1].keys_before - child->keys_before);
        child->use = (LinkUse){graph->cache->calls};
    }
    link_follow(&child->use, graph->cache);
    return child->node;
}

static inline bool
key_at_most(const Key *left, const Key *right)
{
    /* The first two columns nearly always decide, and they can without a branch. */
    if (unlikely((left->part[0] == right->part[0]) & (left->part[1] == right->part[1])))
        return key_compare(left, right) <= 0;
    return (left->part[0] < right->part[0]) |
           ((left->part[0] == right->part[0]) & (left->part[1] < right->part[1]));
}

/* The last child that starts at or before key, or else the first. Searches as block.c does. */
static int
choose_child(const TreeNode *branch, const Key *key)
{
    const Key *first = branch->firsts;
    int length = branch->count;
    int passed = 0;

    for (int step = length / 4; step > 0; step = length / 4)
    {
        first += step * (key_at_most(first + step, key) + key_at_most(first + 2 * step, key) +
                         key_at_most(first + 3 * step, key));
        length -= 3 * step;
    }
    for (int i = 1; i < length; i++)
        passed += key_at_most(first + i, key);
    return first - branch->firsts + passed;
}

/* A search reads a few places of a leaf in turn, each of which would otherwise wait for memory. */
static inline void
prefetch_leaf(const TreeNode *leaf)
{
    for (int offset = 0; offset < PREFETCHED_BYTES; offset += 64)
        __builtin_prefetch((const char *) leaf + offset);
}

static void
descend(Walker *walker, const Key *key)
{
    const TreeRoot *root = &walker->graph->cache->base.roots[walker->tree];

    TreeNode *node = walker->root;

    if (walker->generation != cache_generation)
        node = root->block == 0 ? NULL
                                : node_get(walker->graph, root->block, root->height, root->count);
    *walker = (Walker){.graph = walker->graph, .tree = walker->tree, .root = node};
    if (node != NULL)
    {
        for (int height = node->height; height > 0; height--)
        {
            int index = choose_child(node, key);
            Child *child = &node->children[index];

            if (index > 0)
                walker->floor = &node->firsts[index];
            if (index + 1 < node->count)
                walker->next = &node->firsts[index + 1];
            walker->keys_before += child->keys_before;
            node = child_node(walker->graph, node, child);
        }
        prefetch_leaf(node);
        walker->leaf = leaf_block(node);
    }
    walker->generation = cache_generation;
}

void
walker_find(Walker *walker, const Key *key)
{
    if (walker->generation != cache_generation ||
        (walker->floor != NULL && !key_at_most(walker->floor, key)) ||
        (walker->next != NULL && key_at_most(walker->next, key)))
        descend(walker, key);
}

void
walker_advance(Walker *walker)
{
    /* A descent's next key is always above the one it looked for, so even damage cannot loop. */
    Key first = *walker->next;

    descend(walker, &first);
}

bool
tree_key_at(Graph *graph, TreeId tree, int64 rank, Key *key)
{
    const TreeRoot *root = &graph->cache->base.roots[tree];

    if (root->block == 0 || rank >= root->count)
        return false;

    TreeNode *node = node_get(graph, root->block, root->height, root->count);

    while (node->height > 0)
    {
        Child *child = node->children;

        while (child[1].keys_before <= rank)
            child++;
        rank -= child->keys_before;
        node = child_node(graph, node, child);
    }
    *key = block_key(leaf_block(node), rank);
    return true;
}
