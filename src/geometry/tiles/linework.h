/*
 * linework.h: valid polygons out of any rings of whole coordinates, in exact integer arithmetic.
 *
 * Rounding a polygon to a tile's pixels makes its rings touch, overlap and cross. They are noded by
 * snap rounding, and the area that an odd number of them enclose is traced again.
 */
#ifndef GEOMETRY_LINEWORK_H
#define GEOMETRY_LINEWORK_H

#include "base/hash_index.h"
#include "geometry/functions/neighbours.h"

/* Within this distance of the origin, twice a cross product fits in 64 bits. */
#define MAX_PIXEL (1 << 29)

typedef struct Pixel
{
    int32 x, y;
} Pixel;

typedef struct Edge
{
    Pixel from, to;
} Edge;

/* Zeroed, it is empty. A run is a few consecutive edges of one ring. */
typedef struct Linework
{
    Edge *edges;
    int64 edge_count, edge_capacity;
    int *run_ends;
    int64 run_count, run_capacity;
    Neighbours runs; /* once noded */
} Linework;

/* Distinct pixels, numbered in their order of arrival. Zeroed, it is empty. */
typedef struct PixelSet
{
    Pixel *pixels;
    int64 capacity;
    HashIndex index;
} PixelSet;

/* The number of a pixel, which is added if it is new. */
extern int pixel_set_add(PixelSet *set, Pixel pixel);

/* Rounds the points, which must lie within MAX_PIXEL, and closes the ring. */
extern void linework_add_ring(Linework *linework, Points ring);

/* Splits and bends the edges until any two meet only at their ends, or are the same. */
extern void linework_node(Linework *linework);

/* A multipolygon of noded linework, whose shells have a positive signed area. */
extern Geometry *linework_fill(Linework *linework, int32 srid);

static inline int
linework_run_start(const Linework *linework, int run)
{
    return run > 0 ? linework->run_ends[run - 1] : 0;
}

static inline bool
pixels_equal(Pixel a, Pixel b)
{
    return a.x == b.x && a.y == b.y;
}

/* Twice the area of the triangle: positive if c is left of the line from a to b. */
static inline int64
pixel_turn(Pixel a, Pixel b, Pixel c)
{
    return (int64) (b.x - a.x) * (c.y - a.y) - (int64) (b.y - a.y) * (c.x - a.x);
}

#endif
