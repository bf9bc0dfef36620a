/* tree.c: finds the way down a tree. */
#include "graticule.h"

#include "store/btree/patch.h"
#include "store/btree/tree.h"

#define PREFETCHED_BYTES 768

static pg_noinline TreeNode *
fetch_child(Graph *graph, const TreeNode *branch, const Child *child)
{
    GraphCache *cache = graph->cache;

    if (!child_is_patched(child))
        return node_get(graph, child->block, branch->height - 1, child_key_count(child));

    TreeNode *leaf = cache_get(cache, TABLE_BLOCKS, child->version);

    if (leaf == NULL)
    {
        leaf = patched_leaf(graph, branch, child - branch->children, cache->block_context);
        cache_put(cache, TABLE_BLOCKS, child->version, leaf, NULL);
    }
    node_check(leaf, child->block, 0, child_key_count(child));
    return leaf;
}

static inline TreeNode *
child_node(Graph *graph, const TreeNode *branch, Child *child)
{
    if (unlikely(child->node == NULL))
    {
        child->node = fetch_child(graph, branch, child);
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
