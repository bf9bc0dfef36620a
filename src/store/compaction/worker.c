/* worker.c: the background worker, which watches a database's graphs until none needs it. */
#include "graticule.h"

#include "access/genam.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/pg_class.h"
#include "catalog/pg_database.h"
#include "catalog/pg_depend.h"
#include "catalog/pg_type.h"
#include "pgstat.h"
#include "postmaster/bgworker.h"
#include "storage/latch.h"
#include "storage/lock.h"
#include "tcop/tcopprot.h"
#include "utils/fmgroids.h"
#include "utils/guc.h"
#include "utils/hsearch.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "store/compaction/launcher.h"
#include "store/compaction/upkeep.h"

#define SHORTEST_PAUSE_MS 100

/* DROP DATABASE waits five seconds for other backends to leave. */
#define LONGEST_PAUSE_MS 2000

/* It pauses this many times as long as it took to find that there was nothing to do. */
#define PAUSE_FACTOR 20

#define LINGER_MS 2000

/* What the owner of a database may have set for its users. A compaction that is lost is redone. */
static const char *const overrides[][2] = {
    {"default_transaction_isolation", "read committed"},
    {"default_transaction_read_only", "off"},
    {"synchronous_commit", "off"},
    {"search_path", ""},
    {"transaction_timeout", "0"},
};

/* DROP DATABASE, a rename, and copying it as a template all lock it first. */
static bool
database_is_wanted(void)
{
    LOCKTAG tag;

    SET_LOCKTAG_OBJECT(tag, InvalidOid, DatabaseRelationId, MyDatabaseId, 0);
    if (LockAcquire(&tag, RowExclusiveLock, true, true) == LOCKACQUIRE_NOT_AVAIL)
        return true;
    LockRelease(&tag, RowExclusiveLock, true);
    return false;
}

/* Each table of a graph depends on the extension's row type. */
static List *
graph_tables(MemoryContext memory)
{
    Relation catalog = table_open(DependRelationId, AccessShareLock);
    ScanKeyData keys[2];
    List *tables = NIL;

    ScanKeyInit(&keys[0], Anum_pg_depend_refclassid, BTEqualStrategyNumber, F_OIDEQ,
                ObjectIdGetDatum(TypeRelationId));
    ScanKeyInit(&keys[1], Anum_pg_depend_refobjid, BTEqualStrategyNumber, F_OIDEQ,
                ObjectIdGetDatum(graph_row_type()));

    SysScanDesc scan = systable_beginscan(catalog, DependReferenceIndexId, true, NULL, 2, keys);

    for (HeapTuple tuple; (tuple = systable_getnext(scan)) != NULL;)
    {
        Form_pg_depend dependency = (Form_pg_depend) GETSTRUCT(tuple);
        MemoryContext caller = MemoryContextSwitchTo(memory);

        if (dependency->classid == RelationRelationId)
            tables = lappend_oid(tables, dependency->objid);
        MemoryContextSwitchTo(caller);
    }
    systable_endscan(scan);
    table_close(catalog, AccessShareLock);
    return tables;
}

/* One damaged graph must not keep the others from being compacted. */
static Upkeep
tend_safely(GraphWatch *watch)
{
    MemoryContext memory = CurrentMemoryContext;
    volatile Upkeep upkeep = UPKEEP_NONE;

    PG_TRY();
    {
        upkeep = graph_tend(watch);
    }
    PG_CATCH();
    {
        HOLD_INTERRUPTS();
        EmitErrorReport();
        AbortOutOfAnyTransaction();
        FlushErrorState();
        RESUME_INTERRUPTS();
        watch->has_failed = true;
    }
    PG_END_TRY();
    MemoryContextSwitchTo(memory);
    return upkeep;
}

/* Returns the most that any graph needed. */
static Upkeep
tend_all(HTAB *watches, MemoryContext memory)
{
    Upkeep most = UPKEEP_NONE;
    ListCell *cell;

    MemoryContextReset(memory);
    StartTransactionCommand();

    List *tables = graph_tables(memory);

    CommitTransactionCommand();
    MemoryContextSwitchTo(memory);
    foreach (cell, tables)
    {
        bool is_known;
        GraphWatch *watch = hash_search(watches, &lfirst_oid(cell), HASH_ENTER, &is_known);

        if (!is_known)
            *watch = (GraphWatch){lfirst_oid(cell)};

        Upkeep upkeep = watch->has_failed ? UPKEEP_NONE : tend_safely(watch);

        most = Max(most, upkeep);
    }
    pgstat_report_stat(false);
    pgstat_report_activity(STATE_IDLE, NULL);
    return most;
}

static void
pause_for(long milliseconds)
{
    (void) WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH,
                     Min(Max(milliseconds, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS),
                     PG_WAIT_EXTENSION);
    ResetLatch(MyLatch);
    CHECK_FOR_INTERRUPTS();
}

/* False if it has to leave the database at once. */
static bool
work_until_idle(HTAB *watches, MemoryContext memory)
{
    TimestampTz last_needed = GetCurrentTimestamp();

    while (!database_is_wanted())
    {
        TimestampTz start = GetCurrentTimestamp();
        Upkeep upkeep = tend_all(watches, memory);
        TimestampTz end = GetCurrentTimestamp();

        if (upkeep != UPKEEP_NONE)
            last_needed = end;
        if (TimestampDifferenceExceeds(last_needed, end, LINGER_MS))
            return true;
        if (upkeep != UPKEEP_DONE)
            pause_for(TimestampDifferenceMilliseconds(start, end) * PAUSE_FACTOR);
    }
    return false;
}

extern PGDLLEXPORT void graticule_compactor_main(Datum database);

void
graticule_compactor_main(Datum database)
{
    pqsignal(SIGTERM, die);
    BackgroundWorkerUnblockSignals();
    BackgroundWorkerInitializeConnectionByOid(DatumGetObjectId(database), InvalidOid, 0);
    for (size_t i = 0; i < lengthof(overrides); i++)
        if (GetConfigOption(overrides[i][0], true, false) != NULL)
            SetConfigOption(overrides[i][0], overrides[i][1], PGC_SUSET, PGC_S_OVERRIDE);

    HASHCTL shape = {.keysize = sizeof(Oid), .entrysize = sizeof(GraphWatch)};
    HTAB *watches = hash_create("graph watches", 64, &shape, HASH_ELEM | HASH_BLOBS);
    MemoryContext memory =
        AllocSetContextCreate(TopMemoryContext, "compactor", ALLOCSET_DEFAULT_SIZES);

    /* A writer may have seen it running just before it resigned, so it takes one more look. */
    while (compactor_claim() && work_until_idle(watches, memory))
    {
        compactor_resign();
        pause_for(SHORTEST_PAUSE_MS);
        if (tend_all(watches, memory) == UPKEEP_NONE)
            break;
    }
}
