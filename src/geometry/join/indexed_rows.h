/* indexed_rows.h: finds the nearest rows in a table's own index, where no tree is at hand. */
#ifndef GEOMETRY_JOIN_INDEXED_ROWS_H
#define GEOMETRY_JOIN_INDEXED_ROWS_H

#include "geometry/index/nearest.h"
#include "geometry/join/nearest_rows.h"

typedef struct IndexedRows
{
    IndexSearch search;
    NearestRows *nearest;
    SeqScanState *scan;
    struct IndexFetchTableData *fetch;
    bool is_full;
} IndexedRows;

/*
 * Rows are fetched into the slot of the sequential scan that would fill the tree, and then pass
 * through its filter and its projection, so that row security holds for them too.
 */
extern IndexedRows *indexed_rows_open(Oid index, SeqScanState *scan, NearestRows *nearest);

/* Between nearest_rows_begin and nearest_rows_sort. False if the rows outgrew their memory. */
extern bool indexed_rows_search(IndexedRows *rows);

extern void indexed_rows_close(IndexedRows *rows);

#endif
