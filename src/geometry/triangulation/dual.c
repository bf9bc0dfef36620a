/*
 * dual.c: Voronoi edges and cells from Delaunay triangles.
 *
 * Each edge of the mesh has a border across it, between the centres of the triangles on its two
 * sides. Every centre and every point on the frame is computed one way, so neighbours agree on it.
 */
#include "graticule.h"

#include <float.h>

#include "geometry/builder.h"
#include "geometry/triangulation/dual.h"

/* Centres this near, as a fraction of their ordinates, are those of one circle. */
#define SAME_CENTRE (256 * DBL_EPSILON)

typedef struct Centre
{
    double at[2]; /* far away, infinite or NaN for a flat triangle */
    int same_as;  /* another triangle whose centre stands for this one, or itself */
} Centre;

typedef struct Dual
{
    const Mesh *mesh;
    Box frame;
    Centre *centres; /* by edge_triangle */
} Dual;

static long double
edge_length(const Mesh *mesh, int edge)
{
    const double *from = edge_start(mesh, edge)->point, *to = edge_end(mesh, edge)->point;

    return hypotl((long double) to[0] - from[0], (long double) to[1] - from[1]);
}

/* Measured from the corner between the two shorter sides, which loses the fewest digits. */
static Centre
find_centre(const Mesh *mesh, int triangle)
{
    int longest = triangle;

    for (int edge = edge_onward(mesh, triangle); edge != triangle; edge = edge_onward(mesh, edge))
        if (edge_length(mesh, edge) > edge_length(mesh, longest))
            longest = edge;

    const double *corner = edge_end(mesh, edge_onward(mesh, longest))->point;
    const double *a = edge_start(mesh, longest)->point, *b = edge_end(mesh, longest)->point;
    long double ax = (long double) a[0] - corner[0], ay = (long double) a[1] - corner[1];
    long double bx = (long double) b[0] - corner[0], by = (long double) b[1] - corner[1];
    long double of_a = ax * ax + ay * ay, of_b = bx * bx + by * by;
    long double divisor = 2 * fabsl(ax * by - ay * bx);

    return (Centre){{(double) (corner[0] + (by * of_a - ay * of_b) / divisor),
                     (double) (corner[1] + (ax * of_b - bx * of_a) / divisor)},
                    triangle};
}

static Centre *
centre_of(const Dual *dual, int triangle)
{
    Centre *centres = dual->centres;

    while (centres[triangle].same_as != triangle)
        triangle = centres[triangle].same_as = centres[centres[triangle].same_as].same_as;
    return &centres[triangle];
}

/* Sites that are meant to be on one circle should give one vertex, and no tiny borders. */
static void
merge_across(const Dual *dual, int edge)
{
    int left = edge_triangle(dual->mesh, edge), right = edge_triangle(dual->mesh, edge_twin(edge));

    if (left < 0 || right < 0)
        return;

    Centre *a = centre_of(dual, left), *b = centre_of(dual, right);
    double gap = hypot(a->at[0] - b->at[0], a->at[1] - b->at[1]);
    Box reach = box_of_segment(a->at, edge_start(dual->mesh, edge)->point);

    if (gap <= SAME_CENTRE * box_magnitude(reach) && gap < edge_length(dual->mesh, edge) / 1024)
        b->same_as = a->same_as;
}

static Dual
find_centres(const Mesh *mesh, Box frame)
{
    Dual dual = {mesh, frame, palloc_extended(mesh->edge_count * sizeof(Centre), MCXT_ALLOC_HUGE)};

    for (int edge = 0; edge < mesh->edge_count; edge++)
    {
        CHECK_FOR_INTERRUPTS();
        if (mesh->edges[edge].origin != NO_SITE && edge_triangle(mesh, edge) == edge)
            dual.centres[edge] = find_centre(mesh, edge);
    }
    for (int edge = 0; edge < mesh->edge_count; edge += 2)
    {
        CHECK_FOR_INTERRUPTS();
        if (mesh->edges[edge].origin != NO_SITE)
            merge_across(&dual, edge);
    }
    return dual;
}

/* Where the bisector of a half-edge leaves the frame, on its left. */
static void
find_exit(const Dual *dual, int edge, double *exit)
{
    const double *from = edge_start(dual->mesh, edge)->point;
    const double *to = edge_end(dual->mesh, edge)->point;
    Box frame = dual->frame;
    long double x = ((long double) from[0] + to[0]) / 2, y = ((long double) from[1] + to[1]) / 2;
    long double dx = (long double) from[1] - to[1], dy = (long double) to[0] - from[0];

    exit[0] = dx > 0 ? frame.xmax : frame.xmin;
    exit[1] = dy > 0 ? frame.ymax : frame.ymin;
    if (dx != 0 && fabsl((exit[0] - x) * dy) <= fabsl((exit[1] - y) * dx))
        exit[1] = fmin(fmax((double) (y + (exit[0] - x) * dy / dx), frame.ymin), frame.ymax);
    else
        exit[0] = fmin(fmax((double) (x + (exit[1] - y) * dx / dy), frame.xmin), frame.xmax);
}

