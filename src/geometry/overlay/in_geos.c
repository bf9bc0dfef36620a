/* in_geos.c: overlay by GEOS, taking collections apart where GEOS cannot. */
#include "graticule.h"

#include "geometry/geos/layers.h"
#include "geometry/overlay/in_geos.h"

static const struct
{
    GEOSGeometry *(*floating)(GEOSContextHandle_t, const GEOSGeometry *, const GEOSGeometry *);
    GEOSGeometry *(*on_grid)(GEOSContextHandle_t, const GEOSGeometry *, const GEOSGeometry *,
                             double);
} overlays[] = {
    [OVERLAY_INTERSECTION] = {GEOSIntersection_r, GEOSIntersectionPrec_r},
    [OVERLAY_UNION] = {GEOSUnion_r, GEOSUnionPrec_r},
    [OVERLAY_DIFFERENCE] = {GEOSDifference_r, GEOSDifferencePrec_r},
    [OVERLAY_SYMMETRIC_DIFFERENCE] = {GEOSSymDifference_r, GEOSSymDifferencePrec_r},
};

static GEOSGeometry *
overlay_pair(Overlay overlay, const GEOSGeometry *a, const GEOSGeometry *b, double grid_size)
{
    return grid_size >= 0 ? overlays[overlay].on_grid(geos, a, b, grid_size)
                          : overlays[overlay].floating(geos, a, b);
}

/* The pieces whose union is the result. */
typedef struct Pieces
{
    GeosScope *scope;
    double grid_size;
    GEOSGeometry *list[DIMENSIONS * DIMENSIONS];
    int count;
} Pieces;

static void
add_piece(Pieces *pieces, GEOSGeometry *piece)
{
    if (piece != NULL && !geos_truth(GEOSisEmpty_r(geos, piece)))
        pieces->list[pieces->count++] = piece;
}

static void
add_intersections(Pieces *pieces, const GEOSGeometry *layer, const Layers *others)
{
    for (int i = 0; i < DIMENSIONS && layer != NULL; i++)
        if (others->of_dimension[i] != NULL)
            add_piece(pieces, geos_own(pieces->scope,
                                       overlay_pair(OVERLAY_INTERSECTION, layer,
                                                    others->of_dimension[i], pieces->grid_size)));
}

/* Nothing of a lower dimension takes anything away. */
static void
add_difference(Pieces *pieces, const GEOSGeometry *layer, int dimension, const Layers *others)
{
    if (layer == NULL)
        return;

    GEOSGeometry *rest = geos_own(pieces->scope, GEOSGeom_clone_r(geos, layer));

    for (int i = dimension; i < DIMENSIONS; i++)
        if (others->of_dimension[i] != NULL && !geos_truth(GEOSisEmpty_r(geos, rest)))
            rest =
                geos_own(pieces->scope, overlay_pair(OVERLAY_DIFFERENCE, rest,
                                                     others->of_dimension[i], pieces->grid_size));
    add_piece(pieces, rest);
}

static GEOSGeometry *
empty_of_dimension(int dimension)
{
    return dimension == 0   ? GEOSGeom_createEmptyPoint_r(geos)
           : dimension == 1 ? GEOSGeom_createEmptyLineString_r(geos)
                            : GEOSGeom_createEmptyPolygon_r(geos);
}

static GEOSGeometry *
overlay_by_layers(GeosScope *scope, Overlay overlay, const Geometry *a, const Geometry *b,
                  double grid_size)
{
    Layers first = split_into_layers(scope, a);
    Layers second = split_into_layers(scope, b);
    Pieces pieces = {scope, grid_size};

    for (int i = 0; i < DIMENSIONS; i++)
    {
        if (overlay == OVERLAY_UNION)
        {
            add_piece(&pieces, first.of_dimension[i]);
            add_piece(&pieces, second.of_dimension[i]);
        }
        else if (overlay == OVERLAY_INTERSECTION)
            add_intersections(&pieces, first.of_dimension[i], &second);
        else
            add_difference(&pieces, first.of_dimension[i], i, &second);
        if (overlay == OVERLAY_SYMMETRIC_DIFFERENCE)
            add_difference(&pieces, second.of_dimension[i], i, &first);
    }
    if (pieces.count == 0)
        return empty_of_dimension(overlay_dimension(overlay, shape_dimension(geometry_shape(a)),
                                                    shape_dimension(geometry_shape(b))));

    GEOSGeometry *all = geos_collect(scope, GEOMETRY_COLLECTION, pieces.list, pieces.count);

    if (grid_size <= 0)
        return GEOSUnaryUnion_r(geos, all);

    /* GEOS rounds each dimension on its own, but not the points where lines cross rings. */
    return GEOSGeom_setPrecision_r(
        geos, geos_own(scope, GEOSUnaryUnionPrec_r(geos, all, grid_size)), grid_size, 0);
}

/*
 * Given a collection, even GEOS 3.14 loses parts of the second operand from a symmetric difference,
 * and does not subtract lines from points.
 */
static bool
geos_can_overlay(Overlay overlay, const Geometry *a, const Geometry *b, double grid_size)
{
    if (geometry_type(a) != GEOMETRY_COLLECTION && geometry_type(b) != GEOMETRY_COLLECTION)
        return true;
    return GEOS_OVERLAYS_COLLECTIONS && grid_size < 0 && overlay != OVERLAY_SYMMETRIC_DIFFERENCE &&
           !(overlay == OVERLAY_DIFFERENCE && geometry_has_layer(a, 0) && geometry_has_layer(b, 1));
}

Geometry *
try_overlay_in_geos(Overlay overlay, const Geometry *a, const Geometry *b, double grid_size)
{
    GeosScope *scope = geos_begin();
    bool by_layers = !geos_can_overlay(overlay, a, b, grid_size);
    GEOSGeometry *result =
        by_layers ? overlay_by_layers(scope, overlay, a, b, grid_size)
                  : overlay_pair(overlay, geos_from(scope, a), geos_from(scope, b), grid_size);

    if (result != NULL)
        return geos_finish(scope, result, axes_have_z(geometry_axes(a)) ? a : b);
    geos_end(scope);
    geos_heed_cancel();
    return NULL;
}
