/* layers.c: takes collections apart by dimension, and overlays them a layer at a time. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/overlay/layers.h"
#include "geometry/overlay/pair.h"
#include "geometry/overlay/unary.h"

/* The pieces whose union is the result. */
typedef struct Pieces
{
    double grid_size;
    Geometries list;
    bool failed;
} Pieces;

bool
geometry_has_layer(const Geometry *geometry, int dimension)
{
    ShapeWalk walk;
    Shape element;

    for (walk_elements(&walk, geometry_shape(geometry)); walk_next(&walk, &element);)
        if (shape_dimension(element) == dimension)
            return true;
    return false;
}

bool
try_split_into_layers(const Geometry *geometry, Layers *layers)
{
    for (int i = 0; i < DIMENSIONS; i++)
        layers->of_dimension[i] =
            geometry_has_layer(geometry, i) ? geometry_extract(geometry, GEOMETRY_POINT + i) : NULL;

    /* The polygons of a collection may overlap, and those of a multipolygon may not. */
    if (layers->of_dimension[2] == NULL || geometry_type(geometry) != GEOMETRY_COLLECTION)
        return true;
    layers->of_dimension[2] = try_unary_union((Geometries){&layers->of_dimension[2], 1}, NO_GRID);
    return layers->of_dimension[2] != NULL;
}

static void
add_piece(Pieces *pieces, const Geometry *piece)
{
    if (piece != NULL && !geometry_is_empty(piece))
        geometries_append(&pieces->list, piece);
}

/* NULL from the first failure on, which stays the one to report. */
static const Geometry *
overlay_layers(Pieces *pieces, Overlay overlay, const Geometry *a, const Geometry *b)
{
    const Geometry *result =
        pieces->failed ? NULL : try_overlay_pair(overlay, a, b, pieces->grid_size);

    pieces->failed = result == NULL;
    return result;
}

static void
add_intersections(Pieces *pieces, const Geometry *layer, const Layers *others)
{
    for (int i = 0; i < DIMENSIONS && layer != NULL; i++)
        if (others->of_dimension[i] != NULL)
            add_piece(pieces,
                      overlay_layers(pieces, OVERLAY_INTERSECTION, layer, others->of_dimension[i]));
}

/* Nothing of a lower dimension takes anything away. */
static void
add_difference(Pieces *pieces, const Geometry *rest, int dimension, const Layers *others)
{
    for (int i = dimension; i < DIMENSIONS && rest != NULL && !geometry_is_empty(rest); i++)
        if (others->of_dimension[i] != NULL)
            rest = overlay_layers(pieces, OVERLAY_DIFFERENCE, rest, others->of_dimension[i]);
    add_piece(pieces, rest);
}

static void
add_pieces(Pieces *pieces, Overlay overlay, const Layers *first, const Layers *second)
{
    for (int i = 0; i < DIMENSIONS; i++)
    {
        if (overlay == OVERLAY_UNION)
        {
            add_piece(pieces, first->of_dimension[i]);
            add_piece(pieces, second->of_dimension[i]);
        }
        else if (overlay == OVERLAY_INTERSECTION)
            add_intersections(pieces, first->of_dimension[i], second);
        else
            add_difference(pieces, first->of_dimension[i], i, second);
        if (overlay == OVERLAY_SYMMETRIC_DIFFERENCE)
            add_difference(pieces, second->of_dimension[i], i, first);
    }
}

Geometry *
try_overlay_by_layers(Overlay overlay, const Geometry *a, const Geometry *b, double grid_size)
{
    Pieces pieces = {grid_size};
    Layers first, second;

    if (!try_split_into_layers(a, &first) || !try_split_into_layers(b, &second))
        return NULL;
    add_pieces(&pieces, overlay, &first, &second);
    if (pieces.failed)
        return NULL;
    if (pieces.list.count == 0)
        return geometry_make_empty(
            GEOMETRY_POINT + overlay_dimension(overlay, shape_dimension(geometry_shape(a)),
                                               shape_dimension(geometry_shape(b))),
            geometry_srid(a), AXES_XY);

    Geometry *all = try_unary_union(pieces.list, grid_size > 0 ? grid_size : NO_GRID);

    /* Each dimension is rounded on its own, but not the points where lines cross rings. */
    return all != NULL && grid_size > 0 ? (Geometry *) geometry_reduce_precision(all, grid_size)
                                        : all;
}
