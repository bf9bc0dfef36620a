/*
 * costs.c: adds the cost of descending a GiST index.
 *
 * PostgreSQL charges for a descent as if it were a binary search. But GiST calls the operator class
 * for every entry of each page that it visits, so a join that searches once for each of many rows
 * looks several times cheaper than it is.
 */
#include "graticule.h"

#include "catalog/namespace.h"
#include "catalog/pg_am.h"
#include "optimizer/optimizer.h"
#include "utils/index_selfuncs.h"

#include "geometry/geometry.h"
#include "geometry/index/costs.h"

/* Boxes overlap, so a search enters more than one page of a level. */
#define PAGES_PER_LEVEL 1.5

/* An ordered search also computes a distance for each entry, and queues it. */
#define ORDERED_SEARCH_FACTOR 2

double
index_entries_tested(const IndexOptInfo *index)
{
    double fanout = Max(index->tuples / Max(index->pages, 1), 2);
    double levels = Max(log(Max(index->tuples, 1)) / log(fanout), 1);

    return Min(levels * fanout * PAGES_PER_LEVEL, index->tuples);
}

static void
estimate_search(PlannerInfo *root, IndexPath *path, double loops, Cost *startup, Cost *total,
                Selectivity *selectivity, double *correlation, double *pages)
{
    Cost descent = index_entries_tested(path->indexinfo) *
                   (cpu_index_tuple_cost + cpu_operator_cost) *
                   (path->indexorderbys != NIL ? ORDERED_SEARCH_FACTOR : 1);

    gistcostestimate(root, path, loops, startup, total, selectivity, correlation, pages);
    *startup += descent;
    *total += descent;
}

void
correct_index_costs(RelOptInfo *table)
{
    ListCell *cell;

    foreach (cell, table->indexlist)
    {
        IndexOptInfo *index = lfirst(cell);

        if (index->relam == GIST_AM_OID && OidIsValid(get_namespace_oid("graticule", true)) &&
            (index->opcintype[0] == geometry_type_oid() ||
             index->opcintype[0] == geography_type_oid()))
            index->amcostestimate = estimate_search;
    }
}
