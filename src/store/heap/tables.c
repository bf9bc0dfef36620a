/* tables.c: opens the tables of a graph for a caller who may use them. */
#include "graticule.h"

#include "access/table.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_am.h"
#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "storage/lmgr.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "store/heap/tables.h"

const char *const graph_table_names[TABLE_KINDS] = {"recent", "dictionary", "blocks"};

typedef struct Opening
{
    const char *graph;
    GraphAccess access;
    TableKind kind;
} Opening;

bool
is_graph_table(Oid relation)
{
    HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relation));

    if (!HeapTupleIsValid(tuple))
        return false;

    Oid type = ((Form_pg_class) GETSTRUCT(tuple))->reloftype;

    ReleaseSysCache(tuple);
    return OidIsValid(type) &&
           type == GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("graph_row"),
                                   ObjectIdGetDatum(get_namespace_oid("graticule", true)));
}

static void
fail_no_graph(const char *graph)
{
    fail(ERRCODE_UNDEFINED_OBJECT, "graph \"%s\" does not exist", graph);
}

/* A lock on the table as an object: unlike a table lock, it neither waits for nor stops VACUUM. */
static LOCKTAG
turn_tag(Oid recent_table)
{
    LOCKTAG tag;

    SET_LOCKTAG_OBJECT(tag, MyDatabaseId, RelationRelationId, recent_table, 0);
    return tag;
}

/*
 * Runs before a table is locked, so that a stranger cannot hold up others, and a writer waits for
 * the turn holding nothing that the present writer may want.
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
    {
        LOCKTAG tag = turn_tag(relation);

        PreventCommandIfReadOnly("a graph write");
        PreventCommandIfParallelMode("a graph write");
        (void) LockAcquire(&tag, ExclusiveLock, false, false);
    }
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

static Relation
open_table(Opening *opening, LOCKMODE lock)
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

    Relation heap = table_open(relation, NoLock);

    check_shape(heap, opening->graph);
    return heap;
}

/* A copy of its own, which sees all that the transaction has written so far. */
static Snapshot
register_advanced(Snapshot original)
{
    PushCopiedSnapshot(original);

    Snapshot snapshot = RegisterSnapshot(GetActiveSnapshot());

    PopActiveSnapshot();
    snapshot->curcid = GetCurrentCommandId(false);
    return snapshot;
}

/* A transaction with the turn may have built on commits that its statement's snapshot lacks. */
static void
take_snapshot(Tables *tables, GraphAccess access)
{
    LOCKTAG turn = turn_tag(RelationGetRelid(tables->heap[TABLE_RECENT]));
    bool has_turn = lock_is_held(&turn, ExclusiveLock);
    Snapshot active = ActiveSnapshotSet() ? GetActiveSnapshot() : NULL;
    bool stable = active != NULL && (access == GRAPH_READ_STABLE || IsInParallelMode());

    if (stable)
        tables->snapshot = RegisterSnapshot(active);
    else
        tables->snapshot =
            register_advanced(has_turn || active == NULL ? GetTransactionSnapshot() : active);
    if (has_turn && active != NULL && active->curcid != GetCurrentCommandId(false))
        tables->moment = stable ? MOMENT_OF_STATEMENT : MOMENT_AFTER_STATEMENT;
}

void
tables_open(Tables *tables, const char *graph, GraphAccess access)
{
    if (strlen(graph) >= NAMEDATALEN)
        fail_no_graph(graph);
    *tables = (Tables){.lock = access == GRAPH_WRITE ? RowExclusiveLock : AccessShareLock};
    for (TableKind kind = 0; kind < TABLE_KINDS; kind++)
        tables->heap[kind] = open_table(&(Opening){graph, access, kind}, tables->lock);
    take_snapshot(tables, access);
}

void
tables_close(Tables *tables)
{
    UnregisterSnapshot(tables->snapshot);
    for (TableKind kind = 0; kind < TABLE_KINDS; kind++)
    {
        if (tables->index[kind] != NULL)
            index_close(tables->index[kind], NoLock);
        table_close(tables->heap[kind], NoLock);
    }
}

void
tables_advance(Tables *tables)
{
    CommandCounterIncrement();
    tables->snapshot->curcid = GetCurrentCommandId(false);
}
