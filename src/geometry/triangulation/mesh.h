/*
 * mesh.h: the exact Delaunay triangulation of some sites.
 *
 * An edge is two half-edges, numbered 2n and 2n + 1, that run opposite ways.
 */
#ifndef GEOMETRY_MESH_H
#define GEOMETRY_MESH_H

#include "geometry/triangulation/sites.h"

#define NO_SITE (-1)

typedef struct HalfEdge
{
    int origin;         /* NO_SITE if it is not in use */
    int next, previous; /* anticlockwise around the origin */
} HalfEdge;

typedef struct Mesh
{
    Sites sites;
    HalfEdge *edges;
    int edge_count; /* of half-edges */
    int first_free; /* linked through next; -1 for none */
} Mesh;

extern Mesh mesh_triangulate(Sites sites);

/* A mesh with no edges, and room for three to a site. */
extern Mesh mesh_create(Sites sites);

/* Adds an edge in its place at both ends. fans has a half-edge from each site, or -1 at first. */
extern void mesh_insert_edge(Mesh *mesh, int *fans, int from, int to);

static inline int
edge_twin(int edge)
{
    return edge ^ 1;
}

static inline const Site *
edge_start(const Mesh *mesh, int edge)
{
    return &mesh->sites.items[mesh->edges[edge].origin];
}

static inline const Site *
edge_end(const Mesh *mesh, int edge)
{
    return edge_start(mesh, edge_twin(edge));
}

/* The half-edge that follows around the face on the left. */
static inline int
edge_onward(const Mesh *mesh, int edge)
{
    return mesh->edges[edge_twin(edge)].previous;
}

/* The lowest half-edge of the triangle on the left, which names it; -1 for the outside. */
extern int edge_triangle(const Mesh *mesh, int edge);

#endif
