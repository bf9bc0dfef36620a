/*
 * order.c: the order and the hash of geometries.
 *
 * Indexes and partitions store both, so neither may ever change. They depend on what a geometry
 * is, and not on how it is laid out.
 *
 * The order is PostGIS's: empty geometries first; then by the centre of the box, along a Hilbert
 * curve; then by SRID, Z and M; then by the little-endian bytes of types, counts and ordinates.
 * PostGIS also puts a geometry before one whose bytes begin with its own, whatever their SRIDs.
 * That rule is left out, since with it three values can each be less than the next.
 */
#include "graticule.h"

#include <float.h>

#include "common/hashfn.h"
#include "port/pg_bswap.h"

#include "geometry/geometry.h"

#define SRID_WEB_MERCATOR 3857
#define SRID_WORLD_MERCATOR 3395

static inline int
compare_numbers(uint64 a, uint64 b)
{
    return (a > b) - (a < b);
}

static inline double
within_floats(float side)
{
    return side > FLT_MAX ? FLT_MAX : side >= -FLT_MAX ? side : -FLT_MAX;
}

/* Where an axis has a known span, it is fitted between 1 and 2, where floats are evenly spaced. */
static inline uint32
curve_position(float low, float high, double span)
{
    float centre = (float) ((within_floats(low) + within_floats(high)) / 2);

    return float_bits(span > 0 ? (float) (1.5 + centre / span) : centre);
}

uint64
geometry_sort_key(const Geometry *geometry)
{
    if (geometry_is_empty(geometry))
        return 0;

    FloatBox box = box_to_float(geometry_box(geometry));
    int32 srid = geometry_srid(geometry);
    double span = srid == SRID_WEB_MERCATOR || srid == SRID_WORLD_MERCATOR ? 1 << 26 : 0;

    return hilbert_key(curve_position(box.ymin, box.ymax, srid == SRID_LON_LAT ? 256 : span),
                       curve_position(box.xmin, box.xmax, srid == SRID_LON_LAT ? 512 : span));
}

static int
compare_counts(Shape a, Shape b)
{
    return compare_numbers(pg_bswap32(a.count), pg_bswap32(b.count));
}

/* They have the same count and axes. */
static int
compare_points(Points a, Points b)
{
    for (size_t i = 0; i < (size_t) a.count * axes_count(a.axes); i++)
    {
        uint64 first, second;

        memcpy(&first, &a.ordinates[i], sizeof first);
        memcpy(&second, &b.ordinates[i], sizeof second);
        if (first != second)
            return compare_numbers(pg_bswap64(first), pg_bswap64(second));
    }
    return 0;
}

static int
compare_shapes(Shape a, Shape b)
{
    int order = a.type != b.type ? compare_numbers(a.type, b.type) : compare_counts(a, b);

    if (order == 0 && type_has_points(a.type))
        return compare_points(shape_points(a), shape_points(b));

    /* The sizes of all rings come before the points of any. */
    for (int i = 0; order == 0 && a.type == GEOMETRY_POLYGON && i < a.count; i++)
        order = compare_counts(shape_part(a, i), shape_part(b, i));
    for (int i = 0; order == 0 && i < a.count; i++)
        order = compare_shapes(shape_part(a, i), shape_part(b, i));
    return order;
}

/* What decides between two geometries in the same place, before their shapes do. */
static uint64
rank_in_place(const Geometry *geometry)
{
    Axes axes = geometry_axes(geometry);

    return (uint64) !geometry_is_empty(geometry) << 32 | (uint64) geometry_srid(geometry) << 2 |
           axes_have_z(axes) << 1 | axes_have_m(axes);
}

bool
geometry_identical(const Geometry *a, const Geometry *b)
{
    return VARSIZE(a) == VARSIZE(b) && memcmp(a, b, VARSIZE(a)) == 0;
}

int
geometry_compare(const Geometry *a, const Geometry *b)
{
    if (geometry_identical(a, b))
        return 0;

    int order = compare_numbers(geometry_sort_key(a), geometry_sort_key(b));

    if (order == 0)
        order = compare_numbers(rank_in_place(a), rank_in_place(b));
    return order != 0 ? order : compare_shapes(geometry_shape(a), geometry_shape(b));
}

uint64
geometry_hash(const Geometry *geometry, uint64 seed)
{
    Points points = geometry_points(geometry);
    size_t size = sizeof(double) * points.count * axes_count(points.axes);

    return hash_bytes_extended((const unsigned char *) points.ordinates, (int) size, seed) ^
           murmurhash32((uint32) geometry_srid(geometry) << 3 | geometry_type(geometry));
}
