/* arc_tree.c: builds trees of caps, and finds whether their polygons hold a place. */
#include "graticule.h"

#include <float.h>

#include "geometry/earth/arc_tree.h"

#define ARCS_PER_LEAF 8

/* Just under a quarter turn. A larger cap need not hold the arcs between its points. */
#define MAX_CAP_RADIUS 1.41

/* Covers the rounding of a radius and of the tests on it. */
#define CAP_MARGIN 2e-15

/* What the cache keeps, in one piece. The nodes follow the vertices, and the root is the last. */
typedef struct Block
{
    int node_count;
    bool has_ambiguous_edge;
    SpaceBox box;
    Vector vertices[FLEXIBLE_ARRAY_MEMBER];
} Block;

typedef struct Growth
{
    Vector *vertices;
    ArcNode *nodes;
    int node_count;
} Growth;

/* A node that waits to be joined to others. */
typedef struct Member
{
    Cap cap;
    int node;
} Member;

#define ST_SORT sort_members
#define ST_ELEMENT_TYPE Member
#define ST_COMPARE_ARG_TYPE Vector
#define ST_COMPARE(a, b, axis)                                                                     \
    ((vector_dot((a)->cap.centre, *(axis)) > vector_dot((b)->cap.centre, *(axis))) -               \
     (vector_dot((a)->cap.centre, *(axis)) < vector_dot((b)->cap.centre, *(axis))))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static Cap
make_cap(Vector centre, double radius)
{
    if (radius < MAX_CAP_RADIUS && vector_dot(centre, centre) > 0.5)
        return (Cap){centre, radius + CAP_MARGIN};
    return (Cap){{0, 0, 1}, WHOLE_SPHERE_RADIUS};
}

static Member
add_node(Growth *growth, Cap cap, int low, int high, int flags)
{
    growth->nodes[growth->node_count] =
        (ArcNode){cap, sqrt(1 - cap.radius * cap.radius / 4), low, high, flags};
    return (Member){cap, growth->node_count++};
}

static Member
add_leaf(Growth *growth, int first, int last)
{
    Vector centre = vector_unit(vector_add(growth->vertices[first], growth->vertices[last]));
    double farthest = 0;

    for (int i = first; i <= last; i++)
        farthest = Max(farthest, chord_squared(centre, growth->vertices[i]));
    return add_node(growth, make_cap(centre, sqrt(farthest)), first, last, ARC_LEAF);
}

/* Also gives the axis along which the members are most spread out. */
static Cap
cap_of_members(const Member *members, int count, Vector *axis)
{
    Vector low = {INFINITY, INFINITY, INFINITY};
    Vector high = vector_scale(low, -1);
    double radius = 0;

    for (int i = 0; i < count; i++)
    {
        Vector at = members[i].cap.centre;
        double reach = members[i].cap.radius;

        low =
            (Vector){Min(low.x, at.x - reach), Min(low.y, at.y - reach), Min(low.z, at.z - reach)};
        high = (Vector){Max(high.x, at.x + reach), Max(high.y, at.y + reach),
                        Max(high.z, at.z + reach)};
    }

    Vector centre = vector_unit(vector_add(low, high));
    Vector size = vector_subtract(high, low);

    for (int i = 0; i < count; i++)
    {
        double reach = chord_between(centre, members[i].cap.centre) + members[i].cap.radius;

        radius = Max(radius, reach);
    }
    *axis = size.x >= Max(size.y, size.z) ? (Vector){1, 0, 0}
            : size.y >= size.z            ? (Vector){0, 1, 0}
                                          : (Vector){0, 0, 1};
    return make_cap(centre, radius);
}

Cap
caps_union(Cap a, Cap b)
{
    return cap_of_members((Member[]){{a}, {b}}, 2, &(Vector){0});
}

/* The leaves of a path stay in order. Other members are parted by where they lie. */
static Member
join(Growth *growth, Member *members, int count, bool keeps_order)
{
    Vector axis;

    if (count == 1)
        return members[0];
    CHECK_FOR_INTERRUPTS();

    Cap cap = cap_of_members(members, count, &axis);

    if (!keeps_order && count > 2)
        sort_members(members, count, &axis);

    int low = join(growth, members, count / 2, keeps_order).node;
    int high = join(growth, members + count / 2, count - count / 2, keeps_order).node;

    return add_node(growth, cap, low, high,
                    (growth->nodes[low].flags | growth->nodes[high].flags) & ARC_HAS_AREA);
}

