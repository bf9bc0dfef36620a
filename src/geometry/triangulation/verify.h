/* verify.h: tells whether triangles or edges are a Delaunay triangulation. */
#ifndef GEOMETRY_VERIFY_H
#define GEOMETRY_VERIFY_H

#include "geometry/triangulation/sites.h"

/* result is a collection of anticlockwise triangles, or a MultiLineString of their edges. Exact. */
extern bool is_delaunay(const Geometry *result, Sites sites);

#endif
