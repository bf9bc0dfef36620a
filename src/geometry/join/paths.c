/* paths.c: the costs, clauses and boilerplate that both plan nodes share. */
#include "graticule.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"

#include "geometry/join/paths.h"

/* In the plane, a pair is tested on keys that are at hand, and often without a call. */
#define CONDITION_COST_SHARE 0.25

bool
read_plannable_condition(Condition *condition, Expr *call)
{
    return condition_read(condition, call) && !contain_volatile_functions((Node *) call) &&
           !contain_subplans((Node *) call);
}

static Cost
cost_for_each_row(PlannerInfo *root, void *expression)
{
    QualCost cost;

    cost_qual_eval_node(&cost, expression, root);
    return cost.per_tuple;
}

List *
make_test_expressions(PlannerInfo *root, Expr *condition, List *clauses)
{
    List *ordered = NIL;
    List *filters[2] = {NIL, NIL};
    bool is_after = false;
    ListCell *cell;

    foreach (cell, clauses)
    {
        int place = list_length(ordered);

        while (place > 0 && cost_for_each_row(root, list_nth(ordered, place - 1)) >
                                cost_for_each_row(root, lfirst(cell)))
            place--;
        ordered = list_insert_nth(ordered, place, lfirst(cell));
    }
    foreach (cell, ordered)
    {
        Expr *clause = lfirst_node(RestrictInfo, cell)->clause;

        if (clause == condition)
            is_after = true;
        else
            filters[is_after] = lappend(filters[is_after], clause);
    }
    return list_make3(condition, filters[0], filters[1]);
}

Cost
tree_build_cost(double rows)
{
    return rows * (2 * cpu_tuple_cost + 12 * cpu_operator_cost);
}

Cost
tree_search_cost(double rows)
{
    return cpu_tuple_cost + cpu_operator_cost * log2(Max(rows, 2)) / 3;
}

Cost
pair_test_cost(PlannerInfo *root, Expr *condition, List *clauses)
{
    Condition call;
    QualCost filters;

    condition_read(&call, condition);
    cost_qual_eval(&filters, clauses, root);

    Cost whole = cost_for_each_row(root, condition);
    Cost arguments =
        cost_for_each_row(root, list_make3(call.arguments[0], call.arguments[1], call.distance));

    return Max(filters.per_tuple - whole, 0) +
           (whole - arguments) * (call.kind == CONDITION_ON_EARTH ? 1 : CONDITION_COST_SHARE);
}

bool
scan_can_have(List *columns)
{
    ListCell *cell;

    foreach (cell, pull_var_clause((Node *) columns, PVC_RECURSE_PLACEHOLDERS))
    {
        const Var *column = lfirst(cell);

        if (column->varno == ROWID_VAR || (column->vartype == RECORDOID && column->varattno > 0))
            return false;
    }
    return true;
}

CustomPath *
make_spatial_path(RelOptInfo *rel, const CustomPathMethods *methods, Path *first, Path *second)
{
    CustomPath *path = makeNode(CustomPath);

    path->path.pathtype = T_CustomScan;
    path->path.parent = rel;
    path->path.pathtarget = rel->reltarget;
    path->path.rows = rel->rows;
    path->path.parallel_safe =
        rel->consider_parallel && first->parallel_safe && second->parallel_safe;
    path->flags = CUSTOMPATH_SUPPORT_PROJECTION;
    path->custom_paths = list_make2(first, second);
    path->methods = methods;
    return path;
}

CustomScan *
make_spatial_plan(const CustomPath *path, const CustomScanMethods *methods, List *targets,
                  List *columns, List *children)
{
    CustomScan *plan = makeNode(CustomScan);
    ListCell *cell;

    plan->scan.plan.targetlist = targets;
    plan->flags = path->flags;
    plan->custom_plans = children;
    plan->methods = methods;
    foreach (cell, columns)
        plan->custom_scan_tlist = lappend(
            plan->custom_scan_tlist, makeTargetEntry(copyObjectImpl(lfirst(cell)),
                                                     foreach_current_index(cell) + 1, NULL, false));
    return plan;
}
