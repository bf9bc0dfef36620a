/* snapshot.c: tells when a snapshot was taken. */
#include "graticule.h"

#include "access/twophase.h"
#include "lib/qunique.h"
#include "utils/builtins.h"

#include "store/heap/snapshot.h"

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
