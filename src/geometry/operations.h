/*
 * operations.h: predicates, distance, overlay and validity, for callers in C.
 *
 * Two geometries must have one SRID (22023). A failure inside GEOS is 22000. A geometry that is
 * used again and again is prepared and cached by itself.
 */
#ifndef GEOMETRY_OPERATIONS_H
#define GEOMETRY_OPERATIONS_H

#include "geometry/geometry.h"

typedef enum Relationship
{
    RELATE_INTERSECTS,
    RELATE_DISJOINT,
    RELATE_TOUCHES,
    RELATE_CROSSES,
    RELATE_OVERLAPS,
    RELATE_EQUALS,
    RELATE_CONTAINS,
    RELATE_CONTAINS_PROPERLY,
    RELATE_COVERS,
    RELATE_WITHIN,
    RELATE_COVERED_BY
} Relationship;

/* Whether "a relationship b" holds. */
extern bool geometry_relates(Relationship relationship, const Geometry *a, const Geometry *b);

/* The nine characters of the DE-9IM matrix. */
extern char *geometry_relate_matrix(const Geometry *a, const Geometry *b);

/* Raises 22023 unless both are nine characters of the right kind. */
extern bool relate_matrix_matches(const char *matrix, const char *pattern);

/* The least planar distance between two geometries, and where on each it is reached. */
typedef struct Nearest
{
    double distance;
    double on_a[2];
    double on_b[2];
} Nearest;

/* False if either is empty. These two take geometries of any type. */
extern bool geometry_nearest(const Geometry *a, const Geometry *b, Nearest *nearest);
extern bool geometry_within_distance(const Geometry *a, const Geometry *b, double distance);

/* ST_Distance of two datums that are not empty; or if that is over the limit, any number that is.
 */
extern double distance_up_to(Datum first, Datum second, double limit);

typedef enum Overlay
{
    OVERLAY_INTERSECTION,
    OVERLAY_UNION,
    OVERLAY_DIFFERENCE,
    OVERLAY_SYMMETRIC_DIFFERENCE
} Overlay;

#define NO_GRID (-1.0)

/* Returns its argument. Raises 22023 for a size that GEOS cannot divide by. */
extern double check_grid_size(double grid_size);

/* Always a new value. With a grid size above zero, its points lie on that grid. */
extern Geometry *geometry_overlay(Overlay overlay, const Geometry *a, const Geometry *b,
                                  double grid_size);

/* The same with no grid, but NULL where GEOS fails on an invalid operand. */
extern Geometry *geometry_try_overlay(Overlay overlay, const Geometry *a, const Geometry *b);

extern bool geometry_is_valid(const Geometry *geometry);

/* Repairs by the linework method. Always a new value. */
extern Geometry *geometry_make_valid(const Geometry *geometry);

#endif
