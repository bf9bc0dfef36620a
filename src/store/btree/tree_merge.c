/*
 * tree_merge.c: applies sorted changes to a tree, writing new nodes in place of those touched.
 *
 * The old tree is walked in order. Keys of touched leaves, and links to untouched subtrees, queue
 * at their level, and each queue is written out as nodes whose links queue one level up.
 */
#include "graticule.h"

#include "libpq/pqformat.h"
#include "utils/memutils.h"

#include "store/btree/tree.h"

/* Twice a node's size, so that what remains at the end can be split evenly. */
#define QUEUE_ROWS (2 * BLOCK_ROWS)

/* The rows of future nodes of one height: Keys for leaves, otherwise Links. */
typedef struct Queue
{
    int count;
    uint64 numbers[QUEUE_ROWS * BRANCH_COLUMNS];
} Queue;

typedef struct Merge
{
    Graph *graph;
    ChangeStream *stream;
    Change change; /* the next one, if has_change */
    bool has_change;
    Queue *queues[MAX_TREE_HEIGHT + 1];
} Merge;

static void push_link(Merge *merge, int height, const Link *link);

static int
columns_at(int height)
{
    return height == 0 ? FACT_COLUMNS : BRANCH_COLUMNS;
}

static Queue *
queue_at(Merge *merge, int height)
{
    if (height > MAX_TREE_HEIGHT)
        fail_damaged("a tree is too high");
    if (merge->queues[height] == NULL)
    {
        merge->queues[height] = palloc(sizeof(Queue));
        merge->queues[height]->count = 0;
    }
    return merge->queues[height];
}

/* Writes the first count rows of a queue as a node. */
static void
write_node(Merge *merge, int height, int count)
{
    Queue *queue = merge->queues[height];
    int columns = columns_at(height);
    Link link = {.block = merge->graph->cache->base.next_block++};
    StringInfoData row;

    CHECK_FOR_INTERRUPTS();
    memcpy(&link.first, queue->numbers, sizeof(Key));
    for (int i = 0; i < count; i++)
        link.count += height == 0 ? 1 : ((Link *) queue->numbers)[i].count;
    row_begin(&row);
    pq_sendint8(&row, height);
    block_write(&row, queue->numbers, count, columns);
    tables_insert(&merge->graph->tables, TABLE_BLOCKS, link.block, &row);

    queue->count -= count;
    memmove(queue->numbers, queue->numbers + count * columns,
            queue->count * columns * sizeof(uint64));
    push_link(merge, height + 1, &link);
}

static void
flush_queue(Merge *merge, int height)
{
    Queue *queue = queue_at(merge, height);

    if (queue->count > BLOCK_ROWS)
        write_node(merge, height, queue->count / 2);
    if (queue->count > 0)
        write_node(merge, height, queue->count);
}

static void
push_link(Merge *merge, int height, const Link *link)
{
    Queue *queue = queue_at(merge, height);

    if (queue->count == QUEUE_ROWS)
        write_node(merge, height, BLOCK_ROWS);
    ((Link *) queue->numbers)[queue->count++] = *link;
}

static inline void
push_key(Merge *merge, const Key *key)
{
    Queue *queue = merge->queues[0];

    if (queue->count == QUEUE_ROWS)
        write_node(merge, 0, BLOCK_ROWS);
    ((Key *) queue->numbers)[queue->count++] = *key;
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
        push_key(merge, &key);
    do
        merge->has_change = merge->stream->next(merge->stream, &merge->change);
    while (merge->has_change && key_compare(&merge->change.key, &key) == 0);
}

static void
merge_leaf(Merge *merge, const PackedBlock *leaf, const Key *limit)
{
    Key keys[BLOCK_ROWS];

    block_unpack(leaf, FACT_COLUMNS, (uint64 *) keys);
    for (int row = 0; row < leaf->count; row++)
    {
        while (has_change_before(merge, &keys[row]))
            take_change(merge);
        if (merge->has_change && key_compare(&merge->change.key, &keys[row]) == 0)
            take_change(merge);
        else
            push_key(merge, &keys[row]);
    }
    while (has_change_before(merge, limit))
        take_change(merge);
}

/* Replaces a node that the next change belongs in. Its depth is bounded by MAX_TREE_HEIGHT. */
static void
merge_node(Merge *merge, const Link *link, int height, const Key *limit)
{
    TreeNode *node = node_read(tables_take(&merge->graph->tables, TABLE_BLOCKS, link->block),
                               height, link->count, CurrentMemoryContext);

    if (height == 0)
        merge_leaf(merge, leaf_block(node), limit);
    for (int i = 0; height > 0 && i < node->count; i++)
    {
        const Child *child = &node->children[i];
        const Key *child_limit = i + 1 < node->count ? &node->firsts[i + 1] : limit;
        Link child_link = {node->firsts[i], child->block,
                           child[1].keys_before - child->keys_before};

        if (has_change_before(merge, child_limit))
        {
            merge_node(merge, &child_link, height - 1, child_limit);
            continue;
        }
        for (int lower = 0; lower < height; lower++)
            flush_queue(merge, lower);
        push_link(merge, height, &child_link);
    }
    pfree(node);
}

/* Writes out the queues from the bottom up, until one link is all that is left. */
static TreeRoot
finish_root(Merge *merge)
{
    for (int height = 0;; height++)
    {
        int above = 0;

        flush_queue(merge, height);
        for (int higher = height + 1; higher <= MAX_TREE_HEIGHT; higher++)
            above += merge->queues[higher] ? merge->queues[higher]->count : 0;
        if (above == 0)
            return (TreeRoot){0};

        const Queue *parent = queue_at(merge, height + 1);
        const Link *link = (const Link *) parent->numbers;

        if (above == 1 && parent->count == 1)
            return (TreeRoot){link->block, link->count, height};
    }
}

void
tree_merge(Graph *graph, TreeId tree, ChangeStream *stream)
{
    TreeRoot *root = &graph->cache->base.roots[tree];
    Merge merge = {.graph = graph, .stream = stream};

    merge.has_change = stream->next(stream, &merge.change);
    if (!merge.has_change)
        return;

    MemoryContext context =
        AllocSetContextCreate(graph->context, "graph merge", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(context);

    (void) queue_at(&merge, 0);
    if (root->block != 0)
        merge_node(&merge, &(Link){.block = root->block, .count = root->count}, root->height, NULL);
    while (merge.has_change)
        take_change(&merge);
    *root = finish_root(&merge);
    tables_advance(&graph->tables);
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(context);
}

typedef struct ArrayStream
{
    ChangeStream stream;
    const Key *next;
    int64 remaining;
} ArrayStream;

static bool
next_in_array(ChangeStream *stream, Change *change)
{
    ArrayStream *array = (ArrayStream *) stream;

    if (array->remaining == 0)
        return false;
    array->remaining--;
    *change = (Change){*array->next++, 1};
    return true;
}

void
tree_add_keys(Graph *graph, TreeId tree, const Key *keys, int64 count)
{
    ArrayStream array = {{next_in_array}, keys, count};

    tree_merge(graph, tree, &array.stream);
}
