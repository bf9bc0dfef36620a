/* nodes.h: what the planner tells the executor about the two plan nodes. */
#ifndef GEOMETRY_JOIN_NODES_H
#define GEOMETRY_JOIN_NODES_H

#include "geometry/join/pair_test.h"

/*
 * Spatial Join. Its plans are the probing side and the tree's side, whose columns make up its
 * custom_scan_tlist. Its qual is for the rows that an outer join gives.
 */
extern const CustomScanMethods spatial_join_methods;

typedef enum JoinNumber
{
    JOIN_NUMBER_TYPE = TEST_NUMBER_COUNT, /* JOIN_INNER, JOIN_LEFT, JOIN_SEMI or JOIN_ANTI */
    JOIN_NUMBER_TREE_IS_LEFT
} JoinNumber;

/*
 * Spatial Lookup, for a table that a correlated subquery searches again and again. Its plans are
 * the usual search, and a scan of all the rows for a tree. The second's columns are its
 * custom_scan_tlist, and the first's begin with those that its target list needs.
 */
extern const CustomScanMethods spatial_lookup_methods;

/* These are NULL unless the condition is a distance, and may be then. */
typedef enum LookupExpression
{
    LOOKUP_LIMIT = TEST_EXPRESSION_COUNT,
    LOOKUP_OFFSET,
    LOOKUP_RADIUS,  /* beyond which the filters pass nothing */
    LOOKUP_TIE_KEYS /* a List: the rest of ORDER BY */
} LookupExpression;

typedef enum LookupNumber
{
    LOOKUP_SHARED_COLUMNS = TEST_NUMBER_COUNT,
    LOOKUP_SEARCHES_BEFORE_TREE,
    LOOKUP_INDEX,     /* that can be searched directly for the nearest rows, or InvalidOid */
    LOOKUP_TIE_ORDERS /* and on: for each tie key, its operator and whether nulls come first */
} LookupNumber;

#endif
