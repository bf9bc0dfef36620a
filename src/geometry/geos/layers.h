/* layers.h: takes collections apart by dimension, for GEOS functions that cannot take them whole.
 */
#ifndef GEOS_LAYERS_H
#define GEOS_LAYERS_H

#include "geometry/geos/bridge.h"

#define DIMENSIONS 3

/* The points, lines and polygons of a geometry, each kind on its own; NULL where there are none. */
typedef struct Layers
{
    GEOSGeometry *of_dimension[DIMENSIONS];
} Layers;

/* Whether the layer of a dimension would have anything in it. */
extern bool geometry_has_layer(const Geometry *geometry, int dimension);

/* Each layer is a multi type that the scope owns. Overlapping polygons are merged. */
extern Layers split_into_layers(GeosScope *scope, const Geometry *geometry);

#endif
