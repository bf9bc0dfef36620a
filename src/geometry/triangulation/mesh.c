/*
 * mesh.c: Delaunay triangulation by divide and conquer, after Guibas and Stolfi.
 *
 * Each half of the sorted sites is triangulated, and the two are stitched together from the bottom
 * up. All decisions are exact, so sites on one line or one circle need no special case.
 */
#include "graticule.h"

#include "geometry/relate/planar.h"
#include "geometry/triangulation/mesh.h"

/* The hull edges that leave the first site anticlockwise, and the last site clockwise. */
typedef struct Ends
{
    int left, right;
} Ends;

/* Joins the fans of two half-edges around their origins, or parts them if they are one. */
static void
splice(Mesh *mesh, int a, int b)
{
    int after_a = mesh->edges[a].next;
    int after_b = mesh->edges[b].next;

    mesh->edges[a].next = after_b;
    mesh->edges[after_b].previous = a;
    mesh->edges[b].next = after_a;
    mesh->edges[after_a].previous = b;
}

static int
make_edge(Mesh *mesh, int from, int to)
{
    int edge = mesh->first_free;

    CHECK_FOR_INTERRUPTS();
    if (edge >= 0)
        mesh->first_free = mesh->edges[edge].next;
    else
    {
        edge = mesh->edge_count;
        mesh->edge_count += 2;
    }
    mesh->edges[edge] = (HalfEdge){from, edge, edge};
    mesh->edges[edge_twin(edge)] = (HalfEdge){to, edge_twin(edge), edge_twin(edge)};
    return edge;
}

/* A new edge from the end of a to the start of b, with the same face on its left. */
static int
connect_edges(Mesh *mesh, int a, int b)
{
    int edge = make_edge(mesh, mesh->edges[edge_twin(a)].origin, mesh->edges[b].origin);

    splice(mesh, edge, edge_onward(mesh, a));
    splice(mesh, edge_twin(edge), b);
    return edge;
}

static void
remove_edge(Mesh *mesh, int edge)
{
    CHECK_FOR_INTERRUPTS();
    splice(mesh, edge, mesh->edges[edge].previous);
    splice(mesh, edge_twin(edge), mesh->edges[edge_twin(edge)].previous);
    mesh->edges[edge].origin = mesh->edges[edge_twin(edge)].origin = NO_SITE;
    mesh->edges[edge].next = mesh->first_free;
    mesh->first_free = edge;
}

static int
side_of_edge(const Mesh *mesh, int edge, const Site *site)
{
    return orientation(edge_start(mesh, edge)->at, edge_end(mesh, edge)->at, site->at);
}

static Ends
join_few(Mesh *mesh, int first, int count)
{
    int a = make_edge(mesh, first, first + 1);

    if (count == 2)
        return (Ends){a, edge_twin(a)};

    int b = make_edge(mesh, first + 1, first + 2);
    int turn = side_of_edge(mesh, a, edge_end(mesh, b));

    splice(mesh, edge_twin(a), b);
    if (turn == 0)
        return (Ends){a, edge_twin(b)};

    int c = connect_edges(mesh, b, a);

    return turn > 0 ? (Ends){a, edge_twin(b)} : (Ends){edge_twin(c), c};
}

/* The lower common tangent of two hulls, as a new edge from right to left. */
static int
connect_bottoms(Mesh *mesh, int left, int right)
{
    for (;;)
        if (side_of_edge(mesh, left, edge_start(mesh, right)) > 0)
            left = edge_onward(mesh, left);
        else if (side_of_edge(mesh, right, edge_start(mesh, left)) < 0)
            right = mesh->edges[edge_twin(right)].next;
        else
            return connect_edges(mesh, edge_twin(right), left);
}

static bool
rises_above(const Mesh *mesh, int base, int edge)
{
    return side_of_edge(mesh, base, edge_end(mesh, edge)) < 0;
}

