/* overlay.c: intersection, union and the differences of two geometries. */
#include "graticule.h"

#include "geometry/box_tree.h"
#include "geometry/operand.h"
#include "geometry/overlay/check.h"
#include "geometry/overlay/layers.h"
#include "geometry/overlay/pair.h"
#include "geometry/overlay/prune.h"
#include "geometry/relate/planar.h"

/* GEOS multiplies by the inverse of the size, and crashes if that is infinite. */
#define MIN_GRID_SIZE 1e-100

/* As in PostGIS, an empty operand makes the result one of the operands, untouched. */
static Operand *
result_beside_empty(Overlay overlay, Operand *a, Operand *b)
{
    if (overlay == OVERLAY_INTERSECTION)
        return operand_is_empty(b) ? b : a;
    if (overlay == OVERLAY_UNION)
        return operand_is_empty(a) ? b : a;
    return overlay == OVERLAY_DIFFERENCE || operand_is_empty(b) ? a : b;
}

/* Not for a collection, whose type does not tell. */
static int
operand_dimension(const Operand *operand)
{
    return shape_dimension((Shape){.type = geometry_type(operand->head)});
}

static Geometry *
empty_result(Overlay overlay, const Operand *a, const Operand *b)
{
    int dimension = overlay_dimension(overlay, operand_dimension(a), operand_dimension(b));

    return geometry_make_empty(GEOMETRY_POINT + dimension, geometry_srid(a->head), AXES_XY);
}

/*
 * What GEOS makes of a polygon that an overlay leaves whole: clockwise, and from the second point
 * on. Only for a convex one, which is sure to be valid; otherwise NULL.
 */
static Geometry *
copy_convex_polygon(const Geometry *geometry)
{
    Points ring = geometry_points(geometry);
    bool is_one_ring =
        geometry_type(geometry) == GEOMETRY_POLYGON && geometry_shape(geometry).count == 1;
    int turn = is_one_ring ? convex_ring_orientation(ring) : 0;
    int corners = ring.count - 1;
    GeometryBuilder builder;

    if (turn == 0)
        return NULL;
    builder_init(&builder, geometry_srid(geometry), AXES_XY);
    builder_open(&builder, GEOMETRY_POLYGON);
    builder_open(&builder, GEOMETRY_RING);
    for (int i = 1; i <= ring.count; i++)
        builder_add_point(&builder, points_at(ring, (turn < 0 ? i : 2 * corners - i) % corners));
    builder_close(&builder);
    builder_close(&builder);
    return builder_finish(&builder);
}

/* Intersects with large polygons, or subtracts them. NULL if GEOS must see all of them. */
static Geometry *
overlay_with_large(Overlay overlay, Operand *a, Operand *b, Operand *large)
{
    Operand *small = large == a ? b : a;
    const Geometry *shape = operand_geometry(small);
    Placement placement = geometry_placement(shape, operand_geometry(large));
    bool subtracting = overlay == OVERLAY_DIFFERENCE;
    Geometry *result = NULL;

    if (placement == (subtracting ? PLACEMENT_INSIDE : PLACEMENT_APART))
        return empty_result(overlay, a, b);
    if (placement == (subtracting ? PLACEMENT_APART : PLACEMENT_INSIDE))
        result = copy_convex_polygon(shape);
    if (result != NULL || box_covers(small->box, large->box))
        return result;

    Geometry *pruned = prune_polygons(operand_geometry(large), small->box);

    if (geometry_is_empty(pruned))
        return NULL;

    const Geometry *first = large == a ? pruned : shape;
    const Geometry *second = large == a ? shape : pruned;

    result = try_overlay_unchecked(overlay, first, second, NO_GRID);
    if (result == NULL || !overlay_is_right(overlay, first, second, NO_GRID, result))
        return NULL;

    /*
     * GEOS distrusts a result that the areas of its operands rule out by a tenth, and falls back on
     * rounding. Chords change the area, so such a result is not the one that it would have given.
     */
    double area = shape_area(geometry_shape(result));
    double shared_area = subtracting ? shape_area(geometry_shape(shape)) - area : area;

    return shared_area <= 1.05 * shape_area(geometry_shape(pruned)) ? result : NULL;
}

