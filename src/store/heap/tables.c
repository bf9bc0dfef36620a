/* tables.c: opens the tables of a graph for a caller who may use them. */
#include "graticule.h"

#include "access/table.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_am.h"
#include "catalog/pg_class.h"
#include "catalog/pg_opfamily.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "storage/lmgr.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/inval.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "store/heap/tables.h"

const char *const graph_table_names[TABLE_KINDS] = {"recent", "dictionary", "blocks"};

typedef struct Opening
{
    const char *graph;
    GraphAccess access;
    LOCKMODE writers;
    TableKind kind;
    Tables *tables;
} Opening;

/* An opening that passed all checks of the catalogs, and so would again until they change. */
typedef struct Clearance
{
    uint64 as_of;
    Oid user;
    GraphAccess access;
    NameData graph;
    Oid tables[TABLE_KINDS];
} Clearance;

static Clearance clearances[8];
static uint64 catalog_changes; /* from 1, once they are counted */

static void
count_catalog_change(Datum argument, int catalog, uint32 hash)
{
    catalog_changes++;
}

/* The owner of the database is a member of the role pg_database_owner. */
static void
watch_catalogs(void)
{
    static const int catalogs[] = {NAMESPACEOID, RELOID,         INDEXRELID, TYPEOID,
                                   AUTHOID,      AUTHMEMROLEMEM, DATABASEOID};

    catalog_changes = 1;
    for (size_t i = 0; i < lengthof(catalogs); i++)
        CacheRegisterSyscacheCallback(catalogs[i], count_catalog_change, 0);
}

/* One that is out of date if there is none. */
static Clearance
find_clearance(const char *graph, GraphAccess access)
{
    Oid user = GetUserId();

    if (catalog_changes == 0)
        watch_catalogs();
    for (const Clearance *known = clearances; known < clearances + lengthof(clearances); known++)
        if (known->as_of == catalog_changes && known->user == user && known->access == access &&
            strcmp(NameStr(known->graph), graph) == 0)
            return *known;
    return (Clearance){0};
}

static void
add_clearance(const Tables *tables, const char *graph, GraphAccess access, uint64 as_of)
{
    static unsigned count;
    Clearance *clearance = &clearances[count++ % lengthof(clearances)];

    *clearance = (Clearance){as_of, GetUserId(), access};
    namestrcpy(&clearance->graph, graph);
    for (TableKind kind = 0; kind < TABLE_KINDS; kind++)
        clearance->tables[kind] = RelationGetRelid(tables->heap[kind]);
}

Oid
graph_row_type(void)
{
    return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("graph_row"),
                           ObjectIdGetDatum(get_namespace_oid("graticule", true)));
}

bool
is_graph_table(Oid relation)
{
    HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relation));

    if (!HeapTupleIsValid(tuple))
        return false;

    Oid type = ((Form_pg_class) GETSTRUCT(tuple))->reloftype;

    ReleaseSysCache(tuple);
    return OidIsValid(type) && type == graph_row_type();
}

static void
fail_no_graph(const char *graph)
{
    fail(ERRCODE_UNDEFINED_OBJECT, "graph \"%s\" does not exist", graph);
}

/* The name may have stood for another table at an earlier try, which was dropped meanwhile. */
static void
join_writers(const Opening *opening, Oid relation)
{
    Tables *tables = opening->tables;

    PreventCommandIfReadOnly("a graph write");
    PreventCommandIfParallelMode("a graph write");
    if (tables->locks.table == relation)
        return;
    tables->locks.table = relation;
    tables->joined_writers =
        opening->writers == SHARED_LOCK && !lock_holds(tables->locks, LOCK_WRITERS, SHARED_LOCK);
    if (!lock_holds(tables->locks, LOCK_WRITERS, opening->writers))
        lock_take(tables->locks, LOCK_WRITERS, opening->writers);
}

