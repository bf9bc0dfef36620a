/*
 * holes.h: the ids of the table "recent" whose rows a cache has not applied.
 *
 * Writers take ids in turn but commit in any order, so below the last row that a snapshot sees
 * there may be others that it does not. Rows that affect each other do commit in the order of their
 * ids, so a late one can be applied whenever it shows.
 */
#ifndef STORE_HOLES_H
#define STORE_HOLES_H

#include "store/heap/tables.h"

typedef struct Hole
{
    int64 first;
    int64 last;
    TransactionId writer; /* of its rows; invalid if there were none, or that is not known */
    CommandId command;    /* of the first, if this transaction wrote them */
    int64 screened;       /* the last of its rows that the cache's screen has, or 0 */
} Hole;

/* Zeroed but for memory, it stands for all ids. */
typedef struct Holes
{
    MemoryContext memory;
    Hole *items; /* in order */
    int count;
    int capacity;
    int64 last_known; /* all ids above it count as one more hole */

    /*
     * No row will appear below this id. Where rows are written, an id without one is left by a
     * rollback. But a logical replica gets its rows as they commit, so it must wait to be told.
     */
    int64 settled;
} Holes;

/* Appends a hole. If they do not come in order, call holes_sort. */
extern void holes_add(Holes *holes, Hole hole);
extern void holes_sort(Holes *holes);

/* Notes that a row was appended here, so that there is none above it. */
extern void holes_fill_last(Holes *holes, int64 id);

/* Goes through the rows in the holes, whether or not the snapshot sees them, in order. */
typedef struct HoleScan
{
    Tables *tables;
    const Holes *holes;
    bool skips_screened;
    int next_hole;
    RowScan rows;
    bool is_open;
    bool is_at_row; /* which is origin, and has not been returned yet */
    RowOrigin origin;
} HoleScan;

static inline HoleScan
hole_scan_begin(Tables *tables, const Holes *holes, bool skips_screened)
{
    return (HoleScan){tables, holes, skips_screened};
}

/* Moves scan->rows and scan->origin to the next row. */
extern bool hole_scan_next(HoleScan *scan);
extern void hole_scan_end(HoleScan *scan);

/* Whether the row was added by a transaction or a command that the snapshot does not see. */
extern bool row_is_unseen(const RowOrigin *origin, Snapshot snapshot);

/* Given the scan, at a row that the snapshot sees. False stops the reading. */
typedef bool (*RowVisitor)(void *context, const HoleScan *scan);

/* Visits the rows that have come into view, and keeps holes for the rest. False if stopped. */
extern bool holes_read(Holes *holes, Tables *tables, RowVisitor visit, void *context);

#endif
