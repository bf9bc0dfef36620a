/* row_tree.h: as many rows as fit in work_mem, under a packed tree. */
#ifndef GEOMETRY_JOIN_ROW_TREE_H
#define GEOMETRY_JOIN_ROW_TREE_H

#include "geometry/join/rows.h"

/* What a row costs beside its bytes. Its pointer is in an array that grows by half. */
#define ROW_OVERHEAD (PACKED_BYTES_PER_ITEM + PACKED_SORT_BYTES_PER_ITEM + 12)

typedef struct RowTree
{
    Arena arena;
    Row **rows; /* in the tree's order, once it is built */
    uint32 count, capacity;
    PackedTree tree;
    Size peak_bytes;
} RowTree;

/* The SRIDs of some rows. */
#define NO_SRID (-1)
#define MIXED_SRIDS (-2)

static inline int32
srids_with(int32 srids, const Row *row)
{
    if (row->kind == KEY_NULL || srids == row->srid)
        return srids;
    return srids == NO_SRID ? row->srid : MIXED_SRIDS;
}

/* The bytes that a tree may have; the rest of work_mem is for a batch of probes. */
extern Size row_tree_limit(void);
extern Size probe_batch_limit(void);

/* About how many bytes rows of a plan's width would take. */
extern double row_tree_estimate(double rows, int width);

extern void row_tree_init(RowTree *tree);
extern void row_tree_clear(RowTree *tree);

/* Takes a row that was made in the tree's arena. False if the tree is now over its limit. */
extern bool row_tree_add(RowTree *tree, Row *row);

extern void row_tree_build(RowTree *tree);

/* The most bytes that it has held. */
extern Size row_tree_peak(RowTree *tree);

#endif