/*
 * Runs before a table is locked, so that a stranger cannot hold up others, and a writer waits for
 * one that has the graph to itself holding nothing which that one may want.
 */
static void
authorize(const RangeVar *name, Oid relation, Oid previous, void *argument)
{
    const Opening *opening = argument;
    bool writing = opening->access == GRAPH_WRITE;
    AclMode needed = writing ? ACL_SELECT | ACL_INSERT | ACL_DELETE : ACL_SELECT;

    if (!is_graph_table(relation))
        return;
    if (pg_class_aclmask(relation, GetUserId(), needed, ACLMASK_ALL) != needed)
        fail(ERRCODE_INSUFFICIENT_PRIVILEGE, "permission denied to %s graph \"%s\"",
             writing ? "write" : "read", opening->graph);
    if (writing && opening->kind == TABLE_RECENT)
        join_writers(opening, relation);
}

static bool
has_column(Relation heap, int index, Oid type)
{
    Form_pg_attribute column = TupleDescAttr(RelationGetDescr(heap), index);

    return !column->attisdropped && column->atttypid == type;
}

static void
check_shape(Relation heap, const char *graph)
{
    if (heap->rd_rel->relrowsecurity)
        fail(ERRCODE_FEATURE_NOT_SUPPORTED,
             "graph \"%s\" has row security on table \"%s\", which graphs do not support", graph,
             RelationGetRelationName(heap));
    if (heap->rd_rel->relkind != RELKIND_RELATION || heap->rd_rel->relam != HEAP_TABLE_AM_OID ||
        RelationGetNumberOfAttributes(heap) != 2 || !has_column(heap, 0, INT8OID) ||
        !has_column(heap, 1, BYTEAOID))
        fail_damaged("table \"%s\" has been altered", RelationGetRelationName(heap));
}

static bool
is_plain_index(Relation index)
{
    Form_pg_index form = index->rd_index;

    return index->rd_rel->relam == BTREE_AM_OID && form->indisunique && form->indimmediate &&
           form->indnatts == 1 && form->indkey.values[0] == 1 &&
           index->rd_opfamily[0] == INTEGER_BTREE_FAM_OID && index->rd_indoption[0] == 0 &&
           heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, NULL);
}

static void
fail_indexes(TableKind kind)
{
    fail_damaged("table \"%s\" must have its primary key and no other index",
                 graph_table_names[kind]);
}

Relation
tables_index(Tables *tables, TableKind kind)
{
    if (tables->index[kind] != NULL)
        return tables->index[kind];

    Relation heap = tables->heap[kind];
    ResourceOwner current = CurrentResourceOwner;

    /* It stays open with the table, beyond any subtransaction that the call is in. */
    list_free(RelationGetIndexList(heap));
    CurrentResourceOwner = tables->locks.owner;

    Relation index =
        OidIsValid(heap->rd_pkindex) ? index_open(heap->rd_pkindex, tables->lock) : NULL;

    CurrentResourceOwner = current;
    if (index == NULL || !is_plain_index(index) || !index->rd_index->indisvalid)
        fail_indexes(kind);
    return tables->index[kind] = index;
}

/* Keeping up any index but the copies that REINDEX CONCURRENTLY makes could run its owner's code.
 */
static void
check_other_indexes(Tables *tables, TableKind kind)
{
    Oid key = RelationGetRelid(tables_index(tables, kind));
    List *indexes = RelationGetIndexList(tables->heap[kind]);
    ListCell *cell;

    foreach (cell, indexes)
    {
        if (lfirst_oid(cell) == key)
            continue;

        Relation index = index_open(lfirst_oid(cell), tables->lock);

        if (!is_plain_index(index))
            fail_indexes(kind);
        index_close(index, tables->lock);
    }
    list_free(indexes);
}

