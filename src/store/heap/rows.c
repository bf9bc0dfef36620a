/* rows.c: reads and writes the rows of a graph's tables. */
#include "graticule.h"

#include "access/htup_details.h"
#include "access/tableam.h"
#include "catalog/indexing.h"
#include "catalog/pg_am.h"
#include "catalog/pg_opfamily.h"
#include "port/pg_bswap.h"
#include "port/pg_crc32c.h"
#include "utils/fmgroids.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "store/heap/tables.h"

#define CHECKSUM_SIZE 4

static bool
is_plain_key(Relation index)
{
    Form_pg_index form = index->rd_index;

    return index->rd_rel->relam == BTREE_AM_OID && form->indisprimary && form->indisvalid &&
           form->indimmediate && form->indnatts == 1 && form->indkey.values[0] == 1 &&
           index->rd_opfamily[0] == INTEGER_BTREE_FAM_OID && index->rd_indoption[0] == 0;
}

/* Writers refuse any other index, since keeping it up could run its owner's code. */
static Relation
index_of(Tables *tables, TableKind kind)
{
    if (tables->index[kind] != NULL)
        return tables->index[kind];

    Relation heap = tables->heap[kind];
    List *indexes = RelationGetIndexList(heap);
    Oid key = heap->rd_pkindex;
    bool usable = OidIsValid(key) && (tables->lock == AccessShareLock || list_length(indexes) == 1);
    Relation index = usable ? index_open(key, tables->lock) : NULL;

    list_free(indexes);
    if (index == NULL || !is_plain_key(index))
        fail_damaged("table \"%s\" must have its primary key and no other index",
                     graph_table_names[kind]);
    return tables->index[kind] = index;
}

/* Covers the id too, so that a row is good in its own place only. */
static uint32
checksum(int64 id, const char *data, Size length)
{
    uint64 id_bytes = pg_hton64(id);
    pg_crc32c crc;

    INIT_CRC32C(crc);
    COMP_CRC32C(crc, &id_bytes, sizeof id_bytes);
    COMP_CRC32C(crc, data, length);
    FIN_CRC32C(crc);
    return crc;
}

static Row
copy_row(Relation heap, HeapTuple tuple)
{
    Datum values[2];
    bool nulls[2];

    heap_deform_tuple(tuple, RelationGetDescr(heap), values, nulls);
    if (nulls[0] || nulls[1])
        fail_damaged("table \"%s\" holds a null", RelationGetRelationName(heap));

    bytea *data = DatumGetByteaPCopy(values[1]);
    Row row = {DatumGetInt64(values[0]), {VARDATA(data), (char *) data + VARSIZE(data)}, data};
    uint32 stored = bytes_number(&row.bytes, CHECKSUM_SIZE);

    if (stored != checksum(row.id, row.bytes.next, row.bytes.end - row.bytes.next))
        fail_damaged("row %lld of table \"%s\" has a wrong checksum", (long long) row.id,
                     RelationGetRelationName(heap));
    return row;
}

static RowScan
scan_as_of(Tables *tables, Snapshot snapshot, TableKind kind, int64 first, int64 last)
{
    Relation heap = tables->heap[kind];
    ScanKeyData keys[2];

    if (first == last)
        ScanKeyInit(&keys[0], 1, BTEqualStrategyNumber, F_INT8EQ, Int64GetDatum(first));
    else
    {
        ScanKeyInit(&keys[0], 1, BTGreaterEqualStrategyNumber, F_INT8GE, Int64GetDatum(first));
        ScanKeyInit(&keys[1], 1, BTLessEqualStrategyNumber, F_INT8LE, Int64GetDatum(last));
    }
    return (RowScan){systable_beginscan_ordered(heap, index_of(tables, kind), snapshot,
                                                first == last ? 1 : 2, keys),
                     heap, ForwardScanDirection};
}

RowScan
row_scan_begin(Tables *tables, TableKind kind, int64 first, int64 last, ScanDirection direction)
{
    RowScan scan = scan_as_of(tables, tables->snapshot, kind, first, last);

    scan.direction = direction;
    return scan;
}

static HeapTuple
next_tuple(RowScan *scan)
{
    CHECK_FOR_INTERRUPTS();
    return systable_getnext_ordered(scan->scan, scan->direction);
}

bool
row_scan_next(RowScan *scan, Row *row)
{
    HeapTuple tuple = next_tuple(scan);

    if (tuple != NULL)
        *row = copy_row(scan->heap, tuple);
    return tuple != NULL;
}

void
row_scan_end(RowScan *scan)
{
    systable_endscan_ordered(scan->scan);
}

bool
tables_has_latest(Tables *tables, TableKind kind, int64 first)
{
    /* This sees every commit, as a new snapshot would, which parallel mode forbids taking. */
    RowScan scan = scan_as_of(tables, SnapshotSelf, kind, first, PG_INT64_MAX);
    bool found = next_tuple(&scan) != NULL;

    row_scan_end(&scan);
    return found;
}

/* Writers take turns, so only damage or the table's owner can have removed the row first. */
static void
delete_row(Tables *tables, TableKind kind, HeapTuple tuple)
{
    TM_FailureData failure;

    if (table_tuple_delete(tables->heap[kind], &tuple->t_self, GetCurrentCommandId(true),
                           tables->snapshot, InvalidSnapshot, true, &failure, false) != TM_Ok)
        fail_damaged("a row of table \"%s\" is used twice, or was changed by hand",
                     graph_table_names[kind]);
}

static Row
fetch_row(Tables *tables, TableKind kind, int64 id, bool delete)
{
    RowScan scan = scan_as_of(tables, tables->snapshot, kind, id, id);
    HeapTuple tuple = next_tuple(&scan);

    if (tuple == NULL)
        fail_damaged("row %lld of table \"%s\" is missing", (long long) id,
                     graph_table_names[kind]);

    Row row = copy_row(scan.heap, tuple);

    if (delete)
        delete_row(tables, kind, tuple);
    row_scan_end(&scan);
    return row;
}

Row
tables_get(Tables *tables, TableKind kind, int64 id)
{
    return fetch_row(tables, kind, id, false);
}

Row
tables_take(Tables *tables, TableKind kind, int64 id)
{
    return fetch_row(tables, kind, id, true);
}

void
tables_delete_range(Tables *tables, TableKind kind, int64 first, int64 last)
{
    RowScan scan = scan_as_of(tables, tables->snapshot, kind, first, last);

    for (HeapTuple tuple = next_tuple(&scan); tuple != NULL; tuple = next_tuple(&scan))
        delete_row(tables, kind, tuple);
    row_scan_end(&scan);
}

void
row_begin(StringInfo row)
{
    initStringInfo(row);
    appendStringInfoSpaces(row, VARHDRSZ + CHECKSUM_SIZE);
}

void
tables_insert(Tables *tables, TableKind kind, int64 id, StringInfo row)
{
    int header = VARHDRSZ + CHECKSUM_SIZE;
    uint32 crc = pg_hton32(checksum(id, row->data + header, row->len - header));
    Relation heap = tables->heap[kind];

    (void) index_of(tables, kind);
    SET_VARSIZE(row->data, row->len);
    memcpy(row->data + VARHDRSZ, &crc, CHECKSUM_SIZE);

    Datum values[2] = {Int64GetDatum(id), PointerGetDatum(row->data)};
    HeapTuple tuple = heap_form_tuple(RelationGetDescr(heap), values, (bool[2]){false, false});

    CatalogTupleInsert(heap, tuple);
    heap_freetuple(tuple);
    pfree(row->data);
}
