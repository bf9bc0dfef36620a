/* join_scan.c: runs a Spatial Join. */
#include "graticule.h"

#include "executor/executor.h"
#include "optimizer/clauses.h"

#include EXPLAIN_FORMAT_HEADER
#ifdef EXPLAIN_STATE_HEADER
#include EXPLAIN_STATE_HEADER
#endif

#include "geometry/join/nodes.h"
#include "geometry/join/spill.h"

typedef enum Stage
{
    STAGE_START,
    STAGE_READ_BATCH,
    STAGE_PAIRS,
    STAGE_LONE_PROBES,
    STAGE_LONE_TREE_ROWS,
    STAGE_END
} Stage;

/* What the type of join asks of the rows of one side. */
typedef struct Rule
{
    bool gives_unmatched, matches_once;
} Rule;

typedef struct JoinScan
{
    CustomScanState node;
    PairTest test;
    Rule probe_rule, tree_rule;
    bool gives_pairs;
    Bitmapset *tree_parameters; /* that its key and distance read */

    Stage stage;
    bool has_tree;
    int32 srids;
    Spill *spill;      /* NULL if all the rows fit */
    bool reads_spill;  /* probes come from there, and no longer from the input */
    bool probes_ended; /* for the current tree */
    uint32 next_lone;

    int probe_count, batch_size;
    Row *probes[PROBE_BATCH];
    FloatBox boxes[PROBE_BATCH];
    BatchSearch search;

    int64 tree_rows; /* these two are for EXPLAIN */
    int chunk_count;
} JoinScan;

static int
plan_number(const JoinScan *scan, int item)
{
    return list_nth_int(((const CustomScan *) scan->node.ss.ps.plan)->custom_private, item);
}

static void
begin_join(CustomScanState *node, EState *estate, int flags)
{
    JoinScan *scan = (JoinScan *) node;
    const CustomScan *plan = (const CustomScan *) node->ss.ps.plan;
    const PairTest *test = &scan->test;
    JoinType type = plan_number(scan, JOIN_NUMBER_TYPE);
    Rule left = {type == JOIN_LEFT || type == JOIN_ANTI, type == JOIN_SEMI || type == JOIN_ANTI};
    PlanState *probes = ExecInitNode(linitial(plan->custom_plans), estate, flags);
    PlanState *rows = ExecInitNode(lsecond(plan->custom_plans), estate, flags & ~EXEC_FLAG_REWIND);

    node->custom_ps = list_make2(probes, rows);
    pair_test_init(&scan->test, node, probes, rows, NIL);
    *(plan_number(scan, JOIN_NUMBER_TREE_IS_LEFT) ? &scan->tree_rule : &scan->probe_rule) = left;
    scan->gives_pairs = type != JOIN_ANTI;
    scan->tree_parameters = pull_paramids(
        (Expr *) list_make2(test->condition.arguments[1 - test->probe_argument],
                            test->tree_gives_distance ? test->condition.distance : NULL));
}

static void
read_tree_side(JoinScan *scan)
{
    RowTree *tree = &scan->test.tree;
    Row *row;

    scan->srids = NO_SRID;
    scan->tree_rows = 0;
    while ((row = side_read(&scan->test.tree_side, &tree->arena)) != NULL)
    {
        scan->srids = srids_with(scan->srids, row);
        scan->tree_rows++;
        if (scan->spill != NULL)
        {
            spill_add(scan->spill, row);
            arena_reset(&tree->arena);
        }
        else if (!row_tree_add(tree, row))
            scan->spill = spill_begin(tree);
    }
    scan->chunk_count = scan->spill != NULL ? spill_cut(scan->spill) : 1;
    row_tree_build(tree);
    scan->has_tree = true;
}

/* Batches start small, so that a LIMIT or a cursor reads little more than it needs. */
static void
read_batch(JoinScan *scan)
{
    Arena *arena = &scan->test.batch;

    arena_reset(arena);
    scan->probe_count = 0;
    scan->batch_size = Min(2 * scan->batch_size + 1, PROBE_BATCH);
    while (scan->probe_count < scan->batch_size && arena->used < arena->limit / 2)
    {
        Row *probe = scan->reads_spill ? spill_next_probe(scan->spill, arena)
                                       : side_read(&scan->test.probe_side, arena);

        scan->probes_ended = probe == NULL;
        if (probe == NULL)
            break;
        scan->probes[scan->probe_count++] = probe;
    }
}

