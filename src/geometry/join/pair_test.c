/* pair_test.c: tests pairs of rows, without calling the condition's function where it can. */
#include "graticule.h"

#include "catalog/objectaccess.h"
#include "catalog/pg_proc.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"

#include EXPLAIN_FORMAT_HEADER
#ifdef EXPLAIN_STATE_HEADER
#include EXPLAIN_STATE_HEADER
#endif

#include "geometry/join/pair_test.h"
#include "geometry/operand.h"
#include "geometry/operations.h"

#define LOCATIONS_PER_LOOK 16

typedef enum Verdict
{
    VERDICT_NO,
    VERDICT_YES,
    VERDICT_OPEN
} Verdict;

/* With the checks that the executor makes for a call in an expression. */
static FunctionCallInfo
prepare_call(const Condition *condition)
{
    FunctionCallInfo call = palloc0(SizeForFunctionCallInfo(4));
    FmgrInfo *function = palloc(sizeof(FmgrInfo));
    AclResult permission = function_permission(condition->function);

    if (permission != ACLCHECK_OK)
        aclcheck_error(permission, OBJECT_FUNCTION, get_func_name(condition->function));
    InvokeFunctionExecuteHook(condition->function);
    fmgr_info(condition->function, function);
    InitFunctionCallInfoData(*call, function, condition->argument_count, InvalidOid, NULL, NULL);
    call->args[3].value = condition->option;
    return call;
}

void
pair_test_init(PairTest *test, CustomScanState *node, PlanState *probe_input, PlanState *tree_input,
               List *readers)
{
    const CustomScan *plan = (const CustomScan *) node->ss.ps.plan;
    List *before = list_nth(plan->custom_exprs, TEST_FILTERS_BEFORE);
    List *after = list_nth(plan->custom_exprs, TEST_FILTERS_AFTER);

    if (!condition_read(&test->condition, list_nth(plan->custom_exprs, TEST_CONDITION)))
        elog(ERROR, "a spatial plan has lost its condition");
    test->probe_argument = list_nth_int(plan->custom_private, TEST_PROBE_ARGUMENT);
    test->tree_gives_distance = list_nth_int(plan->custom_private, TEST_TREE_GIVES_DISTANCE);
    test->before = ExecInitQual(before, &node->ss.ps);
    test->after = ExecInitQual(after, &node->ss.ps);
    test->call = prepare_call(&test->condition);
    readers = list_make5(readers, before, after, plan->scan.plan.targetlist, plan->scan.plan.qual);
    side_init(&test->probe_side, node, probe_input, 0, readers);
    side_init(&test->tree_side, node, tree_input, test->probe_side.column_count, readers);
    side_set_key(&test->probe_side, node, &test->condition, test->probe_argument,
                 !test->tree_gives_distance);
    side_set_key(&test->tree_side, node, &test->condition, 1 - test->probe_argument,
                 test->tree_gives_distance);
    arena_init(&test->batch, probe_batch_limit());
    row_tree_init(&test->tree);
}

void
pair_test_load(PairTest *test, const Row *probe, const Row *row)
{
    ExecClearTuple(test->tree_side.scan_slot);
    side_load(&test->probe_side, probe);
    side_load(&test->tree_side, row);
    ExecStoreVirtualTuple(test->tree_side.scan_slot);
}

/* An area that is asked often enough gets a grid, and later a finer one, if its arena has room. */
static void
count_location(Row *area, const Geometry *geometry, Arena *arena)
{
    if (++area->points_located % LOCATIONS_PER_LOOK != 0 ||
        area->points_located < area_grid_due(area->grid, geometry))
        return;

    Size size = area_grid_next_size(area->grid, geometry);

    area->points_located = 1;
    if (size == 0 || !arena_has_room(arena, area->grid != NULL ? size + arena->limit / 4 : size))
        return;
    area->grid = arena_alloc(arena, size);
    area_grid_build(area->grid, size, geometry);
}

/* The first use of a value checks it for damage. */
static pg_noinline Location
locate_in_geometry(PairTest *test, Row *area, Arena *arena, const double *point)
{
    const Geometry *geometry = (const Geometry *) (area + 1);
    Operand operand;

    if (VARATT_IS_EXTERNAL(geometry) || area->points_located == 0)
    {
        side_forget(&test->tree_side);

        MemoryContext outer = MemoryContextSwitchTo(test->tree_side.context->ecxt_per_tuple_memory);

        operand_open(&operand, row_key(area));
        geometry = operand_geometry(&operand);
        MemoryContextSwitchTo(outer);
    }
    count_location(area, geometry, arena);
    return area->grid != NULL ? area_grid_locate(area->grid, geometry, point)
                              : locate_point(geometry_shape(geometry), point);
}

static inline Verdict
judge_point(PairTest *test, int argument, Row *area, Arena *arena, const Row *point)
{
    int wanted = test->condition.holds_at[argument];

    if (wanted == 0)
        return VERDICT_OPEN;

    int location = area->grid ? *area_grid_cell(area->grid, row_point(point)) : CELL_UNVISITED;

    if ((location & (LOCATION_INTERIOR | LOCATION_EXTERIOR)) == 0)
        location = locate_in_geometry(test, area, arena, row_point(point));
    return (location & wanted) != 0;
}

static inline double
distance_of_points(const Row *a, const Row *b)
{
    return sqrt(box_distance_squared(box_of_point(row_point(a)), box_of_point(row_point(b))));
}