static void
check_writable(Tables *tables, TableKind kind, const char *graph)
{
    Relation heap = tables->heap[kind];

    if (!RelationIsPermanent(heap))
        ereport(
            ERROR,
            (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
             errmsg("table \"%s\" of graph \"%s\" is unlogged, so a crash would damage the graph",
                    graph_table_names[kind], graph),
             errhint("Use ALTER TABLE ... SET LOGGED.")));
    CheckCmdReplicaIdentity(heap, CMD_DELETE);
}

/* Taking a lock is when a backend hears of changes to the catalogs. */
static bool
lock_cleared_table(const Opening *opening, const Clearance *clearance, LOCKMODE lock)
{
    Oid relation = clearance->tables[opening->kind];

    if (clearance->as_of != catalog_changes)
        return false;
    if (opening->access == GRAPH_WRITE && opening->kind == TABLE_RECENT)
        join_writers(opening, relation);
    LockRelationOid(relation, lock);
    if (clearance->as_of == catalog_changes)
        return true;
    UnlockRelationOid(relation, lock);
    return false;
}

static Oid
lock_table_by_name(Opening *opening, LOCKMODE lock)
{
    const char *table = graph_table_names[opening->kind];
    RangeVar *name = makeRangeVar((char *) opening->graph, (char *) table, -1);
    Oid relation = RangeVarGetRelidExtended(name, lock, RVR_MISSING_OK, authorize, opening);

    pfree(name);
    if (!is_graph_table(relation))
    {
        if (opening->kind == TABLE_RECENT)
            fail_no_graph(opening->graph);
        fail_damaged("table \"%s\" is missing or has been altered", table);
    }
    return relation;
}

static Relation
open_table(Opening *opening, const Clearance *clearance, LOCKMODE lock)
{
    Oid relation = lock_cleared_table(opening, clearance, lock) ? clearance->tables[opening->kind]
                                                                : lock_table_by_name(opening, lock);
    Relation heap = table_open(relation, NoLock);

    check_shape(heap, opening->graph);
    return heap;
}

/* A copy of its own, which sees the transaction's writes before this command. */
static Snapshot
register_copy(Snapshot original, CommandId command)
{
    PushCopiedSnapshot(original);

    Snapshot snapshot = RegisterSnapshot(GetActiveSnapshot());

    PopActiveSnapshot();
    snapshot->curcid = command;
    return snapshot;
}

static bool
is_newer_than(HeapTuple catalog_row, Snapshot snapshot)
{
    TransactionId maker = HeapTupleHeaderGetXmin(catalog_row->t_data);

    ReleaseSysCache(catalog_row);
    return !TransactionIdIsCurrentTransactionId(maker) && XidInMVCCSnapshot(maker, snapshot);
}

/* Unlike the table's own row in the catalog, a column's stays as it was made. */
bool
tables_are_too_new(const Tables *tables)
{
    return is_newer_than(SearchSysCache2(ATTNUM, ObjectIdGetDatum(tables->id), Int16GetDatum(1)),
                         tables->snapshot);
}

static Snapshot
choose_snapshot(const Tables *tables, Snapshot active, bool is_writer, bool is_stable)
{
    /* Such a transaction has made sure that only compactions came after its own snapshot. */
    if (is_writer && !is_stable && lock_holds(tables->locks, LOCK_WRITERS, ExclusiveLock) &&
        lock_holds(tables->locks, LOCK_PACKING, ExclusiveLock))
        return GetLatestSnapshot();

    /* A writer may have built on commits that its statement's snapshot lacks. */
    if (active == NULL || (is_writer && !is_stable))
        return GetTransactionSnapshot();

    /*
     * At read committed, SQL locks its tables before it takes its snapshot, and so finds the rows
     * of one that was made or truncated while it waited. A graph's name is known only later.
     */
    if (!IsolationUsesXactSnapshot() && !IsInParallelMode() &&
        is_newer_than(SearchSysCache1(RELOID, ObjectIdGetDatum(tables->id)), active))
        return GetTransactionSnapshot();
    return active;
}

