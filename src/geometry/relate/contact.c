/*
 * contact.c: compares the corners of two rings wherever a vertex of one lies on the other.
 *
 * Near such a place, a polygon's interior lies within the wedge that the ring's edges make. If no
 * edges cross and no wedges overlap, then neither boundary enters the other's interior from a place
 * where they meet. It only remains to test one point of each ring, for those that meet nothing.
 */
#include "graticule.h"

#include "geometry/box_tree.h"
#include "geometry/relate/contact.h"
#include "geometry/relate/planar.h"

typedef struct Ring
{
    Shape shape;
    Points points;
    bool is_hole;
    bool is_alone; /* its polygon has no holes, so its wedges are wholly interior */
    int side;      /* 1 if the interior is on its left, -1 if on its right; 0 until needed */
} Ring;

/* Opens anticlockwise from the ray through one point to the ray through the other. */
typedef struct Wedge
{
    const double *first, *last;
} Wedge;

typedef struct ContactSearch
{
    PairSearch pairs;
    Ring a, b;
    Contact found, enough;
} ContactSearch;

static inline bool
same_point(const double *a, const double *b)
{
    return a[0] == b[0] && a[1] == b[1];
}

/* The nearest vertex before or after one that is another point; itself if there is none. */
static const double *
neighbour(const Ring *ring, const double *vertex, int direction)
{
    int count = ring->points.count - 1;
    int index = (int) ((vertex - ring->points.ordinates) / axes_count(ring->points.axes));

    for (int tried = 0; tried < count; tried++)
    {
        index += direction;
        index = index < 0 ? count - 1 : index >= count ? 0 : index;
        if (!same_point(points_at(ring->points, index), vertex))
            return points_at(ring->points, index);
    }
    return vertex;
}

/* A ring turns at its lowest vertex the way that it runs. 0 for a ring that has a spike there. */
static int
interior_side(Ring *ring)
{
    const double *lowest = ring->points.ordinates;

    if (ring->side != 0)
        return ring->side;
    for (int i = 1; i < ring->points.count - 1; i++)
    {
        const double *point = points_at(ring->points, i);

        if (unlikely(point[1] <= lowest[1]) && (point[1] < lowest[1] || point[0] < lowest[0]))
            lowest = point;
    }
    ring->side = orientation(neighbour(ring, lowest, -1), lowest, neighbour(ring, lowest, 1)) *
                 (ring->is_hole ? -1 : 1);
    return ring->side;
}

/* For two points in line with an apex. */
static inline bool
same_direction(const double *apex, const double *a, const double *b)
{
    return (a[0] > apex[0]) == (b[0] > apex[0]) && (a[1] > apex[1]) == (b[1] > apex[1]);
}

/* Whether the ray through a point is the wedge's first, or lies strictly within it. */
static bool
wedge_holds(const double *apex, Wedge wedge, int turn, const double *point)
{
    int from_first = orientation(apex, wedge.first, point);

    if (from_first == 0 && same_direction(apex, wedge.first, point))
        return true;
    if (turn == 0)
        return from_first > 0;

    bool before_last = orientation(apex, wedge.last, point) < 0;

    return turn > 0 ? from_first > 0 && before_last : from_first > 0 || before_last;
}

/* At a point of the edge from start to end, other than its end. False where the ring is invalid. */
static bool
find_wedge(Ring *ring, const double *apex, const double *start, const double *end, Wedge *wedge,
           int *turn)
{
    const double *before = same_point(apex, start) ? neighbour(ring, start, -1) : start;
    int side = interior_side(ring);

    *wedge = side > 0 ? (Wedge){end, before} : (Wedge){before, end};
    *turn = orientation(apex, wedge->first, wedge->last);
    return side != 0 && (*turn != 0 || !same_direction(apex, before, end));
}

static inline Contact
if_no_holes(const ContactSearch *search, Contact contact)
{
    return search->a.is_alone && search->b.is_alone ? contact : CONTACT_UNKNOWN;
}

static Contact
compare_wedges(ContactSearch *search, const double *apex, const double *a, const double *b,
               const double *c, const double *d)
{
    Wedge one, other;
    int one_turn, other_turn;

    if (!find_wedge(&search->a, apex, a, b, &one, &one_turn) ||
        !find_wedge(&search->b, apex, c, d, &other, &other_turn))
        return CONTACT_UNKNOWN;
    if (wedge_holds(apex, one, one_turn, other.first) ||
        wedge_holds(apex, other, other_turn, one.first))
        return if_no_holes(search, CONTACT_INTERIORS_MEET);
    return CONTACT_TOUCH;
}

