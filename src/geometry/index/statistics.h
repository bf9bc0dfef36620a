/* statistics.h: estimates of how many rows a spatial condition passes. */
#ifndef GEOMETRY_STATISTICS_H
#define GEOMETRY_STATISTICS_H

#include "nodes/pathnodes.h"

#include "geometry/box.h"

/*
 * The share of rows, or of pairs of rows, for which the boxes of the first two arguments come
 * within margin of each other. A join has its SpecialJoinInfo; a restriction has NULL.
 */
extern double estimate_overlap(PlannerInfo *root, List *arguments, double margin,
                               SpecialJoinInfo *join);

/* The box around the rows that ANALYZE last sampled; EMPTY_BOX if there were none. */
extern Box analyzed_extent(Oid relation, AttrNumber column, bool with_children);

#endif
