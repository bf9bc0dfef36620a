/* nearest_rows.h: the rows of a tree that are nearest to a probe, in order. */
#ifndef GEOMETRY_JOIN_NEAREST_ROWS_H
#define GEOMETRY_JOIN_NEAREST_ROWS_H

#include "utils/sortsupport.h"

#include "geometry/join/pair_test.h"

typedef struct Neighbour
{
    double distance;
    const Row *row;
} Neighbour;

typedef struct TieKey
{
    ExprState *value;
    int16 length;
    bool by_value;
    SortSupportData order;
} TieKey;

typedef struct NearestRows
{
    NearSearch search;
    PairTest *test;
    TieKey *tie_keys;
    int tie_key_count;
    const Row *probe;
    Neighbour *found; /* during the search, a heap with the worst on top */
    uint32 next, count, wanted;
} NearestRows;

/* Rows at one distance are ordered by tie_keys. Their orders are as LOOKUP_TIE_ORDERS says. */
extern void nearest_rows_init(NearestRows *nearest, PairTest *test, PlanState *node, List *tie_keys,
                              List *orders);

/* The probe's box must be finite. So many Neighbours must fit in memory. */
extern void nearest_rows_begin(NearestRows *nearest, const Row *probe, uint32 wanted,
                               double radius);

/* Keeps a row that passes the filters and is among the best so far, and lowers search.reach. */
extern void nearest_rows_offer(NearestRows *nearest, const Row *row);

/* Offers the rows of the tree that may be wanted. */
extern void nearest_rows_search_tree(NearestRows *nearest);

extern void nearest_rows_sort(NearestRows *nearest);

/* Fills the scan slot. */
extern bool nearest_rows_next(NearestRows *nearest);

#endif
