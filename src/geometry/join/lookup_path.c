/*
 * lookup_path.c: plans a Spatial Lookup, for a correlated subquery that searches one table.
 *
 * The subquery may filter by a spatial condition, or take the first rows by distance.
 */
#include "graticule.h"

#include "catalog/pg_am.h"
#include "catalog/pg_class.h"
#include "catalog/pg_operator.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/tlist.h"
#include "utils/lsyscache.h"

#include "geometry/index/costs.h"
#include "geometry/index/key.h"
#include "geometry/join/paths.h"

/* What it costs to start a subquery again, and to fetch a row, in units of cpu_tuple_cost. */
#define RESTART_TUPLES 4
#define FETCH_TUPLES 10

#define GUESSED_LIMIT 10

/* The planner expects an index scan to read from disk, which one that is repeated seldom does. */
#define REPEATED_INDEX_SHARE 0.2

/* How far the estimate may be over work_mem for a tree to be worth trying. */
#define SIZE_DOUBT 2

typedef struct Lookup
{
    PlannerInfo *root;
    RelOptInfo *table;
    Bitmapset *outer_parameters;
    List *fixed, *varying; /* RestrictInfos, without and with those parameters */
    Expr *call;
    Condition condition;
    int probe_argument;
    List *more_expressions, *more_numbers;
    double visits; /* rows of the tree that a search tests */
    Path *all_rows;
    Path *replaced, *usual; /* the second is the first, or sorts it */
    Cost usual_cost;        /* of a search with no tree */
    Oid index;              /* to search directly */
} Lookup;

static Bitmapset *
outer_parameters(const PlannerInfo *root)
{
    Bitmapset *numbers = NULL;
    ListCell *cell;

    while ((root = root->parent_root) != NULL)
        foreach (cell, root->plan_params)
            numbers = bms_add_member(numbers, lfirst_node(PlannerParamItem, cell)->paramId);
    return numbers;
}

static bool
varies(const Lookup *lookup, Expr *expression)
{
    return bms_overlap(pull_paramids(expression), lookup->outer_parameters);
}

/*
 * False unless the varying clauses can wait until after the scan. Those of row security cannot. One
 * that reads no column is tested above any path, and so is in neither list.
 */
static bool
split_clauses(Lookup *lookup)
{
    ListCell *cell;

    foreach (cell, lookup->table->baserestrictinfo)
    {
        RestrictInfo *clause = lfirst(cell);

        if (clause->pseudoconstant)
            continue;
        if (contain_volatile_functions((Node *) clause->clause))
            return false;
        if (!varies(lookup, clause->clause))
            lookup->fixed = lappend(lookup->fixed, clause);
        else if (clause->security_level < lookup->root->qual_security_level ||
                 contain_subplans((Node *) clause->clause))
            return false;
        else
            lookup->varying = lappend(lookup->varying, clause);
    }
    return true;
}

/* A computed key might fail on a row that the other varying clauses would have kept from it. */
static bool
read_call(Lookup *lookup, Expr *call)
{
    const Condition *condition = &lookup->condition;

    if (!read_plannable_condition(&lookup->condition, call))
        return false;
    lookup->call = call;
    lookup->probe_argument = contain_var_clause((Node *) condition->arguments[0]) ? 1 : 0;

    Expr *probe = condition->arguments[lookup->probe_argument];
    Expr *key = condition->arguments[1 - lookup->probe_argument];
    int other_clauses = list_length(lookup->varying) - (condition->kind != CONDITION_DISTANCE);

    return varies(lookup, probe) &&
           !contain_var_clause((Node *) list_make2(probe, condition->distance)) &&
           contain_var_clause((Node *) key) && bms_is_empty(pull_paramids(key)) &&
           (IsA(key, Var) || other_clauses == 0);
}

