/* vector.h: places on the unit sphere, as vectors from its centre. */
#ifndef GEOMETRY_VECTOR_H
#define GEOMETRY_VECTOR_H

#include "geometry/space/vector.h"

#define RADIANS_PER_DEGREE (M_PI / 180)

/* Places this near are one, since rounding leaves few points exactly on an arc. It is 0.3 µm. */
#define TOUCHING_CHORD 5e-14

static inline Vector
vector_add_scaled(Vector a, Vector b, double factor)
{
    return vector_add(a, vector_scale(b, factor));
}

/* The zero vector stays as it is. */
static inline Vector
vector_unit(Vector a)
{
    double length = vector_length(a);

    return length > 0 ? vector_scale(a, 1 / length) : a;
}

static inline double
chord_squared(Vector a, Vector b)
{
    return vector_dot(vector_subtract(a, b), vector_subtract(a, b));
}

/* The straight line through the sphere. */
static inline double
chord_between(Vector a, Vector b)
{
    return sqrt(chord_squared(a, b));
}

/* In radians, and accurate at any size. */
static inline double
angle_between(Vector a, Vector b)
{
    return 2 * atan2(chord_between(a, b), vector_length(vector_add(a, b)));
}

static inline double
chord_of_angle(double radians)
{
    return radians >= M_PI ? 2 : 2 * sin(radians / 2);
}

static inline Vector
vector_of(const double *lon_lat)
{
    double lon = lon_lat[0] * RADIANS_PER_DEGREE;
    double lat = lon_lat[1] * RADIANS_PER_DEGREE;

    return (Vector){cos(lat) * cos(lon), cos(lat) * sin(lon), sin(lat)};
}

/* The vector may have any length. */
static inline void
vector_to_lon_lat(Vector vector, double *lon_lat)
{
    lon_lat[0] = atan2(vector.y, vector.x) / RADIANS_PER_DEGREE;
    lon_lat[1] = atan2(vector.z, hypot(vector.x, vector.y)) / RADIANS_PER_DEGREE;
}

/* The pole to the left of an arc. Taking the difference first keeps short arcs accurate. */
static inline Vector
arc_normal(Vector from, Vector to)
{
    return vector_unit(vector_cross(from, vector_subtract(to, from)));
}

#endif