/* A triangle's centre is beyond the side that faces an obtuse angle. */
static bool
faces_obtuse_angle(const Mesh *mesh, int edge)
{
    const double *a = edge_start(mesh, edge)->at, *b = edge_end(mesh, edge)->at;
    const double *corner = edge_end(mesh, edge_onward(mesh, edge))->at;

    return (a[0] - corner[0]) * (b[0] - corner[0]) + (a[1] - corner[1]) * (b[1] - corner[1]) < 0;
}

/* Where the border across a half-edge ends, for the face on its left. */
static void
find_border_end(const Dual *dual, int edge, double *end)
{
    int triangle = edge_triangle(dual->mesh, edge);
    const double *centre = triangle >= 0 ? centre_of(dual, triangle)->at : NULL;

    if (centre != NULL && box_covers(dual->frame, box_of_point(centre)))
        memcpy(end, centre, 2 * sizeof(double));
    else
        find_exit(dual,
                  centre != NULL && faces_obtuse_angle(dual->mesh, edge) ? edge_twin(edge) : edge,
                  end);
}

/* False if it has no length within the frame. */
static bool
find_border(const Dual *dual, int edge, double *start, double *end)
{
    CHECK_FOR_INTERRUPTS();
    find_border_end(dual, edge_twin(edge), start);
    find_border_end(dual, edge, end);
    return start[0] != end[0] || start[1] != end[1];
}

Geometry *
dual_edges(const Mesh *mesh, Box frame, int32 srid)
{
    Dual dual = find_centres(mesh, frame);
    GeometryBuilder builder;
    double ends[4];

    builder_init(&builder, srid, AXES_XY);
    builder_open(&builder, GEOMETRY_MULTILINESTRING);
    for (int edge = 0; edge < mesh->edge_count; edge += 2)
        if (mesh->edges[edge].origin != NO_SITE && find_border(&dual, edge, ends, ends + 2))
            builder_add_path(&builder, GEOMETRY_LINESTRING, (Points){ends, 2, AXES_XY});
    builder_close(&builder);
    return builder_finish(&builder);
}

/* By the side of their bisector, since the distances to close sites may round alike. */
static int
nearest_site(Sites sites, const double *place)
{
    int nearest = 0;

    for (int i = 1; i < sites.count; i++)
    {
        const double *best = sites.items[nearest].point, *other = sites.items[i].point;
        long double lead = 0;

        for (int axis = 0; axis < 2; axis++)
            lead += (2.0L * place[axis] - best[axis] - other[axis]) * (other[axis] - best[axis]);
        nearest = lead > 0 ? i : nearest;
    }
    return nearest;
}

/* Rounded vertices that are very near may be out of order, and their hull is still valid. */
static void
add_hull(GeometryBuilder *builder, Sites vertices)
{
    int *ring = palloc(2 * sizeof(int) * vertices.count);

    sites_sort(&vertices);

    int count = sites_hull(vertices, true, ring);

    if (count >= 3)
    {
        builder_open(builder, GEOMETRY_POLYGON);
        builder_open(builder, GEOMETRY_RING);
        for (int i = 0; i <= count; i++)
            builder_add_point(builder, vertices.items[ring[i % count]].at);
        builder_close(builder);
        builder_close(builder);
    }
    pfree(ring);
}

/* The ends of the borders around the origin of a half-edge, with room for the frame's corners. */
static Sites
list_border_ends(const Dual *dual, int first)
{
    const HalfEdge *edges = dual->mesh->edges;
    size_t degree = 1;
    int edge;

    for (edge = edges[first].next; edge != first; edge = edges[edge].next)
        degree++;

    Sites ends = {palloc_extended((2 * degree + 4) * sizeof(Site), MCXT_ALLOC_HUGE), 0};

    for (size_t i = 0; i < degree; i++, edge = edges[edge].next)
        if (find_border(dual, edge, ends.items[ends.count].at, ends.items[ends.count + 1].at))
            ends.count += 2;
    return ends;
}

Geometry *
dual_cells(const Mesh *mesh, Box frame, int32 srid)
{
    Dual dual = find_centres(mesh, frame);
    Site corners[] = {{{frame.xmin, frame.ymin}},
                      {{frame.xmin, frame.ymax}},
                      {{frame.xmax, frame.ymax}},
                      {{frame.xmax, frame.ymin}}};
    bool *is_drawn = palloc0(mesh->sites.count);
    int owners[lengthof(corners)];
    GeometryBuilder builder;

    for (size_t i = 0; i < lengthof(corners); i++)
        owners[i] = nearest_site(mesh->sites, corners[i].at);
    builder_init(&builder, srid, AXES_XY);
    builder_open(&builder, GEOMETRY_COLLECTION);
    for (int edge = 0; edge < mesh->edge_count; edge++)
    {
        int site = mesh->edges[edge].origin;

        if (site == NO_SITE || is_drawn[site])
            continue;

        Sites vertices = list_border_ends(&dual, edge);

        for (size_t i = 0; i < lengthof(corners); i++)
            if (owners[i] == site)
                vertices.items[vertices.count++] = corners[i];
        add_hull(&builder, vertices);
        pfree(vertices.items);
        is_drawn[site] = true;
    }
    if (mesh->sites.count == 1)
        add_hull(&builder, (Sites){corners, lengthof(corners)});
    builder_close(&builder);
    return builder_finish(&builder);
}
