/*
 * node_queue.h: writes the nodes of a tree from its keys and links, given in order.
 *
 * Keys, and links to subtrees that stay as they are, queue at their level. Each queue is written
 * out as nodes whose links queue one level up.
 */
#ifndef STORE_NODE_QUEUE_H
#define STORE_NODE_QUEUE_H

#include "store/btree/node.h"

/* A node may outgrow BLOCK_ROWS by half before it splits, or one more key would halve it. */
#define SPLIT_ROWS (BLOCK_ROWS * 3 / 2)

/* The rows of future nodes of one height: Keys for leaves, otherwise Links. */
typedef struct Queue
{
    int count;
    uint64 numbers[BLOCK_MAX_ROWS * BRANCH_COLUMNS];
} Queue;

/* Zero it and set graph to begin. It allocates in the current memory context. */
typedef struct NodeQueues
{
    Graph *graph;
    Queue *at[MAX_TREE_HEIGHT + 1];
} NodeQueues;

/* The patches of a branch over leaves, and for each leaf its version less its block's id. */
typedef struct BranchPatches
{
    PatchLink links[MAX_PATCHES];
    int count;
    uint64 ages[BLOCK_MAX_ROWS];
} BranchPatches;

extern Queue *queue_at(NodeQueues *queues, int height);

/* Writes the first count rows of a queue as a node. patches may be NULL. */
extern void queue_write(NodeQueues *queues, int height, int count, const BranchPatches *patches);

/* Writes all that is queued below a height. */
extern void queues_flush(NodeQueues *queues, int height);

extern void queue_link(NodeQueues *queues, int height, const Link *link);

/* The queue of leaves must have been made, by queue_at. */
static inline void
queue_key(NodeQueues *queues, const Key *key)
{
    Queue *queue = queues->at[0];

    if (queue->count == BLOCK_MAX_ROWS)
        queue_write(queues, 0, BLOCK_ROWS, NULL);
    ((Key *) queue->numbers)[queue->count++] = *key;
}

/* Writes out the queues from the bottom up, until one link is all that is left. */
extern TreeRoot queues_finish(NodeQueues *queues);

#endif
