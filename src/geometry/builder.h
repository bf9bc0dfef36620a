/*
 * builder.h: makes geometries, in the current memory context.
 *
 *     builder_init(&builder, srid, AXES_XY);
 *     builder_open(&builder, GEOMETRY_POLYGON);
 *     builder_add_path(&builder, GEOMETRY_RING, shell);
 *     builder_close(&builder);
 *     return builder_finish(&builder);
 *
 * The caller puts the right types inside each other. Past 1 GB the error is 54000, and past
 * GEOMETRY_MAX_DEPTH 54001.
 */
#ifndef GEOMETRY_BUILDER_H
#define GEOMETRY_BUILDER_H

#include "geometry/geometry.h"

typedef struct BuilderNode
{
    GeometryType type;
    int parent; /* -1 for the root */
    int count;  /* points or parts so far */
    int first;
} BuilderNode;

/* Holds pointers into itself, so it cannot be copied. */
typedef struct GeometryBuilder
{
    int32 srid;
    Axes axes; /* may be changed until there is a point */
    int open;  /* the node being filled, or -1 */
    int depth; /* open collections */
    BuilderNode *nodes;
    size_t node_count, node_capacity;
    double *ordinates;
    size_t point_count, ordinate_capacity;
    BuilderNode first_nodes[8];
    double first_ordinates[64];
} GeometryBuilder;

extern void builder_init(GeometryBuilder *builder, int32 srid, Axes axes);

/* Starts the root, or a part of the open shape. Closing it at once leaves it EMPTY. */
extern void builder_open(GeometryBuilder *builder, GeometryType type);
extern void builder_close(GeometryBuilder *builder);

/* Adds count points to the open point, line or ring; the caller fills in their ordinates. */
extern double *builder_extend(GeometryBuilder *builder, size_t count);

/* Adds one point that has the builder's axes. */
extern void builder_add_point(GeometryBuilder *builder, const double *ordinates);

/* Adds points with any axes: those the builder lacks are dropped, and missing ones are zero. */
extern void builder_add_points(GeometryBuilder *builder, Points points);

/* Opens a point, line or ring, adds the points and closes it. */
extern void builder_add_path(GeometryBuilder *builder, GeometryType type, Points points);

/* Adds a copy of a shape. A line becomes a ring inside a polygon, and a ring a line elsewhere. */
extern void builder_add_shape(GeometryBuilder *builder, Shape shape);

/* Needs the root closed. Frees the builder's own memory. */
extern Geometry *builder_finish(GeometryBuilder *builder);

/* Frees the memory of a builder that will not be finished. */
extern void builder_discard(GeometryBuilder *builder);

extern Geometry *geometry_make_point(int32 srid, Axes axes, const double *ordinates);
extern Geometry *geometry_make_empty(GeometryType type, int32 srid, Axes axes);

/* A polygon that runs (xmin ymin, xmin ymax, xmax ymax, xmax ymin), however thin the box is. */
extern Geometry *geometry_make_rectangle(int32 srid, Box box);

/* A part as a geometry of its own, with the SRID and axes of the whole. */
extern Geometry *geometry_from_shape(Shape shape);

/*
 * To move points: geometry_copy, write through geometry_ordinates, then geometry_refresh, which
 * brings the box and the trees up to date and returns its argument.
 */
extern double *geometry_ordinates(Geometry *geometry);
extern Geometry *geometry_refresh(Geometry *geometry);

#endif
