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

/* How things will look if this transaction commits with no further write, and no other ends. */
typedef struct Forecast
{
    SnapshotAge age;
    TransactionId transaction; /* invalid if there is no telling */
    CommandId command;
} Forecast;

extern SnapshotAge snapshot_age(Snapshot snapshot);

/* Whether no other transaction can have written anything, anywhere, that it does not see. */
extern bool snapshot_misses_nothing(Snapshot snapshot);

/* Just after a write, whose command has ended. */
extern Forecast forecast_make(Snapshot snapshot);

/* If so, the stamp's view is that of the snapshot behind the forecast, with that write. */
extern bool forecast_came_true(const Forecast *forecast, const ViewStamp *stamp);

/* If false, the first sees every commit that the second does. */
static inline bool
snapshot_age_precedes(SnapshotAge left, SnapshotAge right)
{
    return left.xmax != right.xmax ? NormalTransactionIdPrecedes(left.xmax, right.xmax)
                                   : left.running > right.running;
}

#endif