/* A scan takes its clauses from its relation, so this one has a copy with the fixed ones only. */
static Path *
scan_all_rows(const Lookup *lookup)
{
    RelOptInfo *table = memcpy(palloc(sizeof(RelOptInfo)), lookup->table, sizeof(RelOptInfo));
    ListCell *cell;

    table->baserestrictinfo = lookup->fixed;
    cost_qual_eval(&table->baserestrictcost, lookup->fixed, lookup->root);
    table->rows = clamp_row_est(
        table->tuples * clauselist_selectivity(lookup->root, lookup->fixed, 0, JOIN_INNER, NULL));
    table->reltarget = copy_pathtarget(table->reltarget);
    foreach (cell, lookup->varying)
        add_new_columns_to_pathtarget(
            table->reltarget, pull_var_clause((Node *) lfirst_node(RestrictInfo, cell)->clause,
                                              PVC_RECURSE_PLACEHOLDERS));
    set_pathtarget_cost_width(lookup->root, table->reltarget);
    return table->rtekind == RTE_CTE ? cte_scan_path(lookup->root, table)
                                     : create_seqscan_path(lookup->root, table, NULL, 0);
}

static Path *
in_query_order(PlannerInfo *root, Path *path)
{
    int presorted;

    if (pathkeys_count_contained_in(root->sort_pathkeys, path->pathkeys, &presorted))
        return path;
    if (presorted > 0 && enable_incremental_sort)
        return (Path *) create_incremental_sort_path(root, path->parent, path, root->sort_pathkeys,
                                                     presorted, root->limit_tuples);
    return (Path *) create_sort_path(root, path->parent, path, root->sort_pathkeys,
                                     root->limit_tuples);
}

/* The cheapest way to get so many rows; all of them, if the number is not positive. */
static void
choose_usual_path(Lookup *lookup, double wanted, bool ordered)
{
    double fraction = wanted > 0 ? Min(wanted / lookup->table->rows, 1) : 1;
    ListCell *cell;

    foreach (cell, lookup->table->pathlist)
    {
        Path *path = ordered ? in_query_order(lookup->root, lfirst(cell)) : lfirst(cell);

        if (lookup->usual != NULL &&
            compare_fractional_path_costs(path, lookup->usual, fraction) >= 0)
            continue;
        lookup->replaced = lfirst(cell);
        lookup->usual = path;
        lookup->usual_cost =
            path->startup_cost + fraction * (path->total_cost - path->startup_cost);
    }
}

/* The distance of an ST_DWithin on the same two geometries, or NULL. */
static Expr *
find_radius(const Lookup *lookup, List **other_clauses)
{
    Expr *const *measured = lookup->condition.arguments;
    Expr *radius = NULL;
    Condition within;
    ListCell *cell;

    foreach (cell, lookup->varying)
        if (read_plannable_condition(&within, lfirst_node(RestrictInfo, cell)->clause) &&
            within.kind == CONDITION_WITHIN_DISTANCE &&
            !contain_var_clause((Node *) within.distance) &&
            list_difference(list_make2(measured[0], measured[1]),
                            list_make2(within.arguments[0], within.arguments[1])) == NIL)
            radius = within.distance;
        else
            *other_clauses = lappend(*other_clauses, lfirst(cell));
    return radius;
}

/* Chooses a GiST index on the key's boxes, if searching it directly beats the usual path. */
static void
choose_direct_index(Lookup *lookup, double fetches)
{
    Node *key = (Node *) lookup->condition.arguments[1 - lookup->probe_argument];
    Cost fetch = FETCH_TUPLES * cpu_tuple_cost + lookup->table->baserestrictcost.per_tuple;
    Oid type = geometry_type_oid();
    ListCell *cell;

    foreach (cell, lookup->table->indexlist)
    {
        IndexOptInfo *index = lfirst(cell);
        Cost cost = index_entries_tested(index) * cpu_operator_cost / 2 + fetches * fetch;

        if (index->relam != GIST_AM_OID || index->hypothetical || cost >= lookup->usual_cost ||
            (index->indpred != NIL && !index->predOK) || !match_index_to_operand(key, 0, index) ||
            !OidIsValid(get_opfamily_member(index->opfamily[0], type, type, PARTS_STRATEGY)))
            continue;
        lookup->index = index->indexoid;
        lookup->usual_cost = cost;
    }
}

