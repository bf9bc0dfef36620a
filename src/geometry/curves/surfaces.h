/* surfaces.h: TINs and polyhedral surfaces. */
#ifndef GEOMETRY_SURFACES_H
#define GEOMETRY_SURFACES_H

#include "geometry/geometry.h"

static inline bool
type_has_patches(GeometryType type)
{
    return type == GEOMETRY_TIN || type == GEOMETRY_POLYHEDRALSURFACE;
}

/* Whether it bounds a solid: it has Z, and each edge of a shell belongs to exactly two patches. */
extern bool surface_is_closed(Shape surface);

#endif
