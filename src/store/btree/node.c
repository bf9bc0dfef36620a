/* node.c: reads the rows of the table "blocks". */
#include "graticule.h"

#include "store/btree/node.h"

static TreeNode *
read_packed(ByteReader *bytes, int columns, MemoryContext context)
{
    TreeNode *node = block_read(bytes, columns, sizeof(TreeNode), context);

    node->count = leaf_block(node)->count;
    return node;
}

static void
read_patch_links(ByteReader *bytes, TreeNode *branch)
{
    for (int i = 0; i < branch->patch_count; i++)
    {
        branch->patches[i].block = bytes_number(bytes, 8);
        branch->patches[i].count = bytes_number(bytes, 2);
    }

    PackedBlock *ages = block_read(bytes, 1, 0, CurrentMemoryContext);

    if (ages->count != branch->count)
        fail_damaged("a branch has patches for other leaves than its own");
    for (int i = 0; i < branch->count; i++)
        branch->children[i].version += column_get(&ages->column[0], i);
    pfree(ages);
}

/* Branches are few and searched on every probe, so they are kept unpacked. */
static TreeNode *
read_branch(ByteReader *bytes, int height, MemoryContext context)
{
    PackedBlock *block = block_read(bytes, BRANCH_COLUMNS, 0, CurrentMemoryContext);
    int count = block->count;
    int patch_count = bytes->next < bytes->end ? (int) bytes_number(bytes, 1) : 0;

    if (patch_count > (height == 1 ? MAX_PATCHES : 0))
        fail_damaged("a branch has too many patches");

    Size size = sizeof(TreeNode) + count * sizeof(Key) + (count + 1) * sizeof(Child) +
                patch_count * sizeof(PatchLink);
    TreeNode *branch = MemoryContextAllocZero(context, size);

    branch->count = count;
    branch->firsts = (Key *) (branch + 1);
    branch->children = (Child *) (branch->firsts + count);
    branch->patches = (PatchLink *) (branch->children + count + 1);
    branch->patch_count = patch_count;
    for (int i = 0; i < count; i++)
    {
        uint64 key_count = column_get(&block->column[5], i);

        branch->firsts[i] = block_key(block, i);
        branch->children[i].block = branch->children[i].version = column_get(&block->column[4], i);
        branch->children[i + 1].keys_before = branch->children[i].keys_before + key_count;
        if (key_count > TERM_PAYLOAD_MAX / BLOCK_MAX_ROWS ||
            (i > 0 && key_compare(&branch->firsts[i - 1], &branch->firsts[i]) >= 0))
            fail_damaged("a branch is out of order or miscounts");
    }
    pfree(block);
    if (patch_count > 0)
        read_patch_links(bytes, branch);
    return branch;
}

void
node_check(const TreeNode *node, int64 id, int height, int64 key_count)
{
    int64 count = node->children == NULL ? node->count : node->children[node->count].keys_before;

    if (node->height != height || (count != key_count && key_count != ANY_COUNT))
        fail_damaged("block %lld is not what its parent describes", (long long) id);
}

TreeNode *
node_read(Row row, int height, int64 key_count, MemoryContext context)
{
    int stored = bytes_number(&row.bytes, 1);
    TreeNode *node = stored == 0            ? read_packed(&row.bytes, FACT_COLUMNS, context)
                     : stored == PATCH_MARK ? read_packed(&row.bytes, PATCH_COLUMNS, context)
                                            : read_branch(&row.bytes, stored, context);

    node->height = stored;
    node_check(node, row.id, height, key_count);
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
            cache_note_use(cache, TABLE_BLOCKS, child->version, child->use);
        child->node = NULL;
    }
}

TreeNode *
node_get(Graph *graph, int64 id, int height, int64 key_count)
{
    GraphCache *cache = graph->cache;
    TreeNode *node = cache_get(cache, TABLE_BLOCKS, id);

    if (node != NULL)
    {
        node_check(node, id, height, key_count);
        return node;
    }
    node = node_read(tables_get(&graph->tables, TABLE_BLOCKS, id), height, key_count,
                     cache->block_context);
    cache_put(cache, TABLE_BLOCKS, id, node, node->children != NULL ? unlink_children : NULL);
    return node;
}

TreeNode *
leaf_make(const Key *keys, int count, MemoryContext context)
{
    StringInfoData packed;

    initStringInfo(&packed);
    block_write(&packed, (const uint64 *) keys, count, FACT_COLUMNS);

    TreeNode *leaf =
        read_packed(&(ByteReader){packed.data, packed.data + packed.len}, FACT_COLUMNS, context);

    pfree(packed.data);
    return leaf;
}
