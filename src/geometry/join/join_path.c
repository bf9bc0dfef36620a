/* join_path.c: plans a Spatial Join. */
#include "graticule.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/plancat.h"
#include "optimizer/tlist.h"

#include "geometry/join/paths.h"

#define MOST_WHOLE_COLUMNS 100

/* The items of a path's custom_private. */
enum
{
    PATH_EXPRESSIONS,
    PATH_NUMBERS,
    PATH_COLUMNS,
    PATH_FILTERS
};

/* One way to join two relations. */
typedef struct Proposal
{
    PlannerInfo *root;
    RelOptInfo *join, *probes, *tree;
    JoinType type;
    bool tree_is_left;
    List *join_clauses, *row_filters; /* RestrictInfos; the second for the rows of an outer join */
    RestrictInfo *clause;
    Condition condition;
    int probe_argument;
    bool tree_gives_distance;
    double pair_share; /* of all pairs of rows, those that the tree finds */
} Proposal;

/* From PostgreSQL 16, copies of a column differ in which outer joins may have made it null. */
static bool
is_same_column(const Node *a, const Node *b)
{
    if (IsA(a, Var) && IsA(b, Var))
        return ((Var *) a)->varno == ((Var *) b)->varno &&
               ((Var *) a)->varattno == ((Var *) b)->varattno;
    return IsA(a, PlaceHolderVar) && IsA(b, PlaceHolderVar) &&
           ((PlaceHolderVar *) a)->phid == ((PlaceHolderVar *) b)->phid;
}

static ListCell *
find_column(List *columns, const Node *column)
{
    ListCell *cell;

    foreach (cell, columns)
        if (is_same_column(lfirst(cell), column))
            return cell;
    return NULL;
}

/* The inputs' columns that the expressions read, with placeholders computed here looked into. */
static List *
columns_read(Node *expressions, List *columns)
{
    List *read = NIL;
    ListCell *cell;

    foreach (cell, pull_var_clause(expressions, PVC_INCLUDE_PLACEHOLDERS))
        if (find_column(columns, lfirst(cell)) != NULL)
            read = lappend(read, lfirst(cell));
        else if (IsA(lfirst(cell), PlaceHolderVar))
            read = list_concat(
                read, columns_read((Node *) ((PlaceHolderVar *) lfirst(cell))->phexpr, columns));
    return read;
}

/*
 * The inputs' columns, spelt as the join's output has them, since a scan's target list must match
 * its columns exactly. NIL if the output spells one in two ways.
 */
static List *
scan_columns(const RelOptInfo *join, const Path *probes, const Path *rows)
{
    List *columns = list_concat_copy(probes->pathtarget->exprs, rows->pathtarget->exprs);
    List *read = columns_read((Node *) join->reltarget->exprs, columns);
    ListCell *cell;

    foreach (cell, read)
        lfirst(find_column(columns, lfirst(cell))) = lfirst(cell);
    foreach (cell, read)
        if (!equal(lfirst(find_column(columns, lfirst(cell))), lfirst(cell)))
            return NIL;
    return columns;
}

static Node *
respell_columns(Node *node, void *columns)
{
    if (node == NULL)
        return NULL;

    ListCell *column = find_column(columns, node);

    return column != NULL ? copyObjectImpl(lfirst(column))
                          : expression_tree_mutator(node, respell_columns, columns);
}

/* A sequential scan is quicker if it hands over whole rows, as it does to PostgreSQL's joins. */
static List *
input_columns(PlannerInfo *root, const Path *path, Plan *plan)
{
    List *columns = list_copy(path->pathtarget->exprs);
    ListCell *cell;

    if (!IsA(plan, SeqScan) || path->pathtype != T_SeqScan ||
        path->parent->reloptkind != RELOPT_BASEREL)
        return columns;
    foreach (cell, columns)
        if (!IsA(lfirst(cell), Var) || lfirst_node(Var, cell)->varattno <= 0)
            return columns;

    List *whole_row = build_physical_tlist(root, path->parent);

    if (whole_row == NIL || list_length(whole_row) > MOST_WHOLE_COLUMNS)
        return columns;
    plan->targetlist = whole_row;
    return get_tlist_exprs(whole_row, true);
}

