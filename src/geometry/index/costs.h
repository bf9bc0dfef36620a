/* costs.h: what a search in a spatial GiST index costs. */
#ifndef GEOMETRY_INDEX_COSTS_H
#define GEOMETRY_INDEX_COSTS_H

#include "nodes/pathnodes.h"

/* How many entries one search of a GiST index looks at, on its way to the first rows. */
extern double index_entries_tested(const IndexOptInfo *index);

/* Gives the table's indexes on geometry and geography an estimator of their own. */
extern void correct_index_costs(RelOptInfo *table);

#endif
