/*
 * verify.c: checks a triangulation by counting, and then edge by edge.
 *
 * Euler's formula says how many triangles the sites and their hull have. If the edges enclose so
 * many, and no edge would be better flipped, they are the Delaunay triangulation.
 */
#include "graticule.h"

#include "port/pg_bitutils.h"

#include "geometry/relate/planar.h"
#include "geometry/triangulation/mesh.h"
#include "geometry/triangulation/verify.h"

/* Finds sites by their coordinates: an open hash table of their numbers. */
typedef struct SiteTable
{
    const Site *sites;
    int *slots;
    int bits;
} SiteTable;

/* The slot that has the site at a point, or else NO_SITE. */
static inline int *
find_slot(SiteTable table, const double *point)
{
    const uint64 factor = UINT64CONST(0x9E3779B97F4A7C15);
    double place[] = {point[0] + 0.0, point[1] + 0.0}; /* without negative zeros */
    uint64 words[2];

    memcpy(words, place, sizeof words);

    uint64 of_x = words[0] * factor;
    size_t slot = (of_x ^ of_x >> 32 ^ words[1]) * factor >> (64 - table.bits);

    for (int site; (site = table.slots[slot]) != NO_SITE; slot = (slot + 1) & ~(~0UL << table.bits))
        if (table.sites[site].point[0] == point[0] && table.sites[site].point[1] == point[1])
            break;
    return &table.slots[slot];
}

static SiteTable
index_sites(Sites sites)
{
    SiteTable table = {sites.items, .bits = pg_leftmost_one_pos32(sites.count) + 2};
    size_t size = sizeof(int) << table.bits;

    table.slots = memset(palloc_extended(size, MCXT_ALLOC_HUGE), NO_SITE, size);
    for (int i = 0; i < sites.count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        *find_slot(table, sites.items[i].point) = i;
    }
    return table;
}

/* Two triangles pass an inner edge in opposite directions, and it is taken from one of them. */
static bool
add_edges(Mesh *mesh, int *fans, const Geometry *result, int most_edges)
{
    Points points = geometry_points(result);
    bool has_rings = geometry_type(result) != GEOMETRY_MULTILINESTRING;
    int corners = has_rings ? 3 : 2;
    SiteTable table = index_sites(mesh->sites);

    if (points.count != geometry_shape(result).count * (corners + has_rings))
        return false;
    for (int first = 0; first < points.count; first += corners + has_rings)
    {
        int ends[3];

        for (int i = 0; i < corners; i++)
            if ((ends[i] = *find_slot(table, points_at(points, first + i))) == NO_SITE)
                return false;
        for (int i = 0; i < (has_rings ? 3 : 1); i++)
        {
            if (has_rings && ends[i] > ends[(i + 1) % 3])
                continue;
            if (mesh->edge_count == 2 * most_edges)
                return false;
            mesh_insert_edge(mesh, fans, ends[i], ends[(i + 1) % 3]);
        }
    }
    return true;
}

/* The corner of the triangle on the left of a half-edge, or NULL. */
static const double *
apex_of(const Mesh *mesh, int edge)
{
    int second = edge_onward(mesh, edge);

    return edge_onward(mesh, edge_onward(mesh, second)) == edge ? edge_end(mesh, second)->at : NULL;
}

static bool
has_delaunay_triangles(const Mesh *mesh, int triangles)
{
    int sides = 0;

    for (int edge = 0; edge < mesh->edge_count; edge += 2)
    {
        const double *a = edge_start(mesh, edge)->at, *b = edge_end(mesh, edge)->at;
        const double *left = apex_of(mesh, edge), *right = apex_of(mesh, edge_twin(edge));
        bool has_left = left != NULL && orientation(a, b, left) > 0;
        bool has_right = right != NULL && orientation(b, a, right) > 0;

        CHECK_FOR_INTERRUPTS();
        if (has_left && has_right && in_circle(a, b, left, right))
            return false;
        sides += has_left + has_right;
    }
    return sides == 3 * triangles;
}

bool
is_delaunay(const Geometry *result, Sites sites)
{
    bool has_rings = geometry_type(result) != GEOMETRY_MULTILINESTRING;

    if (sites.count < 2)
        return geometry_is_empty(result);

    int *hull = palloc(2 * sizeof(int) * sites.count);
    int triangles = 2 * sites.count - 2 - sites_hull(sites, false, hull);
    int edges = triangles + sites.count - 1;

    if (geometry_shape(result).count != (has_rings ? triangles : edges))
        return false;

    Mesh mesh = mesh_create(sites);
    int *fans = memset(palloc(sites.count * sizeof(int)), -1, sites.count * sizeof(int));

    /* Along the top of the hull, the only triangle passes each edge in the other direction. */
    for (int i = 0; has_rings && hull[i] != sites.count - 1; i++)
        mesh_insert_edge(&mesh, fans, hull[i], hull[i + 1]);
    return add_edges(&mesh, fans, result, edges) && has_delaunay_triangles(&mesh, triangles);
}
