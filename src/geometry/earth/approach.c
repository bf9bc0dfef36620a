/* approach.c: nearest places on a sphere, by descending two trees of caps together. */
#include "graticule.h"

#include "geometry/earth/approach.h"

typedef struct Search
{
    const ArcTree *a, *b;
    Approach *best;
    double enough;
    bool has_found;
    double reach;       /* the chord to beat */
    double half_cosine; /* of half its angle */
} Search;

bool
arc_foot(Vector from, Vector to, Vector point, Vector *foot)
{
    Vector along = vector_subtract(to, from);
    Vector from_start = vector_subtract(point, from);
    Vector from_end = vector_subtract(point, to);
    double bend = vector_dot(along, along) / 4;

    if (bend < TOUCHING_CHORD * TOUCHING_CHORD)
        return false;

    /* These are the point's parts along the tangents at the ends, in terms that do not cancel. */
    if (!(vector_dot(from_start, along) > bend * vector_dot(from_start, from_start) &&
          -vector_dot(from_end, along) > bend * vector_dot(from_end, from_end)))
        return false;

    Vector normal = arc_normal(from, to);
    Vector flat = vector_add_scaled(point, normal, -vector_dot(from_start, normal));

    /* From the pole of its circle, all of an arc is as near as its ends. */
    *foot = vector_unit(flat);
    return vector_dot(flat, flat) > TOUCHING_CHORD;
}

bool
arcs_cross(const Vector *a, const Vector *b, Vector *crossing)
{
    Vector normal = vector_cross(a[0], vector_subtract(a[1], a[0]));
    double start = vector_dot(normal, vector_subtract(b[0], a[0]));
    double end = vector_dot(normal, vector_subtract(b[1], a[0]));
    Vector foot;

    if (!(start * end < 0))
        return false;
    *crossing =
        vector_unit(vector_add_scaled(b[0], vector_subtract(b[1], b[0]), start / (start - end)));
    return arc_foot(a[0], a[1], *crossing, &foot);
}

static void
set_reach(Search *search, double chord)
{
    search->reach = chord;
    search->half_cosine = chord < 2 ? sqrt(1 - chord * chord / 4) : 0;
}

static inline bool
is_settled(const Search *search)
{
    return search->has_found && search->reach <= search->enough;
}

/* Adds the angles of the radii and the reach, through the sines and cosines of their halves. */
static inline bool
is_in_reach(const Search *search, const ArcNode *a, const ArcNode *b, double between_squared)
{
    double sine = (a->cap.radius * b->half_cosine + b->cap.radius * a->half_cosine) / 2;
    double cosine = a->half_cosine * b->half_cosine - a->cap.radius * b->cap.radius / 4;
    double span = 2 * sine * search->half_cosine + cosine * search->reach;

    return between_squared <= span * span ||
           !(2 * cosine * search->half_cosine - sine * search->reach > 0);
}

static inline void
consider(Search *search, Spot own, Spot other, bool own_is_b)
{
    double squared = chord_squared(own.at, other.at);

    if (search->has_found && !(squared < search->reach * search->reach))
        return;
    if (sqrt(squared) > search->reach)
        return;
    set_reach(search, sqrt(squared));
    search->has_found = true;
    *search->best = (Approach){own_is_b ? other : own, own_is_b ? own : other,
                               search->reach <= TOUCHING_CHORD ? 0 : search->reach};
}

/* Arcs that do not cross are nearest at an end of one of them. */
static void
compare_vertices(Search *search, const ArcNode *own, const ArcNode *other, bool own_is_b)
{
    const Vector *vertices = (own_is_b ? search->b : search->a)->vertices;
    const Vector *ends = (own_is_b ? search->a : search->b)->vertices;

    for (int i = own->low; i <= own->high; i++)
    {
        Spot spot = {vertices[i], i, true};
        Vector foot;

        if (!is_in_reach(search, &(ArcNode){.half_cosine = 1}, other,
                         chord_squared(spot.at, other->cap.centre)))
            continue;
        for (int j = other->low; !own_is_b && j <= other->high; j++)
            consider(search, spot, (Spot){ends[j], j, true}, own_is_b);
        for (int j = other->low; j < other->high && !is_settled(search); j++)
            if (arc_foot(ends[j], ends[j + 1], spot.at, &foot))
                consider(search, spot, (Spot){foot, j, false}, own_is_b);
    }
}