static inline double
distance_argument(const PairTest *test, const Row *probe, const Row *row)
{
    return (test->tree_gives_distance ? row : probe)->distance;
}

/* Decides only pairs for which the function could raise no error, and so may precede any filter. */
static inline Verdict
judge_quickly(PairTest *test, Row *probe, Row *row)
{
    if (test->condition.kind == CONDITION_BOXES_MEET)
        return VERDICT_YES;
    if (probe->srid != row->srid)
        return VERDICT_OPEN;
    if (probe->kind == KEY_POINT && row->kind == KEY_AREA)
        return judge_point(test, 1 - test->probe_argument, row, &test->tree.arena, probe);
    if (probe->kind == KEY_AREA && row->kind == KEY_POINT)
        return judge_point(test, test->probe_argument, probe, &test->batch, row);
    if (probe->kind == KEY_POINT && row->kind == KEY_POINT &&
        test->condition.kind == CONDITION_WITHIN_DISTANCE &&
        distance_argument(test, probe, row) >= 0)
        return distance_of_points(probe, row) <= distance_argument(test, probe, row);
    return VERDICT_OPEN;
}

static Datum
call_function(PairTest *test, const Row *probe, const Row *row)
{
    MemoryContext outer = MemoryContextSwitchTo(test->tree_side.context->ecxt_per_tuple_memory);
    FunctionCallInfo call = test->call;

    call->args[test->probe_argument].value = row_key(probe);
    call->args[1 - test->probe_argument].value = row_key(row);
    if (test->condition.distance != NULL)
        call->args[2].value = Float8GetDatum(distance_argument(test, probe, row));
    call->isnull = false;

    Datum result = FunctionCallInvoke(call);

    MemoryContextSwitchTo(outer);
    return result;
}

/* The cell of a grid for a pair of a point and an area in the tree, if it may settle the pair. */
static inline const uint8 *
find_cell(const Row *probe, const Row *row)
{
    static const uint8 no_cell = CELL_UNVISITED;

    if (probe->kind != KEY_POINT || row->kind != KEY_AREA || row->grid == NULL ||
        probe->srid != row->srid)
        return &no_cell;
    return area_grid_cell(row->grid, row_point(probe));
}

/* Each loop asks for the memory that the next reads, so that the waits overlap. */
void
pair_test_sift(const PairTest *test, Row *const *probes, Pairs *pairs)
{
    Row *const *rows = test->tree.rows;
    const uint8 *cells[lengthof(pairs->targets)];
    int count = pairs->count, kept = 0;

    for (int i = 0; i < count; i++)
    {
        __builtin_prefetch(rows[pairs->targets[i]]);
        __builtin_prefetch(row_point(rows[pairs->targets[i]]) + 1);
    }
    if (test->condition.holds_at[1 - test->probe_argument] == 0)
        return;
    for (int i = 0; i < count; i++)
        __builtin_prefetch(rows[pairs->targets[i]]->grid);
    for (int i = 0; i < count; i++)
    {
        cells[i] = find_cell(probes[pairs->probes[i]], rows[pairs->targets[i]]);
        __builtin_prefetch(cells[i]);
    }
    for (int i = 0; i < count; i++)
    {
        pairs->probes[kept] = pairs->probes[i];
        pairs->targets[kept] = pairs->targets[i];
        kept += *cells[i] != LOCATION_EXTERIOR;
    }
    pairs->count = kept;
}

bool
pair_test_matches(PairTest *test, Row *probe, Row *row)
{
    ExprContext *context = test->tree_side.context;
    Verdict verdict = judge_quickly(test, probe, row);

    if (verdict == VERDICT_NO)
        return false;
    side_forget(&test->tree_side);
    pair_test_load(test, probe, row);
    return ExecQual(test->before, context) &&
           (verdict == VERDICT_YES || DatumGetBool(call_function(test, probe, row))) &&
           ExecQual(test->after, context);
}

bool
pair_test_measure(PairTest *test, const Row *probe, const Row *row, double limit, double *distance)
{
    ExprContext *context = test->tree_side.context;

    side_forget(&test->tree_side);
    if (test->before != NULL)
    {
        pair_test_load(test, probe, row);
        if (!ExecQual(test->before, context))
            return false;
    }

    MemoryContext outer = MemoryContextSwitchTo(context->ecxt_per_tuple_memory);
    const Row *first = test->probe_argument == 0 ? probe : row;

    *distance = probe->kind == KEY_POINT && row->kind == KEY_POINT && probe->srid == row->srid
                    ? distance_of_points(probe, row)
                    : distance_up_to(row_key(first), row_key(first == row ? probe : row), limit);
    MemoryContextSwitchTo(outer);
    return true;
}

void
pair_test_explain(CustomScanState *node, const char *label, const char *filter_label,
                  List *ancestors, ExplainState *explain)
{
    CustomScan *plan = (CustomScan *) node->ss.ps.plan;
    List *names = set_deparse_context_plan(explain->deparse_cxt, &plan->scan.plan, ancestors);
    Node *condition = list_nth(plan->custom_exprs, TEST_CONDITION);
    List *filters = list_concat_copy(list_nth(plan->custom_exprs, TEST_FILTERS_BEFORE),
                                     list_nth(plan->custom_exprs, TEST_FILTERS_AFTER));

    ExplainPropertyText(label, deparse_expression(condition, names, true, false), explain);
    if (filters != NIL)
        ExplainPropertyText(
            filter_label,
            deparse_expression((Node *) make_ands_explicit(filters), names, true, false), explain);
}
