/*
 * planner.c: the hooks into the planner.
 *
 * Every function that they serve has a planner support function. The planner calls that while it
 * simplifies expressions, which loads the library before any hook is due.
 */
#include "graticule.h"

#include "optimizer/paths.h"
#include "optimizer/plancat.h"

#include "base/settings.h"
#include "geometry/index/costs.h"
#include "geometry/join/paths.h"
#include "geometry/join/planner.h"

static set_join_pathlist_hook_type next_join_hook;
static set_rel_pathlist_hook_type next_table_hook;
static get_relation_info_hook_type next_catalog_hook;

static void
add_join_paths(PlannerInfo *root, RelOptInfo *join, RelOptInfo *left, RelOptInfo *right,
               JoinType type, JoinPathExtraData *extra)
{
    if (next_join_hook != NULL)
        next_join_hook(root, join, left, right, type, extra);
    if (setting_spatial_join)
        add_spatial_join_paths(root, join, left, right, type, extra);
}

static void
add_table_paths(PlannerInfo *root, RelOptInfo *table, Index index, RangeTblEntry *entry)
{
    if (next_table_hook != NULL)
        next_table_hook(root, table, index, entry);
    if (setting_spatial_join)
        add_spatial_lookup_path(root, table, entry);
}

static void
adjust_indexes(PlannerInfo *root, Oid relation, bool is_parent, RelOptInfo *table)
{
    if (next_catalog_hook != NULL)
        next_catalog_hook(root, relation, is_parent, table);
    correct_index_costs(table);
}

void
spatial_joins_install(void)
{
    RegisterCustomScanMethods(&spatial_join_methods);
    RegisterCustomScanMethods(&spatial_lookup_methods);
    next_join_hook = set_join_pathlist_hook;
    set_join_pathlist_hook = add_join_paths;
    next_table_hook = set_rel_pathlist_hook;
    set_rel_pathlist_hook = add_table_paths;
    next_catalog_hook = get_relation_info_hook;
    get_relation_info_hook = adjust_indexes;
}

/* For the functions that need no other support. Being called is all that it is for. */
SQL_FUNCTION(geometry_join_support)
{
    PG_RETURN_POINTER(NULL);
}
