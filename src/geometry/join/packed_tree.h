/*
 * packed_tree.h: an R-tree in memory, built once from boxes in Hilbert order.
 *
 * Boxes meet when their sides compare so. Thus WHOLE_PLANE meets even EMPTY_BOX, and a box of NaNs
 * meets nothing.
 */
#ifndef GEOMETRY_JOIN_PACKED_TREE_H
#define GEOMETRY_JOIN_PACKED_TREE_H

#include "geometry/box.h"

#define NO_BOX ((FloatBox){NAN, NAN, NAN, NAN})

#define PACKED_FANOUT 8
#define PACKED_MAX_LEVELS 11

/* What an item costs: its share of the nodes, and two keys while it is sorted. */
#define PACKED_BYTES_PER_ITEM 19
#define PACKED_SORT_BYTES_PER_ITEM 16

/* The boxes of a node's children, side by side so that one instruction compares them all. */
typedef struct PackedNode
{
    float xmin[PACKED_FANOUT], ymin[PACKED_FANOUT], xmax[PACKED_FANOUT], ymax[PACKED_FANOUT];
} PackedNode;

/* The children of node n are the nodes of the level below, or the items, from n * PACKED_FANOUT. */
typedef struct PackedTree
{
    int level_count; /* 0 if there are no items */
    PackedNode *levels[PACKED_MAX_LEVELS];
} PackedTree;

/* Each item starts with its FloatBox. Reorders them, and knows each by its new place. */
extern void packed_tree_build(PackedTree *tree, void **items, uint32 count);

#define PROBE_BATCH 256

/* Pairs of a probe and an item, or of a probe and a node that it has yet to enter. */
typedef struct Pairs
{
    int next, count;
    uint16 probes[PROBE_BATCH + PACKED_FANOUT];
    uint32 targets[PROBE_BATCH + PACKED_FANOUT];
} Pairs;

/* Takes many boxes down the tree together, a level at a time, so that no branch depends on data. */
typedef struct BatchSearch
{
    const PackedTree *tree;
    const FloatBox *probes;
    Pairs found;
    Pairs waiting[PACKED_MAX_LEVELS];
} BatchSearch;

/* For up to PROBE_BATCH boxes. To end the search for one of them early, set it to NO_BOX. */
extern void batch_search_begin(BatchSearch *search, const PackedTree *tree, const FloatBox *probes,
                               int count);

/* Refills search->found with pairs whose boxes meet, in the order of probes. False at the end. */
extern bool batch_search_next(BatchSearch *search);

/*
 * Visits, near ones first, at least the items whose boxes are within reach of a finite box. visit
 * may lower the reach, or set it below zero to stop.
 */
typedef struct NearSearch
{
    FloatBox probe;
    double reach;
    void (*visit)(struct NearSearch *search, uint32 item);
} NearSearch;

extern void near_search(NearSearch *search, const PackedTree *tree);

#endif