static int
leaf_count(Shape path)
{
    return Max(1, (path.count + ARCS_PER_LEAF - 2) / ARCS_PER_LEAF);
}

/* Here and below, room has a place for each leaf of the shape. */
static Member
add_path(Growth *growth, Shape path, Member *room)
{
    int count = leaf_count(path);
    int last = (int) path.first + path.count - 1;

    for (int i = 0, first = (int) path.first; i < count; i++, first += ARCS_PER_LEAF)
        room[i] = add_leaf(growth, first, Min(first + ARCS_PER_LEAF, last));

    Member top = join(growth, room, count, true);
    ArcNode *node = &growth->nodes[top.node];

    node->flags |= ARC_PATH;
    if (path.type == GEOMETRY_RING)
        node->flags |=
            ARC_HAS_AREA |
            (sphere_ring_holds_north_pole(shape_points(path)) ? ARC_HOLDS_NORTH_POLE : 0);
    return top;
}

static Member
add_element(Growth *growth, Shape element, Member *room)
{
    int count = 0;

    if (element.type != GEOMETRY_POLYGON)
        return add_path(growth, element, room);
    for (int i = 0; i < element.count; i++)
        if (shape_part(element, i).count > 0)
        {
            room[count] = add_path(growth, shape_part(element, i), room + count);
            count++;
        }

    Member top = join(growth, room, count, false);

    growth->nodes[top.node].flags |= ARC_POLYGON;
    return top;
}

static void *
build_block(const Geometry *geometry, Size *size)
{
    Points points = geometry_points(geometry);
    bool is_wide = box_spans_hemisphere(geometry_box(geometry));
    bool has_ambiguous_edge = false;
    size_t leaves = 0;
    int count = 0;
    ShapeWalk walk;
    Shape shape;

    for (walk_paths(&walk, geometry_shape(geometry)); walk_next(&walk, &shape);)
    {
        leaves += leaf_count(shape);
        has_ambiguous_edge |= is_wide && sphere_ambiguous_edge(shape) != NULL;
    }
    *size = sizeof(Block) + points.count * sizeof(Vector) + (2 * leaves - 1) * sizeof(ArcNode);

    Block *block = palloc_extended(*size, MCXT_ALLOC_HUGE);
    Member *members = palloc_extended(leaves * sizeof(Member), MCXT_ALLOC_HUGE);
    Growth growth = {block->vertices, (ArcNode *) (block->vertices + points.count)};

    for (int i = 0; i < points.count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        block->vertices[i] = vector_of(points_at(points, i));
    }
    for (walk_elements(&walk, geometry_shape(geometry)); walk_next(&walk, &shape); count++)
        members[count] = add_element(&growth, shape, members + count);
    join(&growth, members, count, false);
    pfree(members);
    block->node_count = growth.node_count;
    block->has_ambiguous_edge = has_ambiguous_edge;
    block->box = (SpaceBox){{0}};
    return block;
}

void
arc_tree_of_place(ArcTree *tree, Vector place)
{
    tree->geometry = NULL;
    tree->points = (Points){NULL};
    tree->only_vertex = place;
    tree->only_node = (ArcNode){{place, 0}, 1, 0, 0, ARC_LEAF | ARC_PATH};
    tree->vertices = &tree->only_vertex;
    tree->nodes = tree->root = &tree->only_node;
    tree->has_ambiguous_edge = false;
    tree->box = NULL;
}

/* A point needs no block. */
static void
attach(ArcTree *tree, const Geometry *geometry, Block *block)
{
    Points points = geometry_points(geometry);

    if (block == NULL)
        arc_tree_of_place(tree, vector_of(points.ordinates));
    else
    {
        tree->vertices = block->vertices;
        tree->nodes = (const ArcNode *) (block->vertices + points.count);
        tree->root = &tree->nodes[block->node_count - 1];
        tree->has_ambiguous_edge = block->has_ambiguous_edge;
        tree->box = &block->box;
    }
    tree->geometry = geometry;
    tree->points = points;
}

void
arc_tree_build(ArcTree *tree, const Geometry *geometry)
{
    bool is_point = geometry_type(geometry) == GEOMETRY_POINT;

    attach(tree, geometry, is_point ? NULL : build_block(geometry, &(Size){0}));
}