/* Whether the subquery needs only the first rows of its table, by a rising float8. */
static bool
takes_least_rows(const PlannerInfo *root)
{
    const Query *query = root->parse;

    return query->limitCount != NULL && query->limitOption == LIMIT_OPTION_COUNT &&
           query->groupClause == NIL && query->groupingSets == NIL &&
           query->distinctClause == NIL && !query->hasAggs && !query->hasWindowFuncs &&
           !query->hasTargetSRFs && !root->hasHavingQual && query->sortClause != NIL &&
           linitial_node(SortGroupClause, query->sortClause)->sortop == Float8LessOperator &&
           !linitial_node(SortGroupClause, query->sortClause)->nulls_first;
}

static bool
propose_nearest(Lookup *lookup)
{
    PlannerInfo *root = lookup->root;
    const Query *query = root->parse;
    List *keys = get_sortgrouplist_exprs(query->sortClause, root->processed_tlist);
    List *filters = NIL;
    ListCell *cell;

    if (!takes_least_rows(root) || !read_call(lookup, linitial(keys)) ||
        lookup->condition.kind != CONDITION_DISTANCE)
        return false;

    Node *computed = (Node *) list_make3(keys, query->limitCount, query->limitOffset);

    if (contain_volatile_functions(computed) || contain_subplans(computed))
        return false;
    lookup->more_expressions = list_make4(query->limitCount, query->limitOffset,
                                          find_radius(lookup, &filters), list_copy_tail(keys, 1));
    for_each_from (cell, query->sortClause, 1)
    {
        const SortGroupClause *order = lfirst(cell);

        lookup->more_numbers =
            lappend_int(lappend_int(lookup->more_numbers, (int) order->sortop), order->nulls_first);
    }

    double wanted = root->limit_tuples > 0 ? root->limit_tuples : GUESSED_LIMIT;
    double passing = clauselist_selectivity(root, filters, 0, JOIN_INNER, NULL);

    lookup->all_rows = scan_all_rows(lookup);
    lookup->visits = fmin(wanted / passing, lookup->all_rows->rows);
    choose_usual_path(lookup, wanted, true);
    if (enable_indexscan)
        choose_direct_index(lookup, fmin(lookup->visits / lookup->all_rows->rows, 1) *
                                        lookup->table->tuples);
    return true;
}

static bool
propose_meeting(Lookup *lookup)
{
    PlannerInfo *root = lookup->root;
    bool may_stop_early = root->query_pathkeys == NIL && !root->parse->hasAggs;
    ListCell *cell;

    foreach (cell, lookup->varying)
    {
        if (!read_call(lookup, lfirst_node(RestrictInfo, cell)->clause))
            continue;
        lookup->more_expressions = list_make4(NULL, NULL, NULL, NULL);
        lookup->all_rows = scan_all_rows(lookup);
        lookup->visits =
            lookup->all_rows->rows * clause_selectivity(root, lfirst(cell), 0, JOIN_INNER, NULL);
        choose_usual_path(lookup, may_stop_early ? floor(root->tuple_fraction) : 0, false);
        if (may_stop_early && root->tuple_fraction >= 1)
            lookup->visits *= Min(root->tuple_fraction / lookup->table->rows, 1);
        return true;
    }
    return false;
}

static Plan *
plan_lookup(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *targets, List *clauses,
            List *children)
{
    const Path *all_rows = lsecond(path->custom_paths);
    CustomScan *plan = make_spatial_plan(path, &spatial_lookup_methods, targets,
                                         all_rows->pathtarget->exprs, children);

    plan->custom_exprs = linitial(path->custom_private);
    plan->custom_private = lsecond(path->custom_private);
    return &plan->scan.plan;
}

