/* rows.c: reads and writes the rows of a graph's tables. */
#include "graticule.h"

#include "access/heapam.h"
#include "access/htup_details.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/indexing.h"
#include "port/pg_bswap.h"
#include "port/pg_crc32c.h"
#include "storage/bufmgr.h"
#include "utils/fmgroids.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "store/heap/row_places.h"
#include "store/heap/tables.h"

#define CHECKSUM_SIZE 4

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

static Datum
column_of(const RowScan *scan, int number)
{
    bool is_null;
    Datum value = heap_getattr(scan->tuple, number, RelationGetDescr(scan->heap), &is_null);

    if (is_null)
        fail_damaged("table \"%s\" holds a null", RelationGetRelationName(scan->heap));
    return value;
}

static Row
row_of(const RowScan *scan, bytea *data)
{
    return (Row){
        DatumGetInt64(column_of(scan, 1)), {VARDATA(data), (char *) data + VARSIZE(data)}, data};
}

Row
row_read(const RowScan *scan)
{
    Row row = row_of(scan, DatumGetByteaPCopy(column_of(scan, 2)));
    uint32 stored = bytes_number(&row.bytes, CHECKSUM_SIZE);

    if (stored != checksum(row.id, row.bytes.next, row.bytes.end - row.bytes.next))
        fail_damaged("row %lld of table \"%s\" has a wrong checksum", (long long) row.id,
                     RelationGetRelationName(scan->heap));
    return row;
}

Row
row_read_start(const RowScan *scan, int length)
{
    return row_of(scan, DatumGetByteaPSlice(column_of(scan, 2), CHECKSUM_SIZE, length));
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
    return (RowScan){systable_beginscan_ordered(heap, tables_index(tables, kind), snapshot,
                                                first == last || last == PG_INT64_MAX ? 1 : 2,
                                                keys),
                     NULL, heap, ForwardScanDirection};
}

RowScan
row_scan_begin(Tables *tables, TableKind kind, int64 first, int64 last, ScanDirection direction)
{
    RowScan scan = scan_as_of(tables, tables->snapshot, kind, first, last);

    scan.direction = direction;
    return scan;
}

RowScan
row_scan_all(Tables *tables, int64 first, ScanDirection direction)
{
    RowScan scan = scan_as_of(tables, &tables->any_writer, TABLE_RECENT, first, PG_INT64_MAX);

    scan.direction = direction;
    return scan;
}

static bool
next_tuple(RowScan *scan)
{
    CHECK_FOR_INTERRUPTS();
    scan->tuple = systable_getnext_ordered(scan->scan, scan->direction);
    return scan->tuple != NULL;
}

bool
row_scan_step(RowScan *scan, RowOrigin *origin)
{
    if (!next_tuple(scan))
        return false;

    HeapTupleHeader header = scan->tuple->t_data;

    *origin = (RowOrigin){DatumGetInt64(column_of(scan, 1)), HeapTupleHeaderGetRawXmin(header),
                          HeapTupleHeaderXminFrozen(header)};
    if (!origin->is_frozen && TransactionIdIsCurrentTransactionId(origin->writer))
        origin->command = HeapTupleHeaderGetCmin(header);
    return true;
}

bool
row_is_visible(const RowScan *scan, Snapshot snapshot)
{
    Buffer buffer = ((BufferHeapTupleTableSlot *) scan->scan->slot)->buffer;

    LockBuffer(buffer, BUFFER_LOCK_SHARE);

    bool is_visible = table_tuple_satisfies_snapshot(scan->heap, scan->scan->slot, snapshot);

    LockBuffer(buffer, BUFFER_LOCK_UNLOCK);
    return is_visible;
}

bool
row_scan_next(RowScan *scan, Row *row)
{
    if (!next_tuple(scan))
        return false;
    *row = row_read(scan);
    return true;
}

void
row_scan_end(RowScan *scan)
{
    systable_endscan_ordered(scan->scan);
}

