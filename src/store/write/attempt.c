/* attempt.c: one attempt at a write, and the wait before the next. */
#include "graticule.h"

#include "access/xact.h"
#include "storage/latch.h"
#include "storage/lmgr.h"
#include "storage/procarray.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"
#include "utils/wait_event.h"

#include "store/cache.h"
#include "store/graph.h"
#include "store/model/constraints.h"
#include "store/write/alone.h"
#include "store/write/attempt.h"
#include "store/write/serials.h"
#include "store/write/storing.h"

/* A call that has lost this often, for this long, would lose for ever to a stream of short ones. */
#define STARVED_ATTEMPTS 3
#define STARVED_MS 1000

/* The gate opens if the transaction in the way takes longer, so that an idle one stops nobody else.
 */
#define GATE_WAIT_MS 200

static void
leave_subtransaction(MemoryContext context, ResourceOwner owner)
{
    MemoryContextSwitchTo(context);
    CurrentResourceOwner = owner;
}

/*
 * False if the call outgrew a row and must start again. The subtransaction is for cleaning up after
 * that. The row is written outside it, so that it needs no transaction id of its own.
 */
static bool
run_change(Graph *graph, void (*change)(void *argument), void *argument)
{
    MemoryContext context = CurrentMemoryContext;
    ResourceOwner owner = CurrentResourceOwner;

    BeginInternalSubTransaction(NULL);
    MemoryContextSwitchTo(context);
    PG_TRY();
    {
        change(argument);
        constraints_check_changes(graph);
        graph->changed_count = 0;
        ReleaseCurrentSubTransaction();
    }
    PG_CATCH();
    {
        MemoryContextSwitchTo(context);

        ErrorData *error = CopyErrorData();

        FlushErrorState();
        RollbackAndReleaseCurrentSubTransaction();
        leave_subtransaction(context, owner);
        if (!graph->writing.must_restart || error->sqlerrcode != ERRCODE_T_R_SERIALIZATION_FAILURE)
            ReThrowError(error);
    }
    PG_END_TRY();
    leave_subtransaction(context, owner);
    return !graph->writing.must_restart;
}

static void
open_gate(Attempts *attempts)
{
    if (OidIsValid(attempts->gate))
        lock_release((GraphLocks){attempts->gate, CurrentResourceOwner}, LOCK_GATE, ExclusiveLock);
    attempts->gate = InvalidOid;
}

static bool
ends_soon(TransactionId writer)
{
    for (int waited = 0; waited < GATE_WAIT_MS; waited++)
    {
        if (!TransactionIdIsInProgress(writer))
            return true;
        (void) WaitLatch(MyLatch, WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, 1, PG_WAIT_EXTENSION);
        CHECK_FOR_INTERRUPTS();
    }
    return false;
}

static void
wait_for(TransactionId writer, GraphLocks locks, Attempts *attempts)
{
    if (attempts->failed++ == 0)
        attempts->first_failure = GetCurrentTimestamp();
    if (OidIsValid(attempts->gate) && !ends_soon(writer))
        open_gate(attempts);
    XactLockTableWait(writer, NULL, NULL, XLTW_None);
    if (!OidIsValid(attempts->gate) && attempts->failed >= STARVED_ATTEMPTS &&
        TimestampDifferenceExceeds(attempts->first_failure, GetCurrentTimestamp(), STARVED_MS))
    {
        lock_take(locks, LOCK_GATE, ExclusiveLock);
        attempts->gate = locks.table;
    }
}

bool
graph_write(Graph *graph, Attempts *attempts, void (*change)(void *argument), void *argument)
{
    TransactionId obstacle = InvalidTransactionId;

    if (graph->writing.may_pack)
    {
        change(argument);
        return true;
    }
    if (run_change(graph, change, argument) && changes_store(graph, &obstacle))
    {
        open_gate(attempts);
        return true;
    }

    /* Whoever it waits for may yet lock the graph, or drop it. */
    serials_release(graph);
    tables_withdraw(&graph->tables);
    cache_release(graph);
    if (!TransactionIdIsValid(obstacle))
    {
        attempts->failed++;
        open_gate(attempts);
        graph_lock_for_packing(graph->name);
        return false;
    }
    wait_for(obstacle, graph->tables.locks, attempts);
    if (IsolationUsesXactSnapshot() && TransactionIdDidCommit(obstacle))
        fail_concurrent_change(graph->name);
    return false;
}

void
graph_open_and_write(const char *name, Graph **graph, void (*change)(void *argument),
                     void *argument)
{
    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "graph write", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(memory);
    Attempts attempts = {0};

    for (bool is_stored = false; !is_stored; MemoryContextReset(memory))
    {
        *graph = graph_open(name, GRAPH_WRITE);
        is_stored = graph_write(*graph, &attempts, change, argument);
        graph_close(*graph);
    }
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(memory);
}