static const CustomPathMethods path_methods = {.CustomName = "Spatial Lookup",
                                               .PlanCustomPath = plan_lookup};

static int
searches_before_tree(const Lookup *lookup, Cost search)
{
    Cost build = lookup->all_rows->total_cost + tree_build_cost(lookup->all_rows->rows);
    Cost saving = lookup->usual_cost - search;

    if (!OidIsValid(lookup->index) && lookup->replaced->pathtype != lookup->all_rows->pathtype)
        saving *= REPEATED_INDEX_SHARE;
    return (int) Min(ceil(build / saving), PG_INT32_MAX);
}

/*
 * The new path takes the place of the one that it holds, which the planner could otherwise free. It
 * shows the cost of a search in the tree, since that is what matters if there are many.
 */
static void
offer_path(const Lookup *lookup)
{
    RelOptInfo *table = lookup->table;
    const Path *rows = lookup->all_rows;
    bool is_ordered = lookup->condition.kind == CONDITION_DISTANCE;
    Cost search = RESTART_TUPLES * cpu_tuple_cost + tree_search_cost(rows->rows) +
                  lookup->visits * pair_test_cost(lookup->root, lookup->call, lookup->varying);
    bool tree_pays =
        search < lookup->usual_cost && row_tree_estimate(rows->rows, rows->pathtarget->width) <=
                                           SIZE_DOUBT * (double) row_tree_limit();

    if ((!tree_pays && !OidIsValid(lookup->index)) || !scan_can_have(rows->pathtarget->exprs))
        return;

    CustomPath *path = make_spatial_path(table, &path_methods, lookup->usual, lookup->all_rows);
    int searches = tree_pays ? searches_before_tree(lookup, search) : -1;
    List *numbers = list_make5_int(lookup->probe_argument, false,
                                   list_length(table->reltarget->exprs), searches, lookup->index);

    if (!tree_pays)
        search = lookup->usual_cost;
    path->custom_private =
        list_make2(list_concat(make_test_expressions(lookup->root, lookup->call, lookup->varying),
                               lookup->more_expressions),
                   list_concat(numbers, lookup->more_numbers));
    path->path.pathkeys = is_ordered ? lookup->root->sort_pathkeys : NIL;
    path->path.startup_cost = is_ordered ? search : tree_search_cost(rows->rows);
    path->path.total_cost = search;
    path_add_disabled(&path->path, lookup->usual);
    table->pathlist =
        lcons(path, is_ordered ? NIL : list_delete_ptr(table->pathlist, lookup->replaced));
}

/* A lock, a sample or a foreign server could make two scans of a table differ. */
static bool
is_plain_search(const PlannerInfo *root, const RelOptInfo *table, const RangeTblEntry *entry)
{
    ListCell *cell;

    if (root->parse->commandType != CMD_SELECT || root->rowMarks != NIL ||
        root->placeholder_list != NIL || table->reloptkind != RELOPT_BASEREL ||
        bms_membership(root->all_baserels) != BMS_SINGLETON || IS_DUMMY_REL((RelOptInfo *) table))
        return false;
    foreach (cell, table->reltarget->exprs)
        if (!IsA(lfirst(cell), Var))
            return false;
    if (entry->rtekind == RTE_CTE)
        return !entry->self_reference;
    return entry->rtekind == RTE_RELATION && !entry->inh && entry->tablesample == NULL &&
           (entry->relkind == RELKIND_RELATION || entry->relkind == RELKIND_MATVIEW);
}

void
add_spatial_lookup_path(PlannerInfo *root, RelOptInfo *table, RangeTblEntry *entry)
{
    Lookup lookup = {root, table, outer_parameters(root)};

    if (lookup.outer_parameters != NULL && is_plain_search(root, table, entry) &&
        split_clauses(&lookup) && (propose_nearest(&lookup) || propose_meeting(&lookup)))
        offer_path(&lookup);
}
