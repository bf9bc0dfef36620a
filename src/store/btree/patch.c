/* patch.c: writes patches, and applies them to a leaf. */
#include "graticule.h"

#include "libpq/pqformat.h"

#include "store/btree/patch.h"

RowSpan
patch_rows(Graph *graph, const TreeNode *branch, int patch, int leaf, const PackedBlock **block)
{
    const PatchLink *link = &branch->patches[patch];
    const Child *child = &branch->children[leaf];

    if (!child_is_patched(child) || link->block < child->block)
        return (RowSpan){0, 0};
    *block = leaf_block(node_get(graph, link->block, PATCH_MARK, link->count));

    int start = leaf == 0 ? 0 : block_lower_bound(*block, &branch->firsts[leaf]);
    int end = start;

    /* A patch has few rows for any one leaf. */
    for (; end < link->count; end++)
    {
        Key key = block_key(*block, end);

        if (leaf + 1 < branch->count && key_compare(&key, &branch->firsts[leaf + 1]) >= 0)
            break;
    }
    return (RowSpan){start, end};
}

#define ST_SORT sort_changes
#define ST_ELEMENT_TYPE Change
#define ST_COMPARE(left, right) key_compare(&(left)->key, &(right)->key)
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

int
changes_net(Change *changes, int count)
{
    int kept = 0;

    sort_changes(changes, count);
    for (int i = 0; i < count;)
    {
        Change net = changes[i++];

        for (; i < count && key_compare(&changes[i].key, &net.key) == 0; i++)
            net.weight += changes[i].weight;
        if (net.weight != 0)
            changes[kept++] = net;
    }
    return kept;
}

static Change *
pending_changes(Graph *graph, const TreeNode *branch, int leaf, int *count)
{
    const PackedBlock *blocks[MAX_PATCHES];
    RowSpan spans[MAX_PATCHES];
    int patch_count = branch->patch_count;
    int total = 0;

    for (int i = 0; i < patch_count; i++)
    {
        spans[i] = patch_rows(graph, branch, i, leaf, &blocks[i]);
        total += spans[i].end - spans[i].start;
    }

    Change *changes = palloc(total * sizeof(Change));
    Change *next = changes;

    for (int i = 0; i < patch_count; i++)
        for (int row = spans[i].start; row < spans[i].end; row++)
            *next++ = patch_change(blocks[i], row);
    *count = changes_net(changes, total);
    return changes;
}

/* Fills keys with exactly count of them. False if the changes leave another number. */
static bool
apply_changes(const PackedBlock *leaf, const Change *change, const Change *end, Key *keys,
              int count)
{
    Key old[BLOCK_MAX_ROWS];
    int filled = 0;

    block_unpack(leaf, FACT_COLUMNS, (uint64 *) old);
    for (int row = 0; row < leaf->count || change < end;)
    {
        int order = change == end        ? -1
                    : row == leaf->count ? 1
                                         : key_compare(&old[row], &change->key);

        if (order < 0 || change->weight > 0)
        {
            if (filled == count)
                return false;
            keys[filled++] = order < 0 ? old[row] : change->key;
        }
        row += order <= 0;
        change += order >= 0;
    }
    return filled == count;
}

int
patched_keys(Graph *graph, const TreeNode *branch, int leaf, Row row, Key *keys)
{
    const Child *child = &branch->children[leaf];
    int64 count = child_key_count(child);
    TreeNode *stored = node_read(row, 0, ANY_COUNT, CurrentMemoryContext);
    int change_count;
    Change *changes = pending_changes(graph, branch, leaf, &change_count);

    if (count < 1 || count > BLOCK_MAX_ROWS ||
        !apply_changes(leaf_block(stored), changes, changes + change_count, keys, (int) count))
        fail_damaged("block %lld is not what its parent describes", (long long) child->block);
    pfree(changes);
    pfree(stored);
    return (int) count;
}

TreeNode *
patched_leaf(Graph *graph, const TreeNode *branch, int leaf, MemoryContext context)
{
    Key keys[BLOCK_MAX_ROWS];
    Row row = tables_get(&graph->tables, TABLE_BLOCKS, branch->children[leaf].block);

    return leaf_make(keys, patched_keys(graph, branch, leaf, row, keys), context);
}

PatchLink
patch_write(Graph *graph, const Change *changes, int count)
{
    PatchLink link = {graph->cache->base.next_block++, count};
    uint64 rows[BLOCK_MAX_ROWS][PATCH_COLUMNS];
    StringInfoData row;

    for (int i = 0; i < count; i++)
    {
        memcpy(rows[i], &changes[i].key, sizeof(Key));
        rows[i][FACT_COLUMNS] = changes[i].weight > 0;
    }
    row_begin(&row);
    pq_sendint8(&row, PATCH_MARK);
    block_write(&row, (const uint64 *) rows, count, PATCH_COLUMNS);
    tables_insert(&graph->tables, TABLE_BLOCKS, link.block, &row);
    return link;
}
