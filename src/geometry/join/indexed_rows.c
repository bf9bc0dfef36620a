/* indexed_rows.c: fetches the rows that a search of an index visits, and offers them. */
#include "graticule.h"

#include "access/genam.h"
#include "access/tableam.h"
#include "executor/executor.h"

#include "geometry/join/indexed_rows.h"

static void
visit_row(IndexSearch *search, ItemPointerData place)
{
    IndexedRows *rows = (IndexedRows *) search;
    PairTest *test = rows->nearest->test;
    PlanState *scan = &rows->scan->ss.ps;
    TupleTableSlot *slot = rows->scan->ss.ss_ScanTupleSlot;
    bool has_more = false;

    CHECK_FOR_INTERRUPTS();
    if (!table_index_fetch_tuple(rows->fetch, &place, search->snapshot, slot, &has_more, NULL))
        return;
    ResetExprContext(scan->ps_ExprContext);
    scan->ps_ExprContext->ecxt_scantuple = slot;
    if (!ExecQual(scan->qual, scan->ps_ExprContext))
        return;
    if (scan->ps_ProjInfo != NULL)
        slot = ExecProject(scan->ps_ProjInfo);

    Row *row = side_copy(&test->tree_side, slot, &test->batch);

    if (!box_is_empty(box_from_float(row->box)))
        nearest_rows_offer(rows->nearest, row);
    rows->is_full = test->batch.used > test->tree.arena.limit;
    if (rows->is_full)
        *search->reach = -1;
}

IndexedRows *
indexed_rows_open(Oid index, SeqScanState *scan, NearestRows *nearest)
{
    IndexedRows *rows = palloc(sizeof(IndexedRows));

    *rows = (IndexedRows){{index_open(index, AccessShareLock), scan->ss.ps.state->es_snapshot,
                           .reach = &nearest->search.reach, .visit = visit_row},
                          nearest,
                          scan,
                          table_index_fetch_begin(scan->ss.ss_currentRelation)};
    return rows;
}

bool
indexed_rows_search(IndexedRows *rows)
{
    rows->search.probe = box_from_float(rows->nearest->search.probe);
    rows->is_full = false;
    index_search_nearest(&rows->search);
    return !rows->is_full;
}

void
indexed_rows_close(IndexedRows *rows)
{
    table_index_fetch_end(rows->fetch);
    index_close(rows->search.index, NoLock);
}
