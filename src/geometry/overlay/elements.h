/* elements.h: the points, lines and polygons of many geometries, as one list. */
#ifndef GEOMETRY_ELEMENTS_H
#define GEOMETRY_ELEMENTS_H

#include "geometry/functions/arguments.h"
#include "geometry/geos/task.h"

#define ANY_DIMENSION (-1)

typedef struct Elements
{
    Shape *shapes; /* none is empty */
    int count;
    const Geometry *like; /* has the SRID and axes of a result, and so no M */
} Elements;

/* The list must not be empty. Raises 22023 for mixed SRIDs. */
extern Elements list_elements(Geometries list, int dimension);

extern Bulk elements_bulk(Elements elements);

/* As one GeometryCollection in two dimensions, which has a box tree. */
extern Geometry *elements_collect(Elements elements);

/* As one GEOS collection, each with its own axes. */
extern GEOSGeometry *geos_from_elements(GeosScope *scope, const Elements *elements);

#endif
