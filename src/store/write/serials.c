/*
 * serials.c: claims stretches of numbers by locking them.
 *
 * Each row of the log holds a number above all that were used so far, so a claim is needed only
 * until the call's own row is there. Writers that do not overlap in time leave no gaps.
 */
#include "graticule.h"

#include "store/log/append.h"
#include "store/write/alone.h"
#include "store/write/serials.h"

#define STRETCH 1024

/* Keeps a call from filling the server's lock table. */
#define MOST_STRETCHES 256

static int
lock_of(uint64 stretch)
{
    return LOCK_SERIALS + (int) (stretch % (GRAPH_LOCKS - LOCK_SERIALS));
}

static void
claim_stretch(Graph *graph)
{
    GraphCache *cache = graph->cache;
    Writing *writing = &graph->writing;

    for (;;)
    {
        uint64 stretch = cache->next_serial / STRETCH;

        CHECK_FOR_INTERRUPTS();
        writing->serial_limit = (stretch + 1) * STRETCH;
        if (!lock_try(graph->tables.locks, lock_of(stretch), ExclusiveLock))
        {
            cache->next_serial = writing->serial_limit;
            continue;
        }

        /* Only now can it be known how far the last holder got. */
        cache->next_serial = log_next_serial(graph);
        if (cache->next_serial < writing->serial_limit)
        {
            MemoryContext caller = MemoryContextSwitchTo(graph->context);

            writing->serial_locks = lappend_int(writing->serial_locks, lock_of(stretch));
            MemoryContextSwitchTo(caller);
            return;
        }
        lock_release(graph->tables.locks, lock_of(stretch), ExclusiveLock);
    }
}

uint64
graph_next_serial(Graph *graph)
{
    const Writing *writing = &graph->writing;

    if (writing->reads != NULL && graph->cache->next_serial >= writing->serial_limit)
    {
        if (list_length(writing->serial_locks) < MOST_STRETCHES)
            claim_stretch(graph);
        else
            writer_require_packing(graph);
    }
    return graph->cache->next_serial++;
}

void
graph_reserve_serial(Graph *graph, uint64 serial)
{
    graph->cache->next_serial = Max(graph->cache->next_serial, serial + 1);
}

void
serials_release(Graph *graph)
{
    ListCell *cell;

    foreach (cell, graph->writing.serial_locks)
        lock_release(graph->tables.locks, lfirst_int(cell), ExclusiveLock);
    graph->writing.serial_locks = NIL;
    graph->writing.serial_limit = 0;
}
