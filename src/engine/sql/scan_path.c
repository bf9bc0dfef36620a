/* scan_path.c: replaces the planner's function scan of a graph query. */
#include "graticule.h"

#include "access/sysattr.h"
#include "nodes/makefuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/plancat.h"
#include "optimizer/prep.h"
#include "optimizer/restrictinfo.h"
#include "parser/parsetree.h"
#include "utils/memutils.h"

#include "engine/sql/scan.h"
#include "engine/sql/scan_path.h"

static List *enabled_functions;
static set_rel_pathlist_hook_type next_hook;

static List *
scan_columns(PlannerInfo *root, RelOptInfo *rel, List *declared, List *conditions)
{
    List *columns = build_physical_tlist(root, rel);
    Bitmapset *read = NULL;

    /* The function is given the scan's columns as those that were declared. */
    for (int i = 0; i < list_length(declared); i++)
        list_nth_node(TargetEntry, columns, i)->resname = strVal(list_nth(declared, i));
    pull_varattnos((Node *) list_make2(rel->reltarget->exprs, conditions), rel->relid, &read);
    if (!bms_is_member(InvalidAttrNumber - FirstLowInvalidHeapAttributeNumber, read))
        return columns;

    Var *row = makeWholeRowVar(planner_rt_fetch(rel->relid, root), rel->relid, 0, false);

    return lappend(columns, makeTargetEntry((Expr *) row, list_length(columns) + 1, NULL, false));
}

static Plan *
plan_scan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *targets, List *clauses,
          List *children)
{
    const RangeTblEntry *entry = planner_rt_fetch(rel->relid, root);
    const RangeTblFunction *function = linitial(entry->functions);
    CustomScan *plan = makeNode(CustomScan);

    plan->scan.plan.targetlist = targets;
    plan->scan.plan.qual = extract_actual_clauses(clauses, false);
    plan->flags = path->flags;
    plan->custom_exprs = list_make1(function->funcexpr);
    plan->custom_scan_tlist = scan_columns(root, rel, function->funccolnames, plan->scan.plan.qual);
    plan->custom_private = list_make3(makeString(entry->eref->aliasname), entry->eref->colnames,
                                      function->funccolnames);
    plan->methods = &query_scan_methods;
    return &plan->scan.plan;
}

static const CustomPathMethods path_methods = {.CustomName = "Graph Query",
                                               .PlanCustomPath = plan_scan};

/* The new path has the old one's rows, costs, order and parameters. */
static void
replace_path(RelOptInfo *rel)
{
    CustomPath *path = makeNode(CustomPath);

    path->path = *(Path *) linitial(rel->pathlist);
    path->path.type = T_CustomPath;
    path->path.pathtype = T_CustomScan;
    path->flags = CUSTOMPATH_SUPPORT_BACKWARD_SCAN | CUSTOMPATH_SUPPORT_PROJECTION;
    path->methods = &path_methods;
    linitial(rel->pathlist) = path;
}

/*
 * PostgreSQL's scan stays for several functions side by side, for a row that may have to be given
 * again to a statement that locks or changes rows, and for arguments with a correlated subquery,
 * whose parameters are not known yet.
 */
static bool
can_replace_path(PlannerInfo *root, RelOptInfo *rel, const RangeTblEntry *entry)
{
    return list_length(entry->functions) == 1 && list_length(rel->pathlist) == 1 &&
           ((Path *) linitial(rel->pathlist))->pathtype == T_FunctionScan &&
           get_plan_rowmark(root->rowMarks, rel->relid) == NULL &&
           !contain_subplans((Node *) entry->functions);
}

/*
 * The planner would answer a lateral call from an earlier one with equal arguments, and so skip its
 * writes, since it looks for volatility only in the relation's lateral references.
 */
static void
forbid_memoizing(RelOptInfo *rel, Node *call)
{
    if (rel->lateral_vars != NIL && contain_volatile_functions(call))
        rel->lateral_vars = lappend(list_copy(rel->lateral_vars), call);
}

static void
adjust_paths(PlannerInfo *root, RelOptInfo *rel, Index index, RangeTblEntry *entry)
{
    ListCell *cell;

    foreach (cell, entry->functions)
    {
        Node *call = lfirst_node(RangeTblFunction, cell)->funcexpr;

        if (!IsA(call, FuncExpr) ||
            !list_member_oid(enabled_functions, ((FuncExpr *) call)->funcid))
            continue;
        forbid_memoizing(rel, call);
        if (can_replace_path(root, rel, entry))
            replace_path(rel);
    }
    if (next_hook != NULL)
        next_hook(root, rel, index, entry);
}

void
scan_path_enable(Oid function)
{
    bool is_first = enabled_functions == NIL;
    MemoryContext outer = MemoryContextSwitchTo(TopMemoryContext);

    enabled_functions = list_append_unique_oid(enabled_functions, function);
    MemoryContextSwitchTo(outer);
    if (is_first)
    {
        next_hook = set_rel_pathlist_hook;
        set_rel_pathlist_hook = adjust_paths;
    }
}
