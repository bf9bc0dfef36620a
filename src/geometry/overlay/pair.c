/* pair.c: overlays two geometries in GEOS, and tries other ways until the result is right. */
#include "graticule.h"

#include "geometry/geos/task.h"
#include "geometry/overlay/check.h"
#include "geometry/overlay/pair.h"
#include "geometry/overlay/twins.h"

/* The grids that are tried, as powers of ten of the tolerance. The finest has 14 or 15 digits. */
#define FINEST_GRID (-2)
#define COARSEST_GRID 2

typedef struct Pair
{
    Overlay overlay;
    const Geometry *a, *b;
    double grid_size;
} Pair;

static GEOSGeometry *
overlay_task(const GeosTask *task, GeosScope *scope)
{
    const Pair *pair = task->other;
    GEOSGeometry *a = geos_from(scope, pair->a);
    GEOSGeometry *b = geos_from(scope, pair->b);
    double grid = pair->grid_size;

    switch (pair->overlay)
    {
        case OVERLAY_INTERSECTION:
            return grid >= 0 ? GEOSIntersectionPrec_r(geos, a, b, grid)
                             : GEOSIntersection_r(geos, a, b);
        case OVERLAY_UNION:
            return grid >= 0 ? GEOSUnionPrec_r(geos, a, b, grid) : GEOSUnion_r(geos, a, b);
        case OVERLAY_DIFFERENCE:
            return grid >= 0 ? GEOSDifferencePrec_r(geos, a, b, grid)
                             : GEOSDifference_r(geos, a, b);
        case OVERLAY_SYMMETRIC_DIFFERENCE:
            return grid >= 0 ? GEOSSymDifferencePrec_r(geos, a, b, grid)
                             : GEOSSymDifference_r(geos, a, b);
    }
    pg_unreachable();
}

Geometry *
try_overlay_unchecked(Overlay overlay, const Geometry *a, const Geometry *b, double grid_size)
{
    Pair pair = {overlay, a, b, grid_size};

    return geos_try((GeosTask){overlay_task, axes_have_z(geometry_axes(a)) ? a : b, .other = &pair},
                    work_of_overlay(a, b, grid_size, 1));
}

/* Rounding to a grid that is as fine as the doubles themselves can leave rings crossing. */
static bool
is_acceptable(const Pair *pair, double grid_size, const Geometry *result)
{
    bool is_too_fine = grid_size > 0 && grid_size < overlay_tolerance(pair->a, pair->b) / 1000;

    return overlay_is_right(pair->overlay, pair->a, pair->b, grid_size, result) &&
           (!is_too_fine || geometry_is_valid(result));
}

/* The overlay of a and b, if it is right for the pair's own operands; otherwise NULL. */
static Geometry *
attempt(const Pair *pair, const Geometry *a, const Geometry *b, double grid_size)
{
    Geometry *result = try_overlay_unchecked(pair->overlay, a, b, grid_size);

    if (result == NULL || is_acceptable(pair, grid_size, result))
        return result;
    pfree(result);
    return NULL;
}

/* This comes first, since it leaves all other points as they are. */
static Geometry *
attempt_without_twins(const Pair *pair)
{
    Geometry *copies[] = {geometry_copy(pair->a), geometry_copy(pair->b)};
    Geometry *result = merge_twins(copies, lengthof(copies))
                           ? attempt(pair, copies[0], copies[1], pair->grid_size)
                           : NULL;

    pfree(copies[0]);
    pfree(copies[1]);
    return result;
}

/*
 * Snap-rounding is robust. A power of ten leaves alone the coordinates that have few digits, and a
 * multiple of the caller's grid stays on it.
 */
static Geometry *
attempt_on_grids(const Pair *pair)
{
    double unit = pair->grid_size > 0 ? pair->grid_size : 1;
    int power = (int) floor(log10(overlay_tolerance(pair->a, pair->b)) - log10(unit));
    Geometry *result = NULL;

    for (int step = FINEST_GRID; step <= COARSEST_GRID && result == NULL; step++)
        if (unit * pow(10, power + step) > pair->grid_size)
            result = attempt(pair, pair->a, pair->b, unit * pow(10, power + step));
    return result;
}

Geometry *
try_overlay_pair(Overlay overlay, const Geometry *a, const Geometry *b, double grid_size)
{
    Pair pair = {overlay, a, b, grid_size};
    Geometry *first = try_overlay_unchecked(overlay, a, b, grid_size);

    if (first != NULL && is_acceptable(&pair, grid_size, first))
        return first;

    char *failure = pstrdup(first == NULL ? geos_last_error() : "the overlay has the wrong area");
    Geometry *result = NULL;

    if (!overlay_can_be_checked(a, b, grid_size))
        result = first;
    else
    {
        result = attempt_without_twins(&pair);

        /* Invalid operands have no right answer to look for. */
        if (result == NULL)
            result = geometry_is_valid(a) && geometry_is_valid(b) ? attempt_on_grids(&pair) : first;
    }
    if (first != NULL && first != result)
        pfree(first);
    geos_set_last_error(failure);
    pfree(failure);
    return result;
}
