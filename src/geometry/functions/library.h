/*
 * library.h: the ST_ functions that other C code calls too.
 *
 * Each behaves as its SQL function does. A result may be the argument itself.
 */
#ifndef GEOMETRY_LIBRARY_H
#define GEOMETRY_LIBRARY_H

#include "geometry/functions/arguments.h"

/* The least and greatest value of one ordinate, by its position in a point. */
typedef struct OrdinateRange
{
    double least, greatest;
} OrdinateRange;

extern OrdinateRange points_range(Points points, int ordinate);

static inline double
segment_length(const double *from, const double *to)
{
    double dx = to[0] - from[0];
    double dy = to[1] - from[1];

    return sqrt(dx * dx + dy * dy);
}

extern double squared_distance_to_segment(const double *point, const double *from,
                                          const double *to);
extern double points_length(Points points);

/* The point at a fraction of the way from points[index] to the next, with all its ordinates. */
extern void points_interpolate(Points points, int index, double fraction, double *result);

/* The point at a distance past the end of a segment, with Z and M carried on at the same rate. */
extern void point_beyond(const double *from, const double *to, double distance, Axes axes,
                         double *result);

/* The M of a path that is not empty, where it is nearest to a point. */
extern double measure_nearest(Points line, const double *point);

extern bool geometry_is_simple(const Geometry *geometry);
extern int geometry_member_count(const Geometry *geometry);

/* Counts from 1. NULL if there is no such member. */
extern const Geometry *geometry_member(const Geometry *geometry, int number);

/* The member of a collection that has only one; otherwise the geometry itself. */
extern const Geometry *geometry_unwrap(const Geometry *geometry);

/* The points, lines or polygons of a geometry as a multi type, without the empty ones. */
extern Geometry *geometry_extract(const Geometry *geometry, GeometryType type);

/* Every point of a geometry of any type, as a multipoint. */
extern Geometry *geometry_vertices(const Geometry *geometry);

/* The polygon, or where that would be flat the line or point, that a box covers. */
extern Geometry *geometry_from_box(int32 srid, Box box);

extern const Geometry *geometry_multi(const Geometry *geometry);
extern const Geometry *geometry_envelope(const Geometry *geometry);
extern const Geometry *geometry_boundary(const Geometry *geometry);
extern const Geometry *geometry_centroid(const Geometry *geometry);
extern const Geometry *geometry_point_on_surface(const Geometry *geometry);
extern const Geometry *geometry_homogenize(const Geometry *geometry);
extern const Geometry *geometry_convex_hull(const Geometry *geometry);
extern const Geometry *geometry_concave_hull(const Geometry *geometry, double ratio); /* no holes */
extern const Geometry *geometry_bounding_circle(const Geometry *geometry); /* covers the geometry */
extern const Geometry *geometry_buffer(const Geometry *geometry, double radius,
                                       const char *options);
extern const Geometry *geometry_offset_curve(const Geometry *geometry, double distance,
                                             const char *options);
extern const Geometry *geometry_reduce_precision(const Geometry *geometry, double grid_size);
extern const Geometry *geometry_segmentize(const Geometry *geometry, double max_length);

/* NULL if nothing is left. */
extern const Geometry *geometry_simplify(const Geometry *geometry, double tolerance,
                                         bool keep_collapsed);

/* These always give a new value. An axis that is gained is zero. */
extern Geometry *geometry_flip(const Geometry *geometry);
extern Geometry *geometry_with_axes(const Geometry *geometry, int32 srid, Axes axes);

/* A collection of a type that can hold them, with the SRID of like and the axes of any of them. */
extern Geometry *geometries_gather(Geometries list, GeometryType type, const Geometry *like);

/* These give NULL for an empty list. */
extern const Geometry *geometries_collect(Geometries list);
extern const Geometry *geometries_make_line(Geometries list);
extern const Geometry *geometries_polygonize(Geometries list);
extern const Geometry *geometries_union(Geometries list, double grid_size);
extern const Geometry *geometries_coverage_union(Geometries list);

/* A value of the SQL type box2d. */
extern Datum box_datum(Box box);

#endif
