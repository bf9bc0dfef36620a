/* node_queue.c: packs queued keys and links into rows of the table "blocks". */
#include "graticule.h"

#include "libpq/pqformat.h"

#include "store/btree/node_queue.h"

Queue *
queue_at(NodeQueues *queues, int height)
{
    if (height > MAX_TREE_HEIGHT)
        fail_damaged("a tree is too high");
    if (queues->at[height] == NULL)
    {
        queues->at[height] = palloc(sizeof(Queue));
        queues->at[height]->count = 0;
    }
    return queues->at[height];
}

static void
write_patch_links(StringInfo row, const BranchPatches *patches, int leaf_count)
{
    pq_sendint8(row, patches->count);
    for (int i = 0; i < patches->count; i++)
    {
        pq_sendint64(row, patches->links[i].block);
        pq_sendint16(row, patches->links[i].count);
    }
    block_write(row, patches->ages, leaf_count, 1);
}

void
queue_write(NodeQueues *queues, int height, int count, const BranchPatches *patches)
{
    Queue *queue = queues->at[height];
    int columns = height == 0 ? FACT_COLUMNS : BRANCH_COLUMNS;
    Link link = {.block = queues->graph->cache->base.next_block++};
    StringInfoData row;

    CHECK_FOR_INTERRUPTS();
    memcpy(&link.first, queue->numbers, sizeof(Key));
    for (int i = 0; i < count; i++)
        link.count += height == 0 ? 1 : ((Link *) queue->numbers)[i].count;
    row_begin(&row);
    pq_sendint8(&row, height);
    block_write(&row, queue->numbers, count, columns);
    if (patches != NULL && patches->count > 0)
        write_patch_links(&row, patches, count);
    tables_insert(&queues->graph->tables, TABLE_BLOCKS, link.block, &row);

    queue->count -= count;
    memmove(queue->numbers, queue->numbers + count * columns,
            queue->count * columns * sizeof(uint64));
    queue_link(queues, height + 1, &link);
}

static void
flush_queue(NodeQueues *queues, int height)
{
    const Queue *queue = queue_at(queues, height);

    if (queue->count > SPLIT_ROWS)
        queue_write(queues, height, queue->count / 2, NULL);
    if (queue->count > 0)
        queue_write(queues, height, queue->count, NULL);
}

void
queues_flush(NodeQueues *queues, int height)
{
    for (int lower = 0; lower < height; lower++)
        flush_queue(queues, lower);
}

void
queue_link(NodeQueues *queues, int height, const Link *link)
{
    Queue *queue = queue_at(queues, height);

    if (queue->count == BLOCK_MAX_ROWS)
        queue_write(queues, height, BLOCK_ROWS, NULL);
    ((Link *) queue->numbers)[queue->count++] = *link;
}

TreeRoot
queues_finish(NodeQueues *queues)
{
    for (int height = 0;; height++)
    {
        int above = 0;

        flush_queue(queues, height);
        for (int higher = height + 1; higher <= MAX_TREE_HEIGHT; higher++)
            above += queues->at[higher] ? queues->at[higher]->count : 0;
        if (above == 0)
            return (TreeRoot){0};

        const Queue *parent = queue_at(queues, height + 1);
        const Link *link = (const Link *) parent->numbers;

        if (above == 1 && parent->count == 1)
            return (TreeRoot){link->block, link->count, height};
    }
}