/* Given that the point is in line with the edge. Its end belongs to the next edge. */
static inline bool
edge_holds(const double *start, const double *end, const double *point)
{
    return box_covers(box_of_segment(start, end), box_of_point(point)) && !same_point(point, end);
}

/* Of the edge from a to b of the one ring, and that from c to d of the other. */
static Contact
compare_edges(ContactSearch *search, const double *a, const double *b, const double *c,
              const double *d)
{
    if (same_point(a, b) || same_point(c, d))
        return CONTACT_TOUCH;
    if (same_point(a, c))
        return compare_wedges(search, a, a, b, c, d);

    int side_of_a = orientation(c, d, a), side_of_c = orientation(a, b, c);
    Contact contact = CONTACT_TOUCH;

    if (side_of_a != 0 && side_of_c != 0)
        return orientation(c, d, b) == -side_of_a && orientation(a, b, d) == -side_of_c
                   ? if_no_holes(search, CONTACT_CROSS)
                   : CONTACT_TOUCH;
    if (side_of_a == 0 && edge_holds(c, d, a))
        contact = compare_wedges(search, a, a, b, c, d);
    if (contact == CONTACT_TOUCH && side_of_c == 0 && edge_holds(a, b, c))
        contact = compare_wedges(search, c, a, b, c, d);
    return contact;
}

static bool
visit_edges(PairSearch *pairs, const double *a, const double *b, const double *c, const double *d)
{
    ContactSearch *search = (ContactSearch *) pairs;
    Contact contact = compare_edges(search, a, b, c, d);

    search->found = Max(search->found, contact);
    return search->found >= search->enough;
}

static void
visit_runs(PairSearch *pairs, Points a, Points b)
{
    visit_near_segments(pairs, a, b, visit_edges);
}

typedef void (*RingVisitor)(ContactSearch *search, const Geometry *other);

/* Puts each ring of a shape that may meet a box in "ring", and visits it. */
static void
for_each_ring(ContactSearch *search, Shape shape, Box box, Ring *ring, RingVisitor visit,
              const Geometry *other)
{
    BoxSearch parts;
    int part;

    box_search_begin(&parts, shape, box);
    while (search->found < search->enough && box_search_next_part(&parts, &part))
    {
        Shape member = shape_part(shape, part);

        if (member.type != GEOMETRY_RING)
            for_each_ring(search, member, box, ring, visit, other);
        else if (member.count > 0)
        {
            *ring = (Ring){member, shape_points(member), part > 0, shape.count == 1};
            visit(search, other);
        }
    }
}

static Box
ring_box(const Ring *ring)
{
    const Geometry *geometry = ring->shape.geometry;

    return ring->points.count == geometry_points(geometry).count ? geometry_box(geometry)
                                                                 : shape_rough_box(ring->shape);
}

static void
compare_rings(ContactSearch *search, const Geometry *unused)
{
    search_shape_pairs(&search->pairs, search->a.shape, ring_box(&search->a), search->b.shape,
                       ring_box(&search->b));
}

static void
compare_with_rings_of(ContactSearch *search, const Geometry *b)
{
    for_each_ring(search, geometry_shape(b), ring_box(&search->a), &search->b, compare_rings, NULL);
}

static void
locate_ring_in(ContactSearch *search, const Geometry *area)
{
    const double *point = search->a.points.ordinates;

    if (box_covers(geometry_box(area), box_of_point(point)) &&
        locate_point(geometry_shape(area), point) == LOCATION_INTERIOR)
        search->found = CONTACT_INTERIORS_MEET;
}

Contact
area_contact(const Geometry *a, const Geometry *b, Contact enough)
{
    ContactSearch search = {{0, visit_runs}, .found = CONTACT_TOUCH, .enough = enough};

    for_each_ring(&search, geometry_shape(a), geometry_box(b), &search.a, compare_with_rings_of, b);
    search.enough = CONTACT_INTERIORS_MEET;
    for_each_ring(&search, geometry_shape(a), geometry_box(b), &search.a, locate_ring_in, b);
    for_each_ring(&search, geometry_shape(b), geometry_box(a), &search.a, locate_ring_in, a);
    return search.found;
}