static void
take_snapshot(Tables *tables, GraphAccess access)
{
    bool is_writer = tables->lock != AccessShareLock ||
                     lock_holds(tables->locks, LOCK_WRITERS, SHARED_LOCK) ||
                     lock_holds(tables->locks, LOCK_WRITERS, ExclusiveLock);
    Snapshot active = ActiveSnapshotSet() ? GetActiveSnapshot() : NULL;
    bool is_stable = active != NULL && (access == GRAPH_READ_STABLE || IsInParallelMode());
    CommandId command = is_stable ? active->curcid : GetCurrentCommandId(false);
    Snapshot chosen = choose_snapshot(tables, active, is_writer, is_stable);

    tables->snapshot =
        is_stable && chosen == active ? RegisterSnapshot(active) : register_copy(chosen, command);
    tables->age = snapshot_age(tables->snapshot);
    if (is_writer && active != NULL && active->curcid != GetCurrentCommandId(false))
        tables->moment = is_stable ? MOMENT_OF_STATEMENT : MOMENT_AFTER_STATEMENT;
}

void
tables_open(Tables *tables, const char *graph, GraphAccess access, LOCKMODE writers)
{
    bool writes = access == GRAPH_WRITE || access == GRAPH_COMPACT;

    if (strlen(graph) >= NAMEDATALEN)
        fail_no_graph(graph);

    Clearance clearance = find_clearance(graph, access);
    uint64 as_of = catalog_changes;

    *tables = (Tables){.locks.owner = CurrentResourceOwner,
                       .lock = writes ? RowExclusiveLock : AccessShareLock};
    for (TableKind kind = 0; kind < TABLE_KINDS; kind++)
        tables->heap[kind] =
            open_table(&(Opening){graph, access, writers, kind, tables}, &clearance, tables->lock);
    tables->id = tables->locks.table = RelationGetRelid(tables->heap[TABLE_RECENT]);
    for (TableKind kind = 0; writes && kind < TABLE_KINDS; kind++)
    {
        check_writable(tables, kind, graph);
        if (clearance.as_of != catalog_changes)
            check_other_indexes(tables, kind);
    }
    if (clearance.as_of != catalog_changes)
        add_clearance(tables, graph, access, as_of);
    take_snapshot(tables, access);
    InitNonVacuumableSnapshot(tables->any_writer, GlobalVisTestFor(tables->heap[TABLE_RECENT]));
}

static void
close_tables(Tables *tables, LOCKMODE released)
{
    UnregisterSnapshot(tables->snapshot);
    tables->snapshot = NULL;
    for (TableKind kind = 0; kind < TABLE_KINDS; kind++)
    {
        if (tables->index[kind] != NULL)
            index_close(tables->index[kind], released);
        table_close(tables->heap[kind], released);
    }
}

void
tables_close(Tables *tables)
{
    close_tables(tables, NoLock);
}

void
tables_withdraw(Tables *tables)
{
    close_tables(tables, tables->lock);
    if (tables->joined_writers)
        lock_release(tables->locks, LOCK_WRITERS, SHARED_LOCK);
}

void
tables_refresh(Tables *tables)
{
    UnregisterSnapshot(tables->snapshot);
    take_snapshot(tables, GRAPH_WRITE);
}

void
tables_advance(Tables *tables)
{
    CommandCounterIncrement();
    tables->snapshot->curcid = GetCurrentCommandId(false);
}

ViewStamp
tables_view_stamp(const Tables *tables)
{
    ViewStamp stamp = {tables->age, tables->heap[TABLE_RECENT]->rd_rel->relfilenode,
                       GetTopTransactionIdIfAny()};

    if (TransactionIdIsValid(stamp.transaction))
    {
        stamp.subtransaction = GetCurrentSubTransactionId();
        stamp.command = tables->snapshot->curcid;
    }
    return stamp;
}
