/* vector.h: points and steps in three dimensions. */
#ifndef GEOMETRY_SPACE_VECTOR_H
#define GEOMETRY_SPACE_VECTOR_H

#include "geometry/geometry.h"

typedef struct Vector
{
    double x, y, z;
} Vector;

/* Z is zero if the points have none. */
static inline Vector
vector_at(Points points, int index)
{
    return (Vector){points_at(points, index)[0], points_at(points, index)[1],
                    points_z(points, index)};
}

static inline Vector
vector_add(Vector a, Vector b)
{
    return (Vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vector
vector_subtract(Vector a, Vector b)
{
    return (Vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vector
vector_scale(Vector a, double factor)
{
    return (Vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline double
vector_dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector
vector_cross(Vector a, Vector b)
{
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double
vector_length(Vector a)
{
    return sqrt(vector_dot(a, a));
}

static inline double
vector_distance(Vector a, Vector b)
{
    return vector_length(vector_subtract(a, b));
}

/* Exactly an end at a share of 0 or 1. */
static inline Vector
vector_between(Vector from, Vector to, double share)
{
    return share == 1 ? to : vector_add(from, vector_scale(vector_subtract(to, from), share));
}

/* The share of the way along a segment, from 0 to 1, at which it is nearest to a point. */
static inline double
vector_share_nearest(Vector point, Vector from, Vector to)
{
    Vector step = vector_subtract(to, from);
    double share = vector_dot(vector_subtract(point, from), step) / vector_dot(step, step);

    return share > 0 ? Min(share, 1) : 0;
}

#endif