static Plan *
plan_join(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *targets, List *clauses,
          List *children)
{
    List *items = path->custom_private;
    List *needed = list_nth(items, PATH_COLUMNS);
    List *columns =
        list_concat(input_columns(root, linitial(path->custom_paths), linitial(children)),
                    input_columns(root, lsecond(path->custom_paths), lsecond(children)));

    columns = (List *) respell_columns((Node *) columns, needed);

    CustomScan *plan = make_spatial_plan(path, &spatial_join_methods, targets, columns, children);

    plan->scan.plan.qual = (List *) respell_columns(list_nth(items, PATH_FILTERS), columns);
    plan->custom_exprs = (List *) respell_columns(list_nth(items, PATH_EXPRESSIONS), columns);
    plan->custom_private = list_nth(items, PATH_NUMBERS);
    return &plan->scan.plan;
}

static const CustomPathMethods path_methods = {.CustomName = "Spatial Join",
                                               .PlanCustomPath = plan_join};

/* Writing rows to a file, and reading them back. */
static Cost
file_cost(const Path *input)
{
    double pages = row_tree_estimate(input->rows, input->pathtarget->width) / 2 / BLCKSZ;

    return 2 * (seq_page_cost * pages + cpu_tuple_cost * input->rows);
}

/*
 * A loop over an index pays random_page_cost for each page of the table that it reads, and a scan
 * only seq_page_cost. For a table that stays in memory they cost the same. So where such a loop is
 * the rival and the difference may decide, this returns it, for the scan to pay as well.
 */
static Cost
cached_scan_surcharge(const Path *join, const Path *scan, const RelOptInfo *other)
{
    const RelOptInfo *table = scan->parent;
    Cost surcharge = Max(random_page_cost - seq_page_cost, 0) * table->pages;
    ListCell *cell;

    if (scan->pathtype != T_SeqScan || table->pages > (BlockNumber) effective_cache_size)
        return 0;
    foreach (cell, table->cheapest_parameterized_paths)
    {
        const Path *search = lfirst(cell);
        Cost loop = other->cheapest_total_path->total_cost + other->rows * search->total_cost;

        if (search->param_info != NULL && bms_is_subset(PATH_REQ_OUTER(search), other->relids) &&
            loop < join->total_cost + surcharge)
            return surcharge;
    }
    return 0;
}

static void
estimate_costs(const Proposal *proposal, Path *path, const Path *probes, const Path *rows)
{
    PlannerInfo *root = proposal->root;
    Expr *const *arguments = proposal->condition.arguments;
    double pairs = probes->rows * rows->rows * proposal->pair_share;
    QualCost probe_key, row_key, filters;

    cost_qual_eval_node(&probe_key, (Node *) arguments[proposal->probe_argument], root);
    cost_qual_eval_node(&row_key, (Node *) arguments[1 - proposal->probe_argument], root);
    cost_qual_eval(&filters, proposal->row_filters, root);

    /* A row of the left side stops at its first match. */
    if (proposal->type == JOIN_SEMI || proposal->type == JOIN_ANTI)
        pairs = Min(pairs, 2 * (proposal->tree_is_left ? rows : probes)->rows +
                               (proposal->tree_is_left ? pairs / 16 : 0));

    Cost build = rows->total_cost + tree_build_cost(rows->rows) + rows->rows * row_key.per_tuple;
    Cost probing = probes->total_cost - probes->startup_cost +
                   probes->rows * (probe_key.per_tuple + tree_search_cost(rows->rows));
    Cost matching =
        pairs * pair_test_cost(root, proposal->clause->clause, proposal->join_clauses) +
        path->rows * (cpu_tuple_cost + filters.per_tuple + path->pathtarget->cost.per_tuple);

    path->startup_cost = probes->startup_cost + build + path->pathtarget->cost.startup;
    path->total_cost = path->startup_cost + probing + matching;
    if (row_tree_estimate(rows->rows, rows->pathtarget->width) > (double) row_tree_limit())
    {
        Cost files = 3 * file_cost(rows) + 2 * file_cost(probes);

        path->startup_cost += files + probing;
        path->total_cost += files;
    }
    path->total_cost += fmax(cached_scan_surcharge(path, probes, proposal->tree),
                             cached_scan_surcharge(path, rows, proposal->probes));
    path_add_disabled(path, probes);
    path_add_disabled(path, rows);
}

static Path *
make_path(const Proposal *proposal, Path *probes, Path *rows, double share_of_rows)
{
    List *columns = scan_columns(proposal->join, probes, rows);

    if (columns == NIL || !scan_can_have(columns))
        return NULL;

    CustomPath *path = make_spatial_path(proposal->join, &path_methods, probes, rows);

    path->custom_private = list_make4(
        make_test_expressions(proposal->root, proposal->clause->clause, proposal->join_clauses),
        list_make4_int(proposal->probe_argument, proposal->tree_gives_distance, proposal->type,
                       proposal->tree_is_left),
        columns, lsecond(make_test_expressions(proposal->root, NULL, proposal->row_filters)));
    path->path.rows = clamp_row_est(path->path.rows * share_of_rows);
    path->path.parallel_workers = probes->parallel_workers;
    estimate_costs(proposal, &path->path, probes, rows);
    return &path->path;
}

