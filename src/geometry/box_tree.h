/*
 * box_tree.h: the index that a large shape carries.
 *
 * A tree is its leaf boxes, then a level of boxes over each TREE_FANOUT of those, and so on up to
 * one. The leaves of a line or ring cover runs of RUN_SEGMENTS consecutive segments. The leaves of
 * a polygon or collection are its parts in Hilbert order, and their numbers follow the boxes.
 * The boxes cover points only, and not the bulge of an arc.
 */
#ifndef GEOMETRY_BOX_TREE_H
#define GEOMETRY_BOX_TREE_H

#include "geometry/geometry.h"

#define RUN_SEGMENTS 16
#define TREE_FANOUT 8
#define TREE_MAX_LEVELS 11

/* Below these sizes, reading the whole shape is as quick as a search. */
#define MIN_INDEXED_POINTS (3 * RUN_SEGMENTS)
#define MIN_INDEXED_PARTS 6
#define MIN_INDEXED_MULTIPOINT 32

typedef struct BoxTree
{
    const FloatBox *boxes;
    int level_count;
    uint32 level_start[TREE_MAX_LEVELS + 1]; /* the leaves first; the last ends the boxes */
} BoxTree;

/* Whether a shape with so many points or parts has a tree. */
static inline bool
box_tree_is_due(GeometryType type, int count)
{
    if (type_has_points(type))
        return count >= MIN_INDEXED_POINTS;
    return count >= (type == GEOMETRY_MULTIPOINT ? MIN_INDEXED_MULTIPOINT : MIN_INDEXED_PARTS);
}

/* The bytes of the tree of a shape with so many points or parts; 0 if it gets none. */
extern size_t box_tree_size(GeometryType type, int count);

/* Fills in the trees of a shape and of all its parts. Returns its exact box. */
extern Box box_tree_fill(Shape shape);

/* The shape must have a tree. */
extern void box_tree_open(BoxTree *tree, Shape shape);

static inline Box
box_tree_box(const BoxTree *tree, int level, int index)
{
    return box_from_float(tree->boxes[tree->level_start[level] + index]);
}

/* The boxes below one that is not a leaf run from index * TREE_FANOUT to just before this. */
static inline int
box_tree_children_end(const BoxTree *tree, int level, int index)
{
    return Min((index + 1) * TREE_FANOUT,
               (int) (tree->level_start[level] - tree->level_start[level - 1]));
}

/* The points of one leaf of a line or ring. Neighbouring runs share a point. */
static inline Points
path_run(Points points, int leaf)
{
    int first = leaf * RUN_SEGMENTS;

    return points_slice(points, first, Min(RUN_SEGMENTS + 1, points.count - first));
}

/* The part that one leaf of a polygon or collection stands for. */
static inline int
box_tree_part(const BoxTree *tree, int leaf)
{
    return ((const int32 *) (tree->boxes + tree->level_start[tree->level_count]))[leaf];
}

/* A box that covers a shape, found without reading a large one. It may not be tight. */
extern Box shape_rough_box(Shape shape);

/* Finds what may meet a box in a shape: all of it, where there is no tree. */
typedef struct BoxSearch
{
    Shape shape;
    Box box;
    BoxTree tree;
    int pending_count;
    struct
    {
        int level, index;
    } pending[TREE_MAX_LEVELS * TREE_FANOUT];
    int next; /* without a tree */
} BoxSearch;

extern void box_search_begin(BoxSearch *search, Shape shape, Box box);

/* In a point, line or ring: runs of points, in order. */
extern bool box_search_next_run(BoxSearch *search, Points *run);

/* In a polygon or collection: the numbers of parts, in no particular order. */
extern bool box_search_next_part(BoxSearch *search, int *part);

#endif
