/*
 * lookup_scan.c: runs a Spatial Lookup.
 *
 * The planner cannot know how often a subquery will run. So the usual plan answers until it has
 * cost as much as a tree would, and only then is the tree built. The usual plan also answers if the
 * rows do not fit in work_mem, and for any search that would give nulls or an error. Where the
 * table has an index, a direct search of that stands in for the usual plan in finding the nearest
 * rows.
 */
#include "graticule.h"

#include "executor/executor.h"
#include "utils/rel.h"

#include EXPLAIN_FORMAT_HEADER
#ifdef EXPLAIN_STATE_HEADER
#include EXPLAIN_STATE_HEADER
#endif

#include "geometry/join/indexed_rows.h"
#include "geometry/join/nodes.h"

/* For more rows than this, the usual scan of an index is as quick. */
#define MOST_INDEXED_ROWS 1000

typedef enum Source
{
    SOURCE_UNDECIDED,
    SOURCE_USUAL_PLAN,
    SOURCE_NEAREST_ROWS,
    SOURCE_MEETING_ROWS
} Source;

typedef enum TreeState
{
    TREE_NOT_YET,
    TREE_BUILT,
    TREE_TOO_LARGE
} TreeState;

typedef struct LookupScan
{
    CustomScanState node;
    PairTest test;
    PlanState *usual, *all_rows;
    int shared_columns, searches_before_tree;
    ExprState *limit, *offset, *radius;

    Bitmapset *changed; /* the parameters, since the usual plan last ran */
    int searches_left;  /* before the tree is due; -1 if it never is */
    TreeState tree_state;
    int32 srids;
    bool has_unplaced_rows; /* whose distance is null, and which the tree leaves out */

    Source source;
    Row *probe;
    NearestRows nearest;
    IndexedRows *indexed; /* may be NULL */
    BatchSearch search;

    int64 tree_searches, index_searches; /* for EXPLAIN */
} LookupScan;

static void
begin_lookup(CustomScanState *node, EState *estate, int flags)
{
    LookupScan *scan = (LookupScan *) node;
    const CustomScan *plan = (const CustomScan *) node->ss.ps.plan;
    List *tie_keys = list_nth(plan->custom_exprs, LOOKUP_TIE_KEYS);
    Oid index = (Oid) list_nth_int(plan->custom_private, LOOKUP_INDEX);

    flags &= ~EXEC_FLAG_REWIND;
    scan->usual = ExecInitNode(linitial(plan->custom_plans), estate, flags);
    scan->all_rows = ExecInitNode(lsecond(plan->custom_plans), estate, flags);
    node->custom_ps = list_make2(scan->usual, scan->all_rows);
    pair_test_init(&scan->test, node, NULL, scan->all_rows, tie_keys);
    nearest_rows_init(&scan->nearest, &scan->test, &node->ss.ps, tie_keys,
                      list_copy_tail(plan->custom_private, LOOKUP_TIE_ORDERS));
    scan->limit = ExecInitExpr(list_nth(plan->custom_exprs, LOOKUP_LIMIT), &node->ss.ps);
    scan->offset = ExecInitExpr(list_nth(plan->custom_exprs, LOOKUP_OFFSET), &node->ss.ps);
    scan->radius = ExecInitExpr(list_nth(plan->custom_exprs, LOOKUP_RADIUS), &node->ss.ps);
    scan->shared_columns = list_nth_int(plan->custom_private, LOOKUP_SHARED_COLUMNS);
    scan->searches_before_tree = list_nth_int(plan->custom_private, LOOKUP_SEARCHES_BEFORE_TREE);
    scan->searches_left = scan->searches_before_tree;
    if (OidIsValid(index))
        scan->indexed =
            indexed_rows_open(index, castNode(SeqScanState, scan->all_rows), &scan->nearest);
}

static bool
orders_by_distance(const LookupScan *scan)
{
    return scan->test.condition.kind == CONDITION_DISTANCE;
}

