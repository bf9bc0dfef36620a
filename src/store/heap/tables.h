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
    Relation heap[TABLE_KINDS];
    Relation index[TABLE_KINDS]; /* opened on first use */
    LOCKMODE lock;
    Snapshot snapshot;
    Moment moment;
} Tables;

/* A copy of a row in the current memory context; pfree its memory when done. */
typedef struct Row
{
    int64 id;
    ByteReader bytes;
    void *memory;
} Row;

typedef struct RowScan
{
    SysScanDesc scan;
    Relation heap;
    ScanDirection direction;
} RowScan;

/* Whether the relation is made of the extension's row type, which is what marks a graph. */
extern bool is_graph_table(Oid relation);

/* Locks and checks the tables, takes the turn for GRAPH_WRITE, and then the snapshot. */
extern void tables_open(Tables *tables, const char *graph, GraphAccess access);
extern void tables_close(Tables *tables);

/* Makes the rows written so far visible, to this call and to later ones. */
extern void tables_advance(Tables *tables);

/* Whether a row from first on has been committed, even after the snapshot. */
extern bool tables_has_latest(Tables *tables, TableKind kind, int64 first);

/* XX001 if there is no such row. tables_take also deletes it. */
extern Row tables_get(Tables *tables, TableKind kind, int64 id);
extern Row tables_take(Tables *tables, TableKind kind, int64 id);

/* Starts the bytes of a row. Append to them, then hand them to tables_insert, which frees them. */
extern void row_begin(StringInfo row);
extern void tables_insert(Tables *tables, TableKind kind, int64 id, StringInfo row);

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

#endif
