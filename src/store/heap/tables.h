/*
 * tables.h: the three tables of a graph, each a map from a number to checksummed bytes.
 *
 * They are read and written below the executor, so the checks that it would make are made here.
 */
#ifndef STORE_TABLES_H
#define STORE_TABLES_H

#include "access/genam.h"
#include "lib/stringinfo.h"

#include "store/graph_types.h"
#include "store/heap/bytes.h"
#include "store/heap/locks.h"
#include "store/heap/snapshot.h"

/* In the order they are locked. DROP SCHEMA locks the newest first, so create them in reverse. */
typedef enum TableKind
{
    TABLE_RECENT,
    TABLE_DICTIONARY,
    TABLE_BLOCKS
} TableKind;

#define TABLE_KINDS 3

extern const char *const graph_table_names[TABLE_KINDS];

/* Where a snapshot stands, when the transaction may have written since its statement began. */
typedef enum Moment
{
    MOMENT_UNIQUE, /* it has not */
    MOMENT_OF_STATEMENT,
    MOMENT_AFTER_STATEMENT
} Moment;

typedef struct Tables
{
    Oid id; /* of the table "recent" */
    GraphLocks locks;
    bool joined_writers; /* by this opening: the transaction had not written to the graph */
    Relation heap[TABLE_KINDS];
    Relation index[TABLE_KINDS]; /* opened on first use */
    LOCKMODE lock;
    Snapshot snapshot;
    SnapshotAge age;
    Moment moment;
    SnapshotData any_writer; /* sees each row that may yet matter to someone, committed or not */
    BlockNumber pages[TABLE_KINDS]; /* that each has at least */
    uint64 deleted_bytes[TABLE_KINDS];
} Tables;

/* A copy of a row in the current memory context; pfree its memory when done. */
typedef struct Row
{
    int64 id;
    ByteReader bytes;
    void *memory;
} Row;

typedef struct RowOrigin
{
    int64 id;
    TransactionId writer;
    bool is_frozen;    /* so writer may be too old to compare with other transactions */
    CommandId command; /* if the writer is this transaction */
} RowOrigin;

typedef struct RowScan
{
    SysScanDesc scan;
    HeapTuple tuple;
    Relation heap;
    ScanDirection direction;
} RowScan;

/* Invalid in a database without the extension. */
extern Oid graph_row_type(void);

/* Whether the relation is made of the extension's row type, which is what marks a graph. */
extern bool is_graph_table(Oid relation);

/*
 * Locks and checks the tables, and takes the snapshot. Before that, GRAPH_WRITE takes LOCK_WRITERS
 * in the mode given.
 */
extern void tables_open(Tables *tables, const char *graph, GraphAccess access, LOCKMODE writers);
extern void tables_close(Tables *tables);

/* Closes them and gives up the locks of this opening, which must have written nothing. */
extern void tables_withdraw(Tables *tables);

static inline bool
tables_are_open(const Tables *tables)
{
    return tables->snapshot != NULL;
}

/* Takes the snapshot anew, after a wait for a lock. */
extern void tables_refresh(Tables *tables);

/* Makes the rows written so far visible, to this call and to later ones. */
extern void tables_advance(Tables *tables);

/* Whether they were made after the snapshot was taken. */
extern bool tables_are_too_new(const Tables *tables);

extern ViewStamp tables_view_stamp(const Tables *tables);

/* The primary key of a table. */
extern Relation tables_index(Tables *tables, TableKind kind);

/* XX001 if there is no such row. tables_take also deletes it. */
extern Row tables_get(Tables *tables, TableKind kind, int64 id);
extern Row tables_take(Tables *tables, TableKind kind, int64 id);

/* Starts the bytes of a row. Append to them, then hand them to tables_insert, which frees them. */
extern void row_begin(StringInfo row);
extern void tables_insert(Tables *tables, TableKind kind, int64 id, StringInfo row);

/* Where the bytes that were appended to a row begin. */
extern char *row_content(StringInfo row);

extern void tables_delete_range(Tables *tables, TableKind kind, int64 first, int64 last);

static inline void
tables_delete(Tables *tables, TableKind kind, int64 id)
{
    tables_delete_range(tables, kind, id, id);
}

extern RowScan row_scan_begin(Tables *tables, TableKind kind, int64 first, int64 last,
                              ScanDirection direction);
extern bool row_scan_next(RowScan *scan, Row *row);
extern void row_scan_end(RowScan *scan);

/* The same over the rows of tables->any_writer. */
extern RowScan row_scan_all(Tables *tables, int64 first, ScanDirection direction);

/* Moves to the next row without reading its bytes. */
extern bool row_scan_step(RowScan *scan, RowOrigin *origin);

/* These are about the row that the scan is at. A start is not checked against its checksum. */
extern bool row_is_visible(const RowScan *scan, Snapshot snapshot);
extern Row row_read(const RowScan *scan);
extern Row row_read_start(const RowScan *scan, int length);

#endif
