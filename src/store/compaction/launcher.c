/* launcher.c: checks for a running worker as a transaction ends, and registers one if there is
 * none. */
#include "graticule.h"

#include "access/xact.h"
#include "access/xlog.h"
#include "postmaster/bgworker.h"
#include "storage/lock.h"
#include "utils/timestamp.h"

#include "store/compaction/launcher.h"

/* Shorter than a worker's least life, so that one which was just started serves later requests. */
#define REQUEST_INTERVAL_MS 1000

/* In the field that tells kinds of advisory lock apart. SQL can take only 1 and 2. */
#define WORKER_LOCK_KIND 0x4752

#define CLAIM_TRIES 20
#define CLAIM_PAUSE_US 5000

static bool is_requested;
static bool was_refused;
static TimestampTz last_launch;

/* Advisory, since only such a lock lasts through the worker's failed transactions. */
static LOCKTAG
worker_tag(void)
{
    LOCKTAG tag;

    SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, 0, 0, WORKER_LOCK_KIND);
    return tag;
}

bool
compactor_claim(void)
{
    LOCKTAG tag = worker_tag();

    /* A backend that checks for a worker holds it too, but only for an instant. */
    for (int tries = 0; tries < CLAIM_TRIES; tries++)
    {
        if (LockAcquire(&tag, ExclusiveLock, true, true) != LOCKACQUIRE_NOT_AVAIL)
            return true;
        pg_usleep(CLAIM_PAUSE_US);
    }
    return false;
}

void
compactor_resign(void)
{
    LOCKTAG tag = worker_tag();

    LockRelease(&tag, ExclusiveLock, true);
}

static bool
worker_is_running(void)
{
    LOCKTAG tag = worker_tag();

    if (LockAcquire(&tag, ShareLock, false, true) == LOCKACQUIRE_NOT_AVAIL)
        return true;
    LockRelease(&tag, ShareLock, false);
    return false;
}

static void
launch(void)
{
    BackgroundWorker worker = {
        .bgw_name = "graticule compactor",
        .bgw_type = "graticule compactor",
        .bgw_flags = BGWORKER_SHMEM_ACCESS | BGWORKER_BACKEND_DATABASE_CONNECTION,
        .bgw_start_time = BgWorkerStart_RecoveryFinished,
        .bgw_restart_time = BGW_NEVER_RESTART,
        .bgw_library_name = "graticule",
        .bgw_function_name = "graticule_compactor_main",
        .bgw_main_arg = ObjectIdGetDatum(MyDatabaseId),
    };

    last_launch = GetCurrentTimestamp();
    was_refused = !RegisterDynamicBackgroundWorker(&worker, NULL);
}

static bool
launched_lately(void)
{
    return !TimestampDifferenceExceeds(last_launch, GetCurrentTimestamp(), REQUEST_INTERVAL_MS);
}

static void
at_transaction_end(XactEvent event, void *argument)
{
    if (!is_requested)
        return;
    is_requested = false;
    if (event != XACT_EVENT_PRE_COMMIT && event != XACT_EVENT_PRE_PREPARE)
        return;
    if (worker_is_running())
        was_refused = false;
    else if (!launched_lately())
        launch();
}

void
compactor_request(bool by_writer)
{
    static bool is_registered;
    static TimestampTz last_by_reader;
    TimestampTz now = GetCurrentStatementStartTimestamp();

    if (RecoveryInProgress() ||
        (!by_writer && !TimestampDifferenceExceeds(last_by_reader, now, REQUEST_INTERVAL_MS)))
        return;
    if (!is_registered)
        RegisterXactCallback(at_transaction_end, NULL);
    is_registered = is_requested = true;
    last_by_reader = now;
}

bool
compactor_is_unavailable(void)
{
    return was_refused;
}
