/*
 * scan.c: runs the plan node. PostgreSQL's own function scan reads all of a function's rows before
 * it returns the first; in all else this one behaves the same.
 */
#include "graticule.h"

#include "access/htup_details.h"
#include "executor/executor.h"
#include "funcapi.h"
#include "optimizer/clauses.h"
#include "optimizer/tlist.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/ruleutils.h"

#include EXPLAIN_FORMAT_HEADER
#ifdef EXPLAIN_STATE_HEADER
#include EXPLAIN_STATE_HEADER
#endif

#include "engine/sql/scan.h"
#include "engine/sql/set_call.h"

typedef struct QueryScan
{
    CustomScanState node;
    SetCall *call;
    int width;     /* of its rows */
    TupleDesc row; /* with any ordinality */
    int64 count;   /* of rows that the call has given */
    bool finished;

    /* Those rows, if they may be read again. A call is never repeated with the same arguments. */
    Tuplestorestate *kept;
    TupleTableSlot *kept_slot;
    Bitmapset *parameters; /* that those read */
} QueryScan;

static void *
plan_item(const CustomScanState *node, QueryScanItem item)
{
    return list_nth(((const CustomScan *) node->ss.ps.plan)->custom_private, item);
}

static FuncExpr *
plan_call(const CustomScanState *node)
{
    return linitial(((const CustomScan *) node->ss.ps.plan)->custom_exprs);
}

/* The type of the first columns, under these names. */
static TupleDesc
describe_columns(const CustomScanState *node, List *names)
{
    List *columns = get_tlist_exprs(((CustomScan *) node->ss.ps.plan)->custom_scan_tlist, true);
    TupleDesc description = ExecTypeFromExprList(list_truncate(columns, list_length(names)));

    ExecTypeSetColNames(description, names);
    return description;
}

/* A node above that rescans with a new parameter does not announce that through the flags. */
static bool
may_read_again(const EState *estate, int flags)
{
    return (flags & (EXEC_FLAG_REWIND | EXEC_FLAG_BACKWARD)) != 0 ||
           estate->es_plannedstmt->paramExecTypes != NIL;
}

static void
scan_begin(CustomScanState *node, EState *estate, int flags)
{
    QueryScan *scan = (QueryScan *) node;
    List *names = plan_item(node, QUERY_SCAN_NAMES);
    List *declared = plan_item(node, QUERY_SCAN_DECLARED);
    TupleDesc columns = scan->row = node->ss.ss_ScanTupleSlot->tts_tupleDescriptor;

    scan->width = Max(list_length(declared), 1);
    if (columns->natts > scan->width)
        columns = describe_columns(node, declared != NIL ? declared : list_make1(linitial(names)));
    scan->call = set_call_create(plan_call(node), columns, &node->ss.ps);
    if (scan->row->natts > list_length(names))
        scan->row = BlessTupleDesc(describe_columns(node, names));
    if (may_read_again(estate, flags))
    {
        scan->parameters = pull_paramids((Expr *) plan_call(node));
        scan->kept = tuplestore_begin_heap((flags & EXEC_FLAG_BACKWARD) != 0, false, work_mem);
        scan->kept_slot = ExecInitExtraTupleSlot(estate, scan->row, &TTSOpsMinimalTuple);
    }
}

static bool
read_new_row(QueryScan *scan, TupleTableSlot *slot)
{
    int width = scan->width;

    if (scan->finished)
        return false;

    MemoryContext outer =
        MemoryContextSwitchTo(scan->node.ss.ps.ps_ExprContext->ecxt_per_tuple_memory);

    scan->finished = !set_call_next(scan->call, slot->tts_values, slot->tts_isnull);
    MemoryContextSwitchTo(outer);
    if (scan->finished)
        return false;
    if (scan->row->natts > width)
    {
        slot->tts_values[width] = Int64GetDatumFast(++scan->count);
        slot->tts_isnull[width] = false;
    }
    if (scan->kept != NULL)
        tuplestore_putvalues(scan->kept, scan->row, slot->tts_values, slot->tts_isnull);
    return true;
}

