/* queue.h: a heap of vertices by cost. A vertex may be in it more than once. */
#ifndef ALGORITHMS_QUEUE_H
#define ALGORITHMS_QUEUE_H

#include "base/memory_limit.h"

/* Four children share a cache line. */
#define QUEUE_ARITY 4

typedef struct Queued
{
    double cost;
    uint32 vertex;
} Queued;

/* Empty when zeroed. */
typedef struct CostQueue
{
    Queued *items;
    int64 count;
    int64 capacity;
} CostQueue;

static inline void
queue_push(CostQueue *queue, double cost, uint32 vertex)
{
    int64 place = queue->count++;

    if (unlikely(place == queue->capacity))
        queue->items = array_grow(queue->items, &queue->capacity, queue->count, sizeof(Queued));
    for (; place > 0 && queue->items[(place - 1) / QUEUE_ARITY].cost > cost;
         place = (place - 1) / QUEUE_ARITY)
        queue->items[place] = queue->items[(place - 1) / QUEUE_ARITY];
    queue->items[place] = (Queued){cost, vertex};
}

static inline Queued
queue_pop(CostQueue *queue)
{
    Queued *items = queue->items;
    Queued first = items[0];
    Queued moved = items[--queue->count];
    int64 place = 0;

    for (int64 child = 1; child < queue->count; child = place * QUEUE_ARITY + 1)
    {
        int64 least = child;

        for (int64 other = child + 1; other < Min(child + QUEUE_ARITY, queue->count); other++)
            least = items[other].cost < items[least].cost ? other : least;
        if (items[least].cost >= moved.cost)
            break;
        items[place] = items[least];
        place = least;
    }
    items[place] = moved;
    return first;
}

#endif