static TreeState
build_tree(LookupScan *scan)
{
    RowTree *tree = &scan->test.tree;
    Row *row;

    scan->srids = NO_SRID;
    scan->has_unplaced_rows = false;
    arena_reset(&scan->test.batch);
    while ((row = side_read(&scan->test.tree_side, &tree->arena)) != NULL)
    {
        scan->srids = srids_with(scan->srids, row);
        if (orders_by_distance(scan) && box_is_empty(box_from_float(row->box)))
            scan->has_unplaced_rows = true;
        else
            row_tree_add(tree, row);
        if (!arena_has_room(&tree->arena, 0))
        {
            row_tree_clear(tree);
            return TREE_TOO_LARGE;
        }
    }
    row_tree_build(tree);
    return TREE_BUILT;
}

/* How many rows the Limit above will take; -1 for all. It has refused negative numbers already. */
static int64
rows_wanted(const LookupScan *scan)
{
    ExprContext *context = scan->node.ss.ps.ps_ExprContext;
    bool no_limit = true, no_offset = true;
    Datum limit = scan->limit ? ExecEvalExprSwitchContext(scan->limit, context, &no_limit) : 0;
    Datum offset = scan->offset ? ExecEvalExprSwitchContext(scan->offset, context, &no_offset) : 0;
    int64 skipped = no_offset ? 0 : DatumGetInt64(offset);

    if (no_limit || DatumGetInt64(limit) > PG_INT64_MAX - skipped)
        return -1;
    return DatumGetInt64(limit) + skipped;
}

/* False if the usual plan must answer. */
static bool
search_nearest(LookupScan *scan)
{
    FloatBox box = scan->probe->box;
    int64 wanted = rows_wanted(scan);
    double radius = INFINITY;
    bool is_null = false;

    if (scan->radius != NULL)
    {
        Datum value =
            ExecEvalExprSwitchContext(scan->radius, scan->node.ss.ps.ps_ExprContext, &is_null);

        radius = is_null ? NAN : DatumGetFloat8(value);
    }
    if (wanted <= 0 || !(radius >= 0) ||
        !isfinite((double) box.xmin + box.ymin + box.xmax + box.ymax))
        return false;
    if (scan->tree_state == TREE_BUILT)
    {
        /* The heap is no larger than the memory that sorting the tree has given back. */
        nearest_rows_begin(&scan->nearest, scan->probe, Min(wanted, scan->test.tree.count), radius);
        nearest_rows_search_tree(&scan->nearest);
    }
    else if (wanted > MOST_INDEXED_ROWS)
        return false;
    else
    {
        nearest_rows_begin(&scan->nearest, scan->probe, wanted, radius);
        if (!indexed_rows_search(scan->indexed))
            return false;
    }
    nearest_rows_sort(&scan->nearest);
    return scan->nearest.count == wanted || scan->radius != NULL ||
           (scan->tree_state == TREE_BUILT && !scan->has_unplaced_rows);
}

static Source
begin_search(LookupScan *scan)
{
    PairTest *test = &scan->test;

    if (scan->tree_state == TREE_NOT_YET && scan->searches_left >= 0 && scan->searches_left-- == 0)
        scan->tree_state = build_tree(scan);
    if (scan->tree_state == TREE_BUILT ? test->tree.count == 0 : scan->indexed == NULL)
        return SOURCE_USUAL_PLAN;
    arena_reset(&test->batch);
    scan->probe = side_read(&test->probe_side, &test->batch);
    if (scan->tree_state == TREE_BUILT && pair_test_srids_differ(test, scan->srids, scan->probe))
        return SOURCE_USUAL_PLAN;
    if (orders_by_distance(scan))
        return search_nearest(scan) ? SOURCE_NEAREST_ROWS : SOURCE_USUAL_PLAN;
    batch_search_begin(&scan->search, &test->tree.tree, &scan->probe->box, 1);
    return SOURCE_MEETING_ROWS;
}

/* The bound lets a Sort keep only its first rows, as it would just below the Limit. */
static void
restart_usual_plan(LookupScan *scan)
{
    ExecSetTupleBound(rows_wanted(scan), scan->usual);
    if (scan->changed != NULL)
        UpdateChangedParamSet(scan->usual, scan->changed);
    bms_free(scan->changed);
    scan->changed = NULL;
    ExecReScan(scan->usual);
}

static bool
next_usual_row(LookupScan *scan)
{
    TupleTableSlot *row = ExecProcNode(scan->usual);
    TupleTableSlot *slot = scan->node.ss.ss_ScanTupleSlot;

    if (TupIsNull(row))
        return false;
    slot_getsomeattrs(row, scan->shared_columns);
    ExecClearTuple(slot);
    memcpy(slot->tts_values, row->tts_values, scan->shared_columns * sizeof(Datum));
    memcpy(slot->tts_isnull, row->tts_isnull, scan->shared_columns * sizeof(bool));
    ExecStoreVirtualTuple(slot);
    return true;
}