/* A probe of another SRID meets every row, for the function to refuse as it would in a loop. */
static void
begin_search(JoinScan *scan)
{
    for (int i = 0; i < scan->probe_count; i++)
    {
        if (unlikely(pair_test_srids_differ(&scan->test, scan->srids, scan->probes[i])))
            scan->probes[i]->box = box_to_float(WHOLE_PLANE);
        scan->boxes[i] = scan->probes[i]->box;
    }
    batch_search_begin(&scan->search, &scan->test.tree.tree, scan->boxes, scan->probe_count);
    scan->next_lone = 0;
}

/* Neither side is read to its end if the other turns out to have no rows that matter. */
static Stage
start(JoinScan *scan)
{
    scan->batch_size = 0;
    read_batch(scan);
    if (scan->probe_count == 0 && !scan->tree_rule.gives_unmatched)
        return STAGE_END;
    if (!scan->has_tree)
        read_tree_side(scan);
    if (scan->tree_rows == 0 && !scan->probe_rule.gives_unmatched)
        return STAGE_END;
    begin_search(scan);
    return STAGE_PAIRS;
}

/* This and the next two fill the scan slot, or return false once the stage is over. */
static inline bool
next_pair(JoinScan *scan)
{
    Pairs *pairs = &scan->search.found;

    for (;;)
    {
        while (pairs->next == pairs->count)
        {
            if (!batch_search_next(&scan->search))
                return false;
            pair_test_sift(&scan->test, scan->probes, pairs);
        }

        int number = pairs->probes[pairs->next];
        Row *probe = scan->probes[number];
        Row *row = scan->test.tree.rows[pairs->targets[pairs->next++]];

        CHECK_FOR_INTERRUPTS();
        if ((scan->probe_rule.matches_once && probe->is_matched) ||
            (scan->tree_rule.matches_once && row->is_matched) ||
            !pair_test_matches(&scan->test, probe, row))
            continue;
        probe->is_matched = row->is_matched = true;
        if (scan->probe_rule.matches_once)
            probe->box = scan->boxes[number] = NO_BOX;
        if (scan->gives_pairs)
            return true;
    }
}

static bool
next_lone_probe(JoinScan *scan)
{
    if (scan->spill == NULL && !scan->probe_rule.gives_unmatched)
        return false;
    while (scan->next_lone < (uint32) scan->probe_count)
    {
        const Row *probe = scan->probes[scan->next_lone++];

        if ((scan->spill != NULL && spill_pass_on(scan->spill, probe)) || probe->is_matched ||
            !scan->probe_rule.gives_unmatched)
            continue;
        pair_test_load(&scan->test, probe, NULL);
        return true;
    }
    return false;
}

static bool
next_lone_tree_row(JoinScan *scan)
{
    while (scan->tree_rule.gives_unmatched && scan->next_lone < scan->test.tree.count)
    {
        const Row *row = scan->test.tree.rows[scan->next_lone++];

        CHECK_FOR_INTERRUPTS();
        if (row->is_matched)
            continue;
        pair_test_load(&scan->test, NULL, row);
        return true;
    }
    return false;
}

static bool
next_row(JoinScan *scan)
{
    for (;;)
        switch (scan->stage)
        {
            case STAGE_START:
                scan->stage = start(scan);
                break;
            case STAGE_READ_BATCH:
                read_batch(scan);
                begin_search(scan);
                scan->stage = STAGE_PAIRS;
                break;
            case STAGE_PAIRS:
                if (next_pair(scan))
                    return true;
                scan->stage = STAGE_LONE_PROBES;
                break;
            case STAGE_LONE_PROBES:
                if (next_lone_probe(scan))
                    return true;
                scan->next_lone = 0;
                scan->stage = scan->probes_ended ? STAGE_LONE_TREE_ROWS : STAGE_READ_BATCH;
                break;
            case STAGE_LONE_TREE_ROWS:
                if (next_lone_tree_row(scan))
                    return true;
                scan->reads_spill =
                    scan->spill != NULL && spill_next_chunk(scan->spill, &scan->test.tree,
                                                            scan->tree_rule.gives_unmatched);
                scan->stage = scan->reads_spill ? STAGE_READ_BATCH : STAGE_END;
                break;
            case STAGE_END:
                return false;
        }
}