/* Whether the end of other is in the circle through the base and the end of edge. */
static bool
is_displaced(const Mesh *mesh, int base, int edge, int other)
{
    return in_circle(edge_end(mesh, base)->at, edge_start(mesh, base)->at, edge_end(mesh, edge)->at,
                     edge_end(mesh, other)->at);
}

static int
turn_upwards(const Mesh *mesh, int edge, bool on_left)
{
    return on_left ? mesh->edges[edge].next : mesh->edges[edge].previous;
}

/* The edge to the next site on one side, or -1. Removes those that are no longer Delaunay. */
static int
find_candidate(Mesh *mesh, int base, bool on_left)
{
    int edge = turn_upwards(mesh, on_left ? edge_twin(base) : base, on_left);

    if (!rises_above(mesh, base, edge))
        return -1;
    for (int other; is_displaced(mesh, base, edge, other = turn_upwards(mesh, edge, on_left));
         edge = other)
        remove_edge(mesh, edge);
    return rises_above(mesh, base, edge) ? edge : -1;
}

static void
stitch(Mesh *mesh, int base)
{
    for (;;)
    {
        int left = find_candidate(mesh, base, true);
        int right = find_candidate(mesh, base, false);

        if (left < 0 && right < 0)
            return;
        if (left < 0 || (right >= 0 && is_displaced(mesh, base, left, right)))
            base = connect_edges(mesh, right, edge_twin(base));
        else
            base = connect_edges(mesh, edge_twin(base), edge_twin(left));
    }
}

static Ends
triangulate(Mesh *mesh, int first, int count)
{
    if (count <= 3)
        return join_few(mesh, first, count);

    Ends left = triangulate(mesh, first, count / 2);
    Ends right = triangulate(mesh, first + count / 2, count - count / 2);
    int base = connect_bottoms(mesh, left.right, right.left);
    Ends whole = {edge_end(mesh, base) == edge_start(mesh, left.left) ? edge_twin(base) : left.left,
                  edge_start(mesh, base) == edge_start(mesh, right.right) ? base : right.right};

    stitch(mesh, base);
    return whole;
}

Mesh
mesh_create(Sites sites)
{
    return (Mesh){sites, palloc_extended(6 * sizeof(HalfEdge) * sites.count, MCXT_ALLOC_HUGE), 0,
                  -1};
}

Mesh
mesh_triangulate(Sites sites)
{
    Mesh mesh = mesh_create(sites);

    if (sites.count > 1)
        triangulate(&mesh, 0, sites.count);
    return mesh;
}

/* Anticlockwise from straight down, so those to later sites come first. */
static inline bool
comes_before(const Mesh *mesh, int a, int b)
{
    bool a_goes_on = mesh->edges[edge_twin(a)].origin > mesh->edges[a].origin;
    bool b_goes_on = mesh->edges[edge_twin(b)].origin > mesh->edges[b].origin;

    return a_goes_on != b_goes_on ? a_goes_on : side_of_edge(mesh, a, edge_end(mesh, b)) > 0;
}

/* first is the half-edge of the fan that comes before the others. */
static void
insert_in_fan(Mesh *mesh, int *first, int edge)
{
    int later = *first;

    if (later < 0)
    {
        *first = edge;
        return;
    }
    if (comes_before(mesh, edge, later))
        *first = edge;
    else
        do
            later = mesh->edges[later].next;
        while (later != *first && !comes_before(mesh, edge, later));
    splice(mesh, mesh->edges[later].previous, edge);
}

void
mesh_insert_edge(Mesh *mesh, int *fans, int from, int to)
{
    int edge = make_edge(mesh, from, to);

    insert_in_fan(mesh, &fans[from], edge);
    insert_in_fan(mesh, &fans[to], edge_twin(edge));
}

int
edge_triangle(const Mesh *mesh, int edge)
{
    int second = edge_onward(mesh, edge);
    int third = edge_onward(mesh, second);

    /* The outside never turns left. */
    return side_of_edge(mesh, edge, edge_end(mesh, second)) > 0 ? Min(edge, Min(second, third))
                                                                : -1;
}
