/* dual.h: the Voronoi diagram of a Delaunay mesh, within a frame that has all its sites inside. */
#ifndef GEOMETRY_DUAL_H
#define GEOMETRY_DUAL_H

#include "geometry/triangulation/mesh.h"

/* A GeometryCollection of convex polygons. One too thin for its coordinates is left out. */
extern Geometry *dual_cells(const Mesh *mesh, Box frame, int32 srid);

/* A MultiLineString. */
extern Geometry *dual_edges(const Mesh *mesh, Box frame, int32 srid);

#endif
