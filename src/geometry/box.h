/* box.h: axis-aligned boxes in the plane, exact and in single precision. */
#ifndef GEOMETRY_BOX_H
#define GEOMETRY_BOX_H

#include <math.h>

/* The box of nothing is inside out, so it meets no finite box and any point extends it. */
typedef struct Box
{
    double xmin, ymin, xmax, ymax;
} Box;

#define EMPTY_BOX ((Box){INFINITY, INFINITY, -INFINITY, -INFINITY})
#define WHOLE_PLANE ((Box){-INFINITY, -INFINITY, INFINITY, INFINITY})

/* A Box rounded outwards, as indexes keep it. */
typedef struct FloatBox
{
    float xmin, ymin, xmax, ymax;
} FloatBox;

static inline bool
box_is_empty(Box box)
{
    return !(box.xmin <= box.xmax && box.ymin <= box.ymax);
}

/* NaN ordinates are passed over. */
static inline Box
box_union(Box a, Box b)
{
    return (Box){Min(b.xmin, a.xmin), Min(b.ymin, a.ymin), Max(b.xmax, a.xmax),
                 Max(b.ymax, a.ymax)};
}

static inline Box
box_of_point(const double *point)
{
    return (Box){point[0], point[1], point[0], point[1]};
}

static inline Box
box_of_segment(const double *from, const double *to)
{
    return box_union(box_of_point(from), box_of_point(to));
}

static inline Box
box_expand(Box box, double margin)
{
    return (Box){box.xmin - margin, box.ymin - margin, box.xmax + margin, box.ymax + margin};
}

/* Edges count, here and in box_covers. */
static inline bool
box_intersects(Box a, Box b)
{
    return a.xmin <= b.xmax && b.xmin <= a.xmax && a.ymin <= b.ymax && b.ymin <= a.ymax;
}

static inline bool
box_covers(Box outer, Box inner)
{
    return outer.xmin <= inner.xmin && inner.xmax <= outer.xmax && outer.ymin <= inner.ymin &&
           inner.ymax <= outer.ymax;
}

static inline double
box_distance_squared(Box a, Box b)
{
    double dx = Max(a.xmin - b.xmax, b.xmin - a.xmax);
    double dy = Max(a.ymin - b.ymax, b.ymin - a.ymax);

    return (dx > 0 ? dx * dx : 0) + (dy > 0 ? dy * dy : 0);
}

/* The largest absolute ordinate in it, which sets the size of rounding errors. */
static inline double
box_magnitude(Box box)
{
    return Max(Max(-box.xmin, box.xmax), Max(-box.ymin, box.ymax));
}

static inline Box
box_from_float(FloatBox box)
{
    return (Box){box.xmin, box.ymin, box.xmax, box.ymax};
}

static inline uint32
float_bits(float value)
{
    uint32 bits;

    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/*
 * nextafterf would do, but costs more than the rest of an index probe's own work. So would a
 * branch, which goes either way at random. A positive value never rounds to minus zero.
 */
static inline float
float_above(double value)
{
    float rounded = (float) value;
    uint32 bits = float_bits(rounded);

    bits += (uint32) (rounded < value) * (1 - 2 * (bits >> 31));
    memcpy(&rounded, &bits, sizeof bits);
    return rounded;
}

/* The smallest single-precision box that covers box. */
static inline FloatBox
box_to_float(Box box)
{
    return (FloatBox){-float_above(-box.xmin), -float_above(-box.ymin), float_above(box.xmax),
                      float_above(box.ymax)};
}

/* How far along a Hilbert curve a cell is, on a grid of 2^32 by 2^32. */
extern uint64 hilbert_key(uint32 x, uint32 y);

/* Where the centre of a box lies on a Hilbert curve through the whole plane. */
extern uint64 box_hilbert_key(FloatBox box);

#endif
