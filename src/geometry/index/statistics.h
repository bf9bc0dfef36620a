/* statistics.h: estimates of how many rows a spatial condition passes. */
#ifndef GEOMETRY_STATISTICS_H
#define GEOMETRY_STATISTICS_H

#include "nodes/pathnodes.h"

/*
 * The share of rows, or of pairs of rows, for which the boxes of the first two arguments come
 * within margin of each other. A join has its SpecialJoinInfo; a restriction has NULL.
 */
extern double estimate_overlap(PlannerInfo *root, List *arguments, double margin,
                               SpecialJoinInfo *join);

#endif
