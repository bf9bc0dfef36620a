/*
 * covers.c: whether one geography has every point of another.
 *
 * Arcs are cut into pieces where the paths of the other geography meet them. Each piece then lies
 * wholly inside, on or outside the other, so its middle speaks for it. Any uncovered area borders
 * on a piece of some ring, and is found by probing to both sides of those.
 */
#include "graticule.h"

#include "geometry/geography/geography.h"

#define PROBE_CHORD (20 * TOUCHING_CHORD)

typedef struct Cut
{
    double from_start;
    Vector at;
} Cut;

typedef struct Inspection
{
    const ArcTree *outer, *inner;
    const ArcTree *subject; /* one of those two, whose paths are being followed */
    bool is_ring;
    bool may_have_changed; /* since the last piece that was tested */
    Cut *cuts;
    int cut_count, cut_capacity;
} Inspection;

static bool
holds_place(const ArcTree *tree, Vector place)
{
    ArcTree point;

    arc_tree_of_place(&point, place);
    return find_approach(tree, &point, NO_CHORD, &(Approach){0});
}

static bool
is_uncovered_area(const Inspection *inspection, Vector place)
{
    double lon_lat[2];

    vector_to_lon_lat(place, lon_lat);
    return arc_tree_encloses(inspection->inner, place, lon_lat) &&
           !arc_tree_encloses(inspection->outer, place, lon_lat);
}

static bool
piece_passes(const Inspection *inspection, Vector from, Vector to, Vector normal)
{
    Vector middle = vector_unit(vector_add(from, to));

    if (inspection->subject == inspection->inner && !holds_place(inspection->outer, middle))
        return false;
    return !inspection->is_ring || chord_between(from, to) < 4 * PROBE_CHORD ||
           (!is_uncovered_area(inspection, vector_add_scaled(middle, normal, PROBE_CHORD)) &&
            !is_uncovered_area(inspection, vector_add_scaled(middle, normal, -PROBE_CHORD)));
}

static void
add_cut(Inspection *inspection, const Vector *arc, Vector at)
{
    if (inspection->cut_count == inspection->cut_capacity)
    {
        inspection->cut_capacity *= 2;
        inspection->cuts = repalloc_huge(inspection->cuts, inspection->cut_capacity * sizeof(Cut));
    }
    inspection->cuts[inspection->cut_count++] = (Cut){chord_squared(arc[0], at), at};
}

/* Returns whether any path of the cutter comes near the arc. */
static bool
gather_cuts(Inspection *inspection, const Vector *arc, Cap cap, const ArcTree *cutter,
            const ArcNode *node)
{
    Vector at;

    if (!caps_meet(cap, node->cap))
        return false;
    if (!(node->flags & ARC_LEAF))
    {
        bool low = gather_cuts(inspection, arc, cap, cutter, arc_node_low(cutter, node));

        return gather_cuts(inspection, arc, cap, cutter, arc_node_high(cutter, node)) || low;
    }
    for (int i = node->low; i <= node->high; i++)
    {
        if (arc_passes_through(arc[0], arc[1], cutter->vertices[i]))
            add_cut(inspection, arc, cutter->vertices[i]);
        if (i < node->high && arcs_cross(&cutter->vertices[i], arc, &at))
            add_cut(inspection, arc, at);
    }
    return true;
}

static int
compare_cuts(const void *a, const void *b)
{
    double first = ((const Cut *) a)->from_start;
    double second = ((const Cut *) b)->from_start;

    return (first > second) - (first < second);
}

/* The polygons of a collection may overlap, and leave a gap that only their crossings mark out. */
static bool
cut_arc(Inspection *inspection, const Vector *arc)
{
    const ArcTree *outer = inspection->outer;
    const ArcTree *other = inspection->subject == outer ? inspection->inner : outer;
    Cap cap = cap_of_arc(arc[0], arc[1]);
    bool is_near;

    inspection->cut_count = 0;
    is_near = gather_cuts(inspection, arc, cap, other, other->root);
    if (other != outer && geometry_type(outer->geometry) == GEOMETRY_COLLECTION)
        is_near |= gather_cuts(inspection, arc, cap, outer, outer->root);
    qsort(inspection->cuts, inspection->cut_count, sizeof(Cut), compare_cuts);
    add_cut(inspection, arc, arc[1]);
    return is_near;
}

static bool
arc_passes(Inspection *inspection, const Vector *arc)
{
    bool is_near = cut_arc(inspection, arc);
    Vector from = arc[0];

    CHECK_FOR_INTERRUPTS();
    if (!is_near && !inspection->may_have_changed)
        return true;
    inspection->may_have_changed = is_near || chord_between(arc[0], arc[1]) < 4 * PROBE_CHORD;
    for (int i = 0; i < inspection->cut_count; from = inspection->cuts[i++].at)
        if (!piece_passes(inspection, from, inspection->cuts[i].at, arc_normal(arc[0], arc[1])))
            return false;
    return true;
}

static bool
node_passes(Inspection *inspection, const ArcNode *node, bool in_path)
{
    const ArcTree *subject = inspection->subject;

    if (node->flags & ARC_PATH)
    {
        in_path = inspection->may_have_changed = true;
        inspection->is_ring = (node->flags & ARC_HAS_AREA) != 0;
    }
    if (subject == inspection->outer &&
        (!(in_path ? inspection->is_ring : node->flags & ARC_HAS_AREA) ||
         !caps_meet(node->cap, inspection->inner->root->cap)))
    {
        inspection->may_have_changed = true;
        return true;
    }
    if (!(node->flags & ARC_LEAF))
        return node_passes(inspection, arc_node_low(subject, node), in_path) &&
               node_passes(inspection, arc_node_high(subject, node), in_path);
    if (node->low == node->high)
        return holds_place(inspection->outer, subject->vertices[node->low]);
    for (int i = node->low; i < node->high; i++)
        if (!arc_passes(inspection, &subject->vertices[i]))
            return false;
    return true;
}

bool
geography_covers(const ArcTree *a, const ArcTree *b)
{
    if (b->points.count == 1)
        return find_approach(a, b, NO_CHORD, &(Approach){0});

    Inspection inspection = {a, b, b, .cuts = palloc(16 * sizeof(Cut)), .cut_capacity = 16};

    if (!node_passes(&inspection, b->root, false))
        return false;
    inspection.subject = a;
    return !(b->root->flags & ARC_HAS_AREA) || node_passes(&inspection, a->root, false);
}
