/* snapshot.h: compares snapshots, so that a cache can tell what it must undo or read again. */
#ifndef STORE_SNAPSHOT_H
#define STORE_SNAPSHOT_H

#include "access/transam.h"
#include "utils/snapshot.h"

/* When a snapshot was taken. Each commit raises xmax, or lowers how many run below it. */
typedef struct SnapshotAge
{
    TransactionId xmax;
    int running;
} SnapshotAge;

/* Two reads of a table under equal stamps see the same rows. */
typedef struct ViewStamp
{
    SnapshotAge age;
    Oid file;

    /* All zero in a transaction that has written nothing. */
    TransactionId transaction;
    SubTransactionId subtransaction;
    CommandId command;
} ViewStamp;

extern SnapshotAge snapshot_age(Snapshot snapshot);

/* If false, the first sees every commit that the second does. */
static inline bool
snapshot_age_precedes(SnapshotAge left, SnapshotAge right)
{
    return left.xmax != right.xmax ? NormalTransactionIdPrecedes(left.xmax, right.xmax)
                                   : left.running > right.running;
}

#endif