static void
compare_leaves(Search *search, const ArcNode *a, const ArcNode *b)
{
    Vector crossing;

    CHECK_FOR_INTERRUPTS();
    compare_vertices(search, a, b, false);
    if (a->low == a->high)
        return;
    compare_vertices(search, b, a, true);
    if (!caps_meet(a->cap, b->cap))
        return;
    for (int i = a->low; i < a->high && !is_settled(search); i++)
        for (int j = b->low; j < b->high; j++)
            if (arcs_cross(&search->a->vertices[i], &search->b->vertices[j], &crossing))
                consider(search, (Spot){crossing, i}, (Spot){crossing, j}, false);
}

static void
compare_nodes(Search *search, const ArcNode *a, const ArcNode *b)
{
    if (a->flags & b->flags & ARC_LEAF)
    {
        compare_leaves(search, a, b);
        return;
    }

    bool splits_a =
        (b->flags & ARC_LEAF) || (!(a->flags & ARC_LEAF) && a->cap.radius > b->cap.radius);
    const ArcTree *tree = splits_a ? search->a : search->b;
    const ArcNode *kept = splits_a ? b : a;
    const ArcNode *halves[] = {arc_node_low(tree, splits_a ? a : b),
                               arc_node_high(tree, splits_a ? a : b)};
    double squared[] = {chord_squared(halves[0]->cap.centre, kept->cap.centre),
                        chord_squared(halves[1]->cap.centre, kept->cap.centre)};
    int half = sqrt(squared[1]) - halves[1]->cap.radius < sqrt(squared[0]) - halves[0]->cap.radius;

    for (int i = 0; i < 2 && !is_settled(search); i++, half = !half)
        if (is_in_reach(search, halves[half], kept, squared[half]))
            compare_nodes(search, splits_a ? halves[half] : a, splits_a ? b : halves[half]);
}

bool
find_path_approach(const ArcTree *a, const ArcTree *b, ChordRange range, Approach *approach)
{
    Search search = {a, b, approach, Max(range.enough, TOUCHING_CHORD)};

    set_reach(&search, range.limit >= 2 ? 3 : Max(range.limit, TOUCHING_CHORD));
    if (is_in_reach(&search, a->root, b->root,
                    chord_squared(a->root->cap.centre, b->root->cap.centre)))
        compare_nodes(&search, a->root, b->root);
    if (!search.has_found)
        *approach = (Approach){.on_a.vertex = -1, .on_b.vertex = -1, .chord = INFINITY};
    return search.has_found;
}

void
spot_lon_lat(const ArcTree *tree, Spot spot, double *lon_lat)
{
    const double *vertex =
        spot.is_vertex && tree->geometry != NULL ? points_at(tree->points, spot.vertex) : NULL;

    if (vertex != NULL && fabs(vertex[1]) <= 90)
        memcpy(lon_lat, vertex, 2 * sizeof(double));
    else
        vector_to_lon_lat(spot.at, lon_lat);
}

/* Looks for a path below a node of the inner tree that starts inside a polygon of the outer. */
static bool
find_start_inside(const ArcTree *outer, const ArcTree *inner, const ArcNode *node, Spot *start)
{
    double lon_lat[2];

    if (!(outer->root->flags & ARC_HAS_AREA) || !caps_meet(outer->root->cap, node->cap))
        return false;
    if (!(node->flags & ARC_PATH))
        return find_start_inside(outer, inner, arc_node_low(inner, node), start) ||
               find_start_inside(outer, inner, arc_node_high(inner, node), start);
    while (!(node->flags & ARC_LEAF))
        node = arc_node_low(inner, node);
    *start = (Spot){inner->vertices[node->low], node->low, true};
    spot_lon_lat(inner, *start, lon_lat);
    return arc_tree_encloses(outer, start->at, lon_lat);
}

bool
find_approach(const ArcTree *a, const ArcTree *b, ChordRange range, Approach *approach)
{
    Spot start;

    if (find_start_inside(a, b, b->root, &start))
        *approach = (Approach){{start.at, -1}, start};
    else if (find_start_inside(b, a, a->root, &start))
        *approach = (Approach){start, {start.at, -1}};
    else
        return find_path_approach(a, b, range, approach);
    return true;
}