static bool
next_meeting_row(LookupScan *scan)
{
    Pairs *pairs = &scan->search.found;

    while (pairs->next < pairs->count || batch_search_next(&scan->search))
    {
        CHECK_FOR_INTERRUPTS();
        if (pair_test_matches(&scan->test, scan->probe,
                              scan->test.tree.rows[pairs->targets[pairs->next++]]))
            return true;
    }
    return false;
}

static TupleTableSlot *
run_lookup(CustomScanState *node)
{
    LookupScan *scan = (LookupScan *) node;
    PlanState *state = &node->ss.ps;

    ResetExprContext(state->ps_ExprContext);
    if (scan->source == SOURCE_UNDECIDED)
    {
        scan->source = begin_search(scan);
        if (scan->source == SOURCE_USUAL_PLAN)
            restart_usual_plan(scan);
        else if (scan->tree_state == TREE_BUILT)
            scan->tree_searches++;
        else
            scan->index_searches++;
    }
    if (!(scan->source == SOURCE_USUAL_PLAN     ? next_usual_row(scan)
          : scan->source == SOURCE_MEETING_ROWS ? next_meeting_row(scan)
                                                : nearest_rows_next(&scan->nearest)))
        return NULL;
    return state->ps_ProjInfo ? ExecProject(state->ps_ProjInfo) : node->ss.ss_ScanTupleSlot;
}

static void
rescan_lookup(CustomScanState *node)
{
    LookupScan *scan = (LookupScan *) node;
    Bitmapset *changed = node->ss.ps.chgParam;

    scan->source = SOURCE_UNDECIDED;
    scan->changed = bms_add_members(scan->changed, changed);
    if (!bms_overlap(changed, scan->all_rows->plan->allParam))
        return;
    UpdateChangedParamSet(scan->all_rows, changed);
    ExecReScan(scan->all_rows);
    row_tree_clear(&scan->test.tree);
    scan->tree_state = TREE_NOT_YET;
    scan->searches_left = scan->searches_before_tree;
}

static void
end_lookup(CustomScanState *node)
{
    LookupScan *scan = (LookupScan *) node;

    if (scan->indexed != NULL)
        indexed_rows_close(scan->indexed);
    ExecEndNode(scan->usual);
    ExecEndNode(scan->all_rows);
}

static void
explain_lookup(CustomScanState *node, List *ancestors, ExplainState *explain)
{
    LookupScan *scan = (LookupScan *) node;

    pair_test_explain(node, orders_by_distance(scan) ? "Tree Order" : "Tree Cond", "Tree Filter",
                      ancestors, explain);
    if (scan->indexed != NULL)
        ExplainPropertyText("Direct Index", RelationGetRelationName(scan->indexed->search.index),
                            explain);
    if (!explain->analyze)
        return;
    if (scan->indexed != NULL)
        ExplainPropertyInteger("Direct Searches", NULL, scan->index_searches, explain);
    ExplainPropertyInteger("Tree Searches", NULL, scan->tree_searches, explain);
    if (scan->tree_state == TREE_TOO_LARGE)
        ExplainPropertyBool("Tree Exceeds work_mem", true, explain);
    else
        ExplainPropertyUInteger("Tree Memory", "kB",
                                (row_tree_peak(&scan->test.tree) + 1023) / 1024, explain);
}

static const CustomExecMethods exec_methods = {.CustomName = "Spatial Lookup",
                                               .BeginCustomScan = begin_lookup,
                                               .ExecCustomScan = run_lookup,
                                               .EndCustomScan = end_lookup,
                                               .ReScanCustomScan = rescan_lookup,
                                               .ExplainCustomScan = explain_lookup};

static Node *
create_lookup(CustomScan *plan)
{
    LookupScan *scan = (LookupScan *) newNode(sizeof(LookupScan), T_CustomScanState);

    scan->node.methods = &exec_methods;
    return (Node *) scan;
}

const CustomScanMethods spatial_lookup_methods = {"Spatial Lookup", create_lookup};