/* Each worker builds the whole tree, so none could tell which of its rows no other has matched. */
static void
add_paths(const Proposal *proposal)
{
    RelOptInfo *join = proposal->join, *probes = proposal->probes;
    Path *rows = proposal->tree->cheapest_total_path;
    Path *path = make_path(proposal, probes->cheapest_total_path, rows, 1);

    if (path != NULL)
        add_path(join, path);
    if (!join->consider_parallel || probes->partial_pathlist == NIL || proposal->tree_is_left)
        return;

    Path *share = linitial(probes->partial_pathlist);

    rows = get_cheapest_parallel_safe_total_inner(proposal->tree->pathlist);
    path = rows != NULL ? make_path(proposal, share, rows, share->rows / probes->rows) : NULL;
    if (path != NULL)
        add_partial_path(join, path);
}

static bool
reads_only(const Proposal *proposal, Expr *expression, const RelOptInfo *input)
{
    return bms_is_subset(pull_varnos(proposal->root, (Node *) expression), input->relids);
}

/* Whether each argument of the clause can be computed from the rows of one side. */
static bool
assign_arguments(Proposal *proposal)
{
    const Condition *condition = &proposal->condition;
    int probe = reads_only(proposal, condition->arguments[0], proposal->probes) ? 0 : 1;

    proposal->probe_argument = probe;

    /* Where either side could widen its boxes, the tree's has fewer. */
    proposal->tree_gives_distance = condition->distance == NULL ||
                                    IsA(condition->distance, Const) ||
                                    !reads_only(proposal, condition->distance, proposal->probes);
    return reads_only(proposal, condition->arguments[probe], proposal->probes) &&
           reads_only(proposal, condition->arguments[1 - probe], proposal->tree) &&
           !reads_only(proposal, condition->arguments[probe], proposal->tree) &&
           !reads_only(proposal, condition->arguments[1 - probe], proposal->probes) &&
           (!proposal->tree_gives_distance ||
            reads_only(proposal, condition->distance, proposal->tree));
}

static void
propose(Proposal *proposal, RelOptInfo *probes, RelOptInfo *tree, bool tree_is_left)
{
    SpecialJoinInfo inner_join = {.type = T_SpecialJoinInfo,
                                  .min_lefthand = probes->relids,
                                  .min_righthand = tree->relids,
                                  .syn_lefthand = probes->relids,
                                  .syn_righthand = tree->relids,
                                  .jointype = JOIN_INNER};

    proposal->probes = probes;
    proposal->tree = tree;
    proposal->tree_is_left = tree_is_left;
    if (!assign_arguments(proposal))
        return;
    proposal->pair_share =
        clause_selectivity(proposal->root, (Node *) proposal->clause, 0, JOIN_INNER, &inner_join);
    add_paths(proposal);
}

/* The planner asks about an inner join both ways round. The other types are turned round here. */
void
add_spatial_join_paths(PlannerInfo *root, RelOptInfo *join, RelOptInfo *left, RelOptInfo *right,
                       JoinType type, JoinPathExtraData *extra)
{
    Proposal proposal = {root, join, .type = type};
    ListCell *cell;

    if ((type != JOIN_INNER && type != JOIN_LEFT && type != JOIN_SEMI && type != JOIN_ANTI) ||
        join->reloptkind != RELOPT_JOINREL || !bms_is_empty(join->lateral_relids) ||
        left->cheapest_total_path->param_info != NULL ||
        right->cheapest_total_path->param_info != NULL)
        return;
    foreach (cell, extra->restrictlist)
    {
        RestrictInfo *clause = lfirst(cell);

        if (clause->pseudoconstant)
            return;
        if (IS_OUTER_JOIN(type) && RINFO_IS_PUSHED_DOWN(clause, join->relids))
            proposal.row_filters = lappend(proposal.row_filters, clause);
        else
            proposal.join_clauses = lappend(proposal.join_clauses, clause);
    }
    foreach (cell, proposal.join_clauses)
    {
        proposal.clause = lfirst(cell);
        if (!read_plannable_condition(&proposal.condition, proposal.clause->clause))
            continue;
        propose(&proposal, left, right, false);
        if (type != JOIN_INNER)
            propose(&proposal, right, left, true);
    }
}
