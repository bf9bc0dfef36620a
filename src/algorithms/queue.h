/* queue.h: a heap of vertices by cost. A vertex may be in it more than once. */
#ifndef ALGORITHMS_QUEUE_H
#define ALGORITHMS_QUEUE_H

#include <math.h>

#include "base/memory_limit.h"

/* Four children share a cache line. */
#define QUEUE_ARITY 4

typedef struct Queued
{
    double cost;
    uint32 vertex;
} Queued;

/* Empty when zeroed. It keeps room after the last item, to fill up the last set of children. */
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

    if (unlikely(place + QUEUE_ARITY > queue->capacity))
        queue->items =
            array_grow(queue->items, &queue->capacity, place + QUEUE_ARITY, sizeof(Queued));
    for (; place > 0 && queue->items[(place - 1) / QUEUE_ARITY].cost > cost;
         place = (place - 1) / QUEUE_ARITY)
        queue->items[place] = queue->items[(place - 1) / QUEUE_ARITY];
    queue->items[place] = (Queued){cost, vertex};
}

/* Which of four is least cannot be predicted, so this has no branch. */
static inline int64
least_of_four(const Queued *items, int64 first)
{
    int64 left = first + (items[first + 1].cost < items[first].cost);
    int64 right = first + 2 + (items[first + 3].cost < items[first + 2].cost);

    return left + (right - left) * (items[right].cost < items[left].cost);
}

static inline Queued
queue_pop(CostQueue *queue)
{
    Queued *items = queue->items;
    int64 count = --queue->count;
    Queued first = items[0];
    Queued moved = items[count];
    int64 place = 0;

    for (int i = 0; i < QUEUE_ARITY; i++)
        items[count + i].cost = INFINITY;
    for (int64 child = 1; child < count; child = place * QUEUE_ARITY + 1)
    {
        int64 least = least_of_four(items, child);

        if (items[least].cost >= moved.cost)
            break;
        items[place] = items[least];
        place = least;
    }
    items[place] = moved;
    return first;
}

#endif