static bool
read_kept_row(QueryScan *scan, bool forward, TupleTableSlot *slot)
{
    /* After a new row the store is past its end, and the first step back comes to that same row. */
    if (!forward && !scan->finished && tuplestore_ateof(scan->kept))
        (void) tuplestore_advance(scan->kept, false);
    if (!tuplestore_gettupleslot(scan->kept, forward, false, scan->kept_slot))
        return false;
    slot_getallattrs(scan->kept_slot);
    memcpy(slot->tts_values, scan->kept_slot->tts_values, scan->row->natts * sizeof(Datum));
    memcpy(slot->tts_isnull, scan->kept_slot->tts_isnull, scan->row->natts * sizeof(bool));
    return true;
}

static void
add_whole_row(const QueryScan *scan, TupleTableSlot *slot)
{
    MemoryContext outer =
        MemoryContextSwitchTo(scan->node.ss.ps.ps_ExprContext->ecxt_per_tuple_memory);

    slot->tts_values[scan->row->natts] =
        HeapTupleGetDatum(heap_form_tuple(scan->row, slot->tts_values, slot->tts_isnull));
    slot->tts_isnull[scan->row->natts] = false;
    MemoryContextSwitchTo(outer);
}

static bool
read_row(QueryScan *scan, TupleTableSlot *slot)
{
    bool forward = !ScanDirectionIsBackward(scan->node.ss.ps.state->es_direction);

    ExecClearTuple(slot);
    if (!(scan->kept != NULL && read_kept_row(scan, forward, slot)) &&
        !(forward && read_new_row(scan, slot)))
        return false;
    if (slot->tts_tupleDescriptor->natts > scan->row->natts)
        add_whole_row(scan, slot);
    ExecStoreVirtualTuple(slot);
    return true;
}

/* ExecScan would take a node without a relation for a join, and skip it when a row is rechecked. */
static TupleTableSlot *
scan_next(CustomScanState *node)
{
    PlanState *state = &node->ss.ps;
    ExprContext *context = state->ps_ExprContext;
    TupleTableSlot *slot = node->ss.ss_ScanTupleSlot;

    for (;;)
    {
        CHECK_FOR_INTERRUPTS();
        ResetExprContext(context);
        if (!read_row((QueryScan *) node, slot))
            return NULL;
        context->ecxt_scantuple = slot;
        if (ExecQual(state->qual, context))
            return state->ps_ProjInfo != NULL ? ExecProject(state->ps_ProjInfo) : slot;
        InstrCountFiltered1(node, 1);
    }
}

static void
scan_again(CustomScanState *node)
{
    QueryScan *scan = (QueryScan *) node;

    ExecClearTuple(node->ss.ss_ScanTupleSlot);
    if (scan->kept != NULL && !bms_overlap(node->ss.ps.chgParam, scan->parameters))
    {
        tuplestore_rescan(scan->kept);
        return;
    }
    set_call_stop(scan->call);
    if (scan->kept != NULL)
        tuplestore_clear(scan->kept);
    scan->count = 0;
    scan->finished = false;
}

static void
scan_end(CustomScanState *node)
{
    QueryScan *scan = (QueryScan *) node;

    set_call_stop(scan->call);
    if (scan->kept != NULL)
        tuplestore_end(scan->kept);
}

static void
scan_explain(CustomScanState *node, List *ancestors, ExplainState *explain)
{
    ExplainPropertyText("Function Name", get_func_name(plan_call(node)->funcid), explain);
    ExplainPropertyText("Alias", strVal(plan_item(node, QUERY_SCAN_ALIAS)), explain);
    if (explain->verbose)
    {
        List *context = set_deparse_context_plan(explain->deparse_cxt, node->ss.ps.plan, ancestors);

        ExplainPropertyText("Function Call",
                            deparse_expression((Node *) plan_call(node), context, true, false),
                            explain);
    }
}

static const CustomExecMethods exec_methods = {
    .CustomName = "Graph Query",
    .BeginCustomScan = scan_begin,
    .ExecCustomScan = scan_next,
    .ReScanCustomScan = scan_again,
    .EndCustomScan = scan_end,
    .ExplainCustomScan = scan_explain,
};

static Node *
scan_create(CustomScan *plan)
{
    QueryScan *scan = (QueryScan *) newNode(sizeof(QueryScan), T_CustomScanState);

    scan->node.methods = &exec_methods;
    return (Node *) scan;
}

const CustomScanMethods query_scan_methods = {"Graph Query", scan_create};