/* Rows are deleted under LOCK_PACKING, so only damage or the owner can have removed one first. */
static void
delete_row(Tables *tables, TableKind kind, HeapTuple tuple)
{
    TM_FailureData failure;

    tables->deleted_bytes[kind] += tuple->t_len;
    if (table_tuple_delete(tables->heap[kind], &tuple->t_self, GetCurrentCommandId(true),
                           tables->snapshot, InvalidSnapshot, true, &failure, false) != TM_Ok)
        fail_damaged("a row of table \"%s\" is used twice, or was changed by hand",
                     graph_table_names[kind]);
}

/* A transaction's own compaction may have built on one that came after its snapshot. */
static bool
may_need_later_rows(void)
{
    return IsolationUsesXactSnapshot() && TransactionIdIsValid(GetTopTransactionIdIfAny());
}

static Row
fetch_row(Tables *tables, TableKind kind, int64 id, bool delete)
{
    RowScan scan = scan_as_of(tables, tables->snapshot, kind, id, id);

    if (!next_tuple(&scan) && !delete &&may_need_later_rows())
    {
        row_scan_end(&scan);
        scan = scan_as_of(tables, &tables->any_writer, kind, id, id);
        (void) next_tuple(&scan);
    }
    if (scan.tuple == NULL)
        fail_damaged("row %lld of table \"%s\" is missing", (long long) id,
                     graph_table_names[kind]);

    Row row = row_read(&scan);

    if (delete)
        delete_row(tables, kind, scan.tuple);
    else
        row_places_note(RelationGetRelid(scan.heap), id, scan.tuple->t_self);
    row_scan_end(&scan);
    return row;
}

/* Vacuum cannot shorten a table while it is open, but may have done so since the row was there. */
static bool
read_at_known_place(Tables *tables, TableKind kind, int64 id, Row *row)
{
    HeapTupleData tuple;
    RowScan found = {.tuple = &tuple, .heap = tables->heap[kind]};
    Buffer buffer;

    CHECK_FOR_INTERRUPTS();
    if (!row_places_guess(RelationGetRelid(found.heap), id, &tuple.t_self))
        return false;
    if (tables->pages[kind] == 0)
        tables->pages[kind] = RelationGetNumberOfBlocks(found.heap);
    if (ItemPointerGetBlockNumber(&tuple.t_self) >= tables->pages[kind] ||
        !heap_fetch(found.heap, tables->snapshot, &tuple, &buffer, false))
        return false;

    bool is_there = DatumGetInt64(column_of(&found, 1)) == id;

    if (is_there)
        *row = row_read(&found);
    ReleaseBuffer(buffer);
    return is_there;
}

Row
tables_get(Tables *tables, TableKind kind, int64 id)
{
    Row row;

    return read_at_known_place(tables, kind, id, &row) ? row : fetch_row(tables, kind, id, false);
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

    while (next_tuple(&scan))
        delete_row(tables, kind, scan.tuple);
    row_scan_end(&scan);
}

void
row_begin(StringInfo row)
{
    initStringInfo(row);
    appendStringInfoSpaces(row, VARHDRSZ + CHECKSUM_SIZE);
}

char *
row_content(StringInfo row)
{
    return row->data + VARHDRSZ + CHECKSUM_SIZE;
}

void
tables_insert(Tables *tables, TableKind kind, int64 id, StringInfo row)
{
    int header = VARHDRSZ + CHECKSUM_SIZE;
    uint32 crc = pg_hton32(checksum(id, row->data + header, row->len - header));
    Relation heap = tables->heap[kind];

    SET_VARSIZE(row->data, row->len);
    memcpy(row->data + VARHDRSZ, &crc, CHECKSUM_SIZE);

    Datum values[2] = {Int64GetDatum(id), PointerGetDatum(row->data)};
    HeapTuple tuple = heap_form_tuple(RelationGetDescr(heap), values, (bool[2]){false, false});

    CatalogTupleInsert(heap, tuple);
    heap_freetuple(tuple);
    pfree(row->data);
}