void
arc_tree_open(ArcTree *tree, Operand *operand)
{
    if (geometry_type(operand->head) == GEOMETRY_POINT)
        attach(tree, operand->head, NULL);
    else
        attach(tree, operand_geometry(operand), operand_derived(operand, build_block));
}

/* The meridian from a place up to the north pole. */
typedef struct Ray
{
    const ArcTree *tree;
    Vector place;
    const double *lon_lat;
    double x, y; /* the direction of its longitude */
} Ray;

static inline bool
ray_nears(const Ray *ray, Cap cap)
{
    return fabs(ray->x * cap.centre.y - ray->y * cap.centre.x) <= cap.radius + TOUCHING_CHORD &&
           cap.centre.z + cap.radius >= ray->place.z &&
           ray->x * cap.centre.x + ray->y * cap.centre.y >= -cap.radius;
}

/* Each vertex counts as being on one side of the meridian, for both of its edges alike. */
static inline bool
edge_spans_longitude(const double *from, const double *to, double longitude)
{
    if (likely(fabs(from[0] - longitude) < 90 && fabs(to[0] - longitude) < 90))
        return (from[0] > longitude) != (to[0] > longitude);

    double wraps = rint((edge_sweep(from, to) - (to[0] - from[0])) / 360);

    return fmod(ceil((to[0] - longitude) / 360) - ceil((from[0] - longitude) / 360) + wraps, 2) !=
           0;
}

static bool
edge_crosses_ray(const Ray *ray, int index)
{
    const double *from = points_at(ray->tree->points, index);
    const double *to = points_at(ray->tree->points, index + 1);

    if (!edge_spans_longitude(from, to, ray->lon_lat[0]))
        return false;
    if (is_pole(from) || is_pole(to))
        return (is_pole(from) ? from[1] : to[1]) > 0;

    Vector start = ray->tree->vertices[index];
    Vector along = vector_subtract(ray->tree->vertices[index + 1], start);
    Vector offset = vector_subtract(ray->place, start);
    double side = vector_dot(vector_cross(start, along), offset);

    if (fabs(side) > 4 * DBL_EPSILON * (vector_length(along) + vector_length(offset)))
        return side * edge_sweep(from, to) < 0;

    /* The edge runs along the meridian, as far as rounding can tell, and perhaps over a pole. */
    bool starts_on_it = fabs(remainder(from[0] - ray->lon_lat[0], 360)) < 90;

    return (starts_on_it ? from[1] : to[1]) > ray->lon_lat[1];
}

static bool
crosses_oddly(const Ray *ray, const ArcNode *node)
{
    bool is_odd = false;

    if (!ray_nears(ray, node->cap))
        return false;
    if (!(node->flags & ARC_LEAF))
        return crosses_oddly(ray, arc_node_low(ray->tree, node)) !=
               crosses_oddly(ray, arc_node_high(ray->tree, node));
    for (int i = node->low; i < node->high; i++)
        is_odd ^= edge_crosses_ray(ray, i);
    return is_odd;
}

/* A polygon holds what an odd number of its rings do, and the whole what any polygon does. */
static bool
node_encloses(const Ray *ray, const ArcNode *node, bool in_polygon)
{
    if (!(node->flags & ARC_HAS_AREA) || !caps_meet(node->cap, (Cap){ray->place}))
        return false;
    if (node->flags & ARC_PATH)
        return crosses_oddly(ray, node) != ((node->flags & ARC_HOLDS_NORTH_POLE) != 0);
    in_polygon |= (node->flags & ARC_POLYGON) != 0;

    bool low = node_encloses(ray, arc_node_low(ray->tree, node), in_polygon);

    return (low && !in_polygon) ||
           low != node_encloses(ray, arc_node_high(ray->tree, node), in_polygon);
}

bool
arc_tree_encloses(const ArcTree *tree, Vector place, const double *lon_lat)
{
    double from_axis = sqrt(place.x * place.x + place.y * place.y);
    Ray ray = {tree, place, lon_lat, 1, 0};

    CHECK_FOR_INTERRUPTS();
    if (from_axis > 0)
    {
        ray.x = place.x / from_axis;
        ray.y = place.y / from_axis;
    }
    return node_encloses(&ray, tree->root, false);
}
