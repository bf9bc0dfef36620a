/* snapshot.c: tells when a snapshot was taken, and what can have happened since. */
#include "graticule.h"

#include "access/twophase.h"
#include "access/xact.h"
#include "lib/qunique.h"
#include "utils/builtins.h"

#include "store/heap/snapshot.h"

/* Of the last transaction that wrote and committed here, once a forecast has been made. */
static TransactionId committed_transaction;
static CommandId committed_command;

/* While a transaction is being prepared, the server lists it twice. */
static int
count_distinct(const TransactionId *listed, int count)
{
    TransactionId *sorted =
        memcpy(palloc(count * sizeof(TransactionId)), listed, count * sizeof(TransactionId));

    qsort(sorted, count, sizeof(TransactionId), xidComparator);
    count = (int) qunique(sorted, count, sizeof(TransactionId), xidComparator);
    pfree(sorted);
    return count;
}

SnapshotAge
snapshot_age(Snapshot snapshot)
{
    int running = (int) snapshot->xcnt;

    /* A standby lists all transactions as subtransactions. */
    if (snapshot->takenDuringRecovery)
        running = snapshot->subxcnt;
    else if (running > 1 && max_prepared_xacts > 0)
        running = count_distinct(snapshot->xip, running);
    return (SnapshotAge){snapshot->xmax, running};
}

/* A transaction takes its id before it writes. Returns the next id, or an invalid one. */
static TransactionId
next_if_alone(Snapshot snapshot)
{
    TransactionId next = snapshot->xmax;

    if (snapshot->takenDuringRecovery || snapshot->xcnt > 0)
        return InvalidTransactionId;
    if (next == GetTopTransactionIdIfAny())
        TransactionIdAdvance(next);
    return next == ReadNextTransactionId() ? next : InvalidTransactionId;
}

bool
snapshot_misses_nothing(Snapshot snapshot)
{
    return TransactionIdIsValid(next_if_alone(snapshot));
}

static void
note_commit(XactEvent event, void *argument)
{
    if (event != XACT_EVENT_COMMIT || !TransactionIdIsValid(GetTopTransactionIdIfAny()))
        return;
    committed_transaction = GetTopTransactionIdIfAny();
    committed_command = GetCurrentCommandId(false);
}

/* What is written under a savepoint may be lost although the transaction commits. */
Forecast
forecast_make(Snapshot snapshot)
{
    static bool is_registered;
    TransactionId next = IsSubTransaction() ? InvalidTransactionId : next_if_alone(snapshot);

    if (!TransactionIdIsValid(next))
        return (Forecast){0};
    if (!is_registered)
        RegisterXactCallback(note_commit, NULL);
    is_registered = true;
    return (Forecast){{next}, GetTopTransactionIdIfAny(), GetCurrentCommandId(false)};
}

bool
forecast_came_true(const Forecast *forecast, const ViewStamp *stamp)
{
    return TransactionIdIsValid(forecast->transaction) &&
           forecast->transaction == committed_transaction &&
           forecast->command == committed_command && !TransactionIdIsValid(stamp->transaction) &&
           stamp->age.xmax == forecast->age.xmax && stamp->age.running == 0;
}
