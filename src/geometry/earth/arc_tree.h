/*
 * arc_tree.h: a lon/lat geometry as unit vectors, under a binary tree of spherical caps.
 *
 * A leaf is a short run of one path. Leaves are joined into their path, rings into their polygon,
 * and points, lines and polygons into the whole. A cap covers all below it, the inside of rings
 * too.
 */
#ifndef GEOMETRY_ARC_TREE_H
#define GEOMETRY_ARC_TREE_H

#include "geometry/earth/sphere.h"
#include "geometry/operand.h"

/* A cap is under a hemisphere, or else the whole sphere. */
typedef struct Cap
{
    Vector centre;
    double radius; /* the chord from the centre to the rim */
} Cap;

#define WHOLE_SPHERE_RADIUS 2.0

typedef enum ArcNodeFlag
{
    ARC_LEAF = 1,
    ARC_PATH = 2,             /* the top of a point, line or ring */
    ARC_POLYGON = 4,          /* the top of a polygon */
    ARC_HAS_AREA = 8,         /* is a ring, or has one below it */
    ARC_HOLDS_NORTH_POLE = 16 /* of a ring */
} ArcNodeFlag;

typedef struct ArcNode
{
    Cap cap;
    double half_cosine; /* of half the angle from the centre to the rim */
    int32 low, high;    /* the first and last vertex of a leaf; otherwise the two nodes below */
    int32 flags;
} ArcNode;

/* In the space around the unit sphere, and rounded outwards. */
typedef struct SpaceBox
{
    float low[3], high[3];
} SpaceBox;

/* May hold pointers into itself, so it cannot be copied. */
typedef struct ArcTree
{
    const Geometry *geometry;
    Points points;
    const Vector *vertices; /* one for each of the points */
    const ArcNode *nodes;
    const ArcNode *root;
    bool has_ambiguous_edge; /* as sphere_ambiguous_edge finds them */
    SpaceBox *box; /* room for a caller to keep it, all zeros at first; NULL for a point */
    Vector only_vertex;
    ArcNode only_node;
} ArcTree;

/* The geometry must not be empty. */
extern void arc_tree_build(ArcTree *tree, const Geometry *geometry);

/* The same through the cache, and valid for as long as what the operand has from it. */
extern void arc_tree_open(ArcTree *tree, Operand *operand);

/* A place that belongs to no geometry. Its tree has no points. */
extern void arc_tree_of_place(ArcTree *tree, Vector place);

/* Whether a place is inside a polygon. On a ring, the answer may be either. */
extern bool arc_tree_encloses(const ArcTree *tree, Vector place, const double *lon_lat);

static inline const ArcNode *
arc_node_low(const ArcTree *tree, const ArcNode *node)
{
    return &tree->nodes[node->low];
}

static inline const ArcNode *
arc_node_high(const ArcTree *tree, const ArcNode *node)
{
    return &tree->nodes[node->high];
}

static inline bool
caps_meet(Cap a, Cap b)
{
    double reach = a.radius + b.radius + TOUCHING_CHORD;

    return chord_squared(a.centre, b.centre) <= reach * reach;
}

/* The least cap around an arc. */
static inline Cap
cap_of_arc(Vector from, Vector to)
{
    Vector centre = vector_unit(vector_add(from, to));

    return (Cap){centre, fmax(chord_between(centre, from), chord_between(centre, to))};
}

/* A cap around two others. */
extern Cap caps_union(Cap a, Cap b);

#endif