static bool
allows_short_cuts(const Operand *operand)
{
    /* GEOS fills in heights from all the points of both operands. */
    return fast_paths_apply(operand->head) && !axes_have_z(geometry_axes(operand->head)) &&
           geometry_type(operand->head) != GEOMETRY_COLLECTION;
}

static bool
is_large_area(const Operand *operand)
{
    return operand_dimension(operand) == 2 && operand_point_count(operand) >= MIN_INDEXED_POINTS;
}

/* NULL where there is none. */
static Geometry *
take_short_cut(Overlay overlay, Operand *a, Operand *b)
{
    if (!allows_short_cuts(a) || !allows_short_cuts(b))
        return NULL;
    if (overlay == OVERLAY_DIFFERENCE)
        return is_large_area(b) ? overlay_with_large(overlay, a, b, b) : NULL;
    if (overlay != OVERLAY_INTERSECTION)
        return NULL;
    if (!box_intersects(a->box, b->box))
        return empty_result(overlay, a, b);
    if (is_large_area(a) && (!is_large_area(b) || operand_point_count(a) >= operand_point_count(b)))
        return overlay_with_large(overlay, a, b, a);
    return is_large_area(b) ? overlay_with_large(overlay, a, b, b) : NULL;
}

double
check_grid_size(double grid_size)
{
    if (!isfinite(grid_size))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the grid size must be a finite number");
    if (grid_size != 0 && fabs(grid_size) < MIN_GRID_SIZE)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "a grid cannot be finer than %g", MIN_GRID_SIZE);
    return grid_size;
}

/* NULL if GEOS fails. */
static Geometry *
try_overlay(Overlay overlay, Datum first, Datum second, double grid_size)
{
    Operand a, b;

    check_grid_size(grid_size);
    operands_open(&a, &b, first, second);
    if (operand_is_empty(&a) || operand_is_empty(&b))
        return geometry_copy(operand_geometry(result_beside_empty(overlay, &a, &b)));

    Geometry *result = grid_size < 0 ? take_short_cut(overlay, &a, &b) : NULL;

    if (result != NULL)
        return result;
    if (geometry_type(a.head) == GEOMETRY_COLLECTION ||
        geometry_type(b.head) == GEOMETRY_COLLECTION)
        return try_overlay_by_layers(overlay, operand_geometry(&a), operand_geometry(&b),
                                     grid_size);
    return try_overlay_pair(overlay, operand_geometry(&a), operand_geometry(&b), grid_size);
}

static Geometry *
overlay_datums(Overlay overlay, Datum first, Datum second, double grid_size)
{
    Geometry *result = try_overlay(overlay, first, second, grid_size);

    if (result == NULL)
        geos_fail();
    return result;
}

Geometry *
geometry_try_overlay(Overlay overlay, const Geometry *a, const Geometry *b)
{
    return try_overlay(overlay, PointerGetDatum(a), PointerGetDatum(b), NO_GRID);
}

Geometry *
geometry_overlay(Overlay overlay, const Geometry *a, const Geometry *b, double grid_size)
{
    return overlay_datums(overlay, PointerGetDatum(a), PointerGetDatum(b), grid_size);
}

#define SQL_OVERLAY(name, overlay)                                                                 \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        PG_RETURN_GEOMETRY(overlay_datums(overlay, PG_GETARG_DATUM(0), PG_GETARG_DATUM(1),         \
                                          PG_NARGS() > 2 ? PG_GETARG_FLOAT8(2) : NO_GRID));        \
    }

SQL_OVERLAY(intersection, OVERLAY_INTERSECTION)
SQL_OVERLAY(union_pair, OVERLAY_UNION)
SQL_OVERLAY(difference, OVERLAY_DIFFERENCE)
SQL_OVERLAY(symmetric_difference, OVERLAY_SYMMETRIC_DIFFERENCE)
