/* scan.h: the plan node that reads a function in FROM one row at a time. */
#ifndef ENGINE_SQL_SCAN_H
#define ENGINE_SQL_SCAN_H

#include "nodes/extensible.h"

/*
 * A plan of these methods scans no relation. Its custom_exprs hold the FuncExpr, and its
 * custom_scan_tlist the function's columns, then any ordinality, then perhaps a whole-row Var.
 * The first have their declared names.
 */
extern const CustomScanMethods query_scan_methods;

/* The items of its custom_private. */
typedef enum QueryScanItem
{
    QUERY_SCAN_ALIAS, /* a String */
    QUERY_SCAN_NAMES, /* Strings: the names of the columns in the statement, ordinality included */
    QUERY_SCAN_DECLARED /* Strings: the names that the function fills; NIL if it gives a scalar */
} QueryScanItem;

#endif
