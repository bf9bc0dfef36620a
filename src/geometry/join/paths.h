/* paths.h: offers the two plan nodes to the planner, and what their planning shares. */
#ifndef GEOMETRY_JOIN_PATHS_H
#define GEOMETRY_JOIN_PATHS_H

#include "nodes/pathnodes.h"

#include "geometry/join/nodes.h"

extern void add_spatial_join_paths(PlannerInfo *root, RelOptInfo *join, RelOptInfo *left,
                                   RelOptInfo *right, JoinType type, JoinPathExtraData *extra);

extern void add_spatial_lookup_path(PlannerInfo *root, RelOptInfo *table, RangeTblEntry *entry);

/* As condition_read, and false too if the call cannot be taken apart and its arguments kept. */
extern bool read_plannable_condition(Condition *condition, Expr *call);

/*
 * The TestExpression items. The clauses are RestrictInfos, and are ordered by cost as PostgreSQL
 * would order them. If the condition is not among them, they all go before it.
 */
extern List *make_test_expressions(PlannerInfo *root, Expr *condition, List *clauses);

/* What it costs to put rows in a tree, and to search it once. */
extern Cost tree_build_cost(double rows);
extern Cost tree_search_cost(double rows);

/* What it costs to test a pair that the tree has found, with the condition among the clauses. */
extern Cost pair_test_cost(PlannerInfo *root, Expr *condition, List *clauses);

/*
 * A custom scan cannot have the identity of a row to change in a partitioned table, and EXPLAIN
 * cannot look through one for the fields of an anonymous record.
 */
extern bool scan_can_have(List *columns);

/* A path with no costs yet. */
extern CustomPath *make_spatial_path(RelOptInfo *rel, const CustomPathMethods *methods, Path *first,
                                     Path *second);

/* Its custom_scan_tlist has these expressions. */
extern CustomScan *make_spatial_plan(const CustomPath *path, const CustomScanMethods *methods,
                                     List *targets, List *columns, List *children);

#endif
