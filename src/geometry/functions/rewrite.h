/* rewrite.h: rebuilds a geometry, putting new points in each of its paths. */
#ifndef GEOMETRY_REWRITE_H
#define GEOMETRY_REWRITE_H

#include "geometry/functions/arguments.h"

/* Points being gathered. */
typedef struct PointList
{
    double *ordinates;
    int count;
    int capacity;
    Axes axes;
} PointList;

extern void point_list_add(PointList *list, const double *point);

static inline Points
point_list_points(const PointList *list)
{
    return (Points){list->ordinates, list->count, list->axes};
}

/* Whether the last point of a list has all the ordinates of another. */
extern bool point_list_ends_with(const PointList *list, const double *point);

typedef struct Rewrite
{
    /* Fills an empty list from a point, line or ring that is not empty. Leaving it so drops it. */
    void (*path)(const struct Rewrite *rewrite, Shape path, bool is_hole, PointList *result);
    const void *settings;
    bool drop_empty_members;
} Rewrite;

/* A polygon that loses its shell becomes empty. */
extern Geometry *geometry_rewrite(const Geometry *geometry, const Rewrite *rewrite);

#endif
