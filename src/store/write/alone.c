/* alone.c: takes the graph for one writer in the middle of a call, if that needs no wait. */
#include "graticule.h"

#include "store/log/append.h"
#include "store/write/alone.h"

/* It must not wait for writers while it is one of them, as two such calls would deadlock. */
bool
writer_try_packing(Graph *graph)
{
    GraphLocks locks = graph->tables.locks;

    if (graph->writing.may_pack)
        return true;
    if (!lock_try(locks, LOCK_WRITERS, ExclusiveLock))
        return false;
    lock_take(locks, LOCK_PACKING, ExclusiveLock);
    if (TransactionIdIsValid(log_find_unseen(graph, row_is_any)))
    {
        lock_release(locks, LOCK_PACKING, ExclusiveLock);
        lock_release(locks, LOCK_WRITERS, ExclusiveLock);
        return false;
    }
    graph->writing.reads = NULL;
    graph->writing.may_pack = true;
    return true;
}

void
writer_require_packing(Graph *graph)
{
    if (writer_try_packing(graph))
        return;
    graph->writing.must_restart = true;
    fail_concurrent_change(graph->name);
}

void
fail_concurrent_change(const char *graph)
{
    fail(ERRCODE_T_R_SERIALIZATION_FAILURE,
         "could not serialize access: graph \"%s\" changed after the snapshot was taken", graph);
}
