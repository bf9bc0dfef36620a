/* layers.h: takes collections apart by dimension, since GEOS misjudges them whole. */
#ifndef GEOMETRY_LAYERS_H
#define GEOMETRY_LAYERS_H

#include "geometry/operations.h"

#define DIMENSIONS 3

/* The points, lines and polygons of a geometry, each kind on its own; NULL where there are none. */
typedef struct Layers
{
    const Geometry *of_dimension[DIMENSIONS];
} Layers;

/* Whether the layer of a dimension would have anything in it. */
extern bool geometry_has_layer(const Geometry *geometry, int dimension);

/* Overlapping polygons are merged. False if GEOS fails at that, for geos_fail to report. */
extern bool try_split_into_layers(const Geometry *geometry, Layers *layers);

/* Neither operand is empty. NULL if GEOS fails. */
extern Geometry *try_overlay_by_layers(Overlay overlay, const Geometry *a, const Geometry *b,
                                       double grid_size);

#endif