/* Not through ExecScan, since in a recheck of a locked row the inputs give the rows to test. */
static TupleTableSlot *
run_join(CustomScanState *node)
{
    PlanState *state = &node->ss.ps;

    while (next_row((JoinScan *) node))
    {
        side_forget(&((JoinScan *) node)->test.tree_side);
        if (ExecQual(state->qual, state->ps_ExprContext))
            return state->ps_ProjInfo ? ExecProject(state->ps_ProjInfo) : node->ss.ss_ScanTupleSlot;
        InstrCountFiltered1(state, 1);
    }
    return NULL;
}

static void
drop_tree(JoinScan *scan)
{
    if (scan->spill != NULL)
        spill_end(scan->spill);
    row_tree_clear(&scan->test.tree);
    scan->spill = NULL;
    scan->has_tree = scan->reads_spill = false;
}

/* An input whose parameters have changed rescans itself when it is next read. */
static void
rescan_join(CustomScanState *node)
{
    JoinScan *scan = (JoinScan *) node;
    PlanState *probes = linitial(node->custom_ps);
    PlanState *rows = lsecond(node->custom_ps);
    RowTree *tree = &scan->test.tree;

    if (node->ss.ps.chgParam != NULL)
    {
        UpdateChangedParamSet(probes, node->ss.ps.chgParam);
        UpdateChangedParamSet(rows, node->ss.ps.chgParam);
    }
    if (probes->chgParam == NULL)
        ExecReScan(probes);
    if (rows->chgParam != NULL || scan->spill != NULL ||
        bms_overlap(node->ss.ps.chgParam, scan->tree_parameters))
    {
        drop_tree(scan);
        if (rows->chgParam == NULL)
            ExecReScan(rows);
    }
    if (scan->tree_rule.gives_unmatched || scan->tree_rule.matches_once)
        for (uint32 i = 0; i < tree->count; i++)
            tree->rows[i]->is_matched = false;
    scan->stage = STAGE_START;
}

static void
end_join(CustomScanState *node)
{
    drop_tree((JoinScan *) node);
    ExecEndNode(linitial(node->custom_ps));
    ExecEndNode(lsecond(node->custom_ps));
}

static void
explain_join(CustomScanState *node, List *ancestors, ExplainState *explain)
{
    static const char *const names[][2] = {[JOIN_INNER] = {"Inner", "Inner"},
                                           [JOIN_LEFT] = {"Left", "Right"},
                                           [JOIN_SEMI] = {"Semi", "Right Semi"},
                                           [JOIN_ANTI] = {"Anti", "Right Anti"}};
    JoinScan *scan = (JoinScan *) node;

    ExplainPropertyText(
        "Join Type",
        names[plan_number(scan, JOIN_NUMBER_TYPE)][plan_number(scan, JOIN_NUMBER_TREE_IS_LEFT)],
        explain);
    pair_test_explain(node, "Spatial Cond", "Join Filter", ancestors, explain);
    if (!explain->analyze || scan->chunk_count == 0)
        return;
    ExplainPropertyInteger("Tree Rows", NULL, scan->tree_rows, explain);
    ExplainPropertyInteger("Tree Chunks", NULL, scan->chunk_count, explain);
    ExplainPropertyUInteger("Tree Memory", "kB", (row_tree_peak(&scan->test.tree) + 1023) / 1024,
                            explain);
}

static const CustomExecMethods exec_methods = {.CustomName = "Spatial Join",
                                               .BeginCustomScan = begin_join,
                                               .ExecCustomScan = run_join,
                                               .EndCustomScan = end_join,
                                               .ReScanCustomScan = rescan_join,
                                               .ExplainCustomScan = explain_join};

static Node *
create_join(CustomScan *plan)
{
    JoinScan *scan = (JoinScan *) newNode(sizeof(JoinScan), T_CustomScanState);

    scan->node.methods = &exec_methods;
    return (Node *) scan;
}

const CustomScanMethods spatial_join_methods = {"Spatial Join", create_join};
