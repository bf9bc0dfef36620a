/*
 * geometry.h: the stored geometry, and how to read it where it lies.
 *
 * A point is the header and its ordinates. Anything else is the header, a GeometryBody, the nodes,
 * the ordinates of all points in one flat run, and the box trees (box_tree.h). Equal geometries
 * have equal bytes. docs/internals/geometry-storage.md has the picture.
 */
#ifndef GEOMETRY_H
#define GEOMETRY_H

#include "geometry/box.h"

/* A value has the second version only if it holds a curve or a surface. */
#define GEOMETRY_FORMAT_VERSION 1
#define GEOMETRY_CURVED_VERSION 2
#define GEOMETRY_MAX_DEPTH 200 /* of collections, so walkers may recurse freely */
#define SRID_UNKNOWN 0
#define SRID_LON_LAT 4326
#define SRID_MAX 999999

/*
 * Numbered as in PostGIS's type modifiers, and up to MultiSurface as in WKB. A ring is found only
 * inside a polygon or a triangle.
 *
 * Most code knows only the simple types, up to GEOMETRY_COLLECTION. The others reach it only from
 * a function with "any_geometry" in its name, or from operand_peek.
 */
typedef enum GeometryType
{
    GEOMETRY_RING,
    GEOMETRY_POINT,
    GEOMETRY_LINESTRING,
    GEOMETRY_POLYGON,
    GEOMETRY_MULTIPOINT,
    GEOMETRY_MULTILINESTRING,
    GEOMETRY_MULTIPOLYGON,
    GEOMETRY_COLLECTION,
    GEOMETRY_CIRCULARSTRING,
    GEOMETRY_COMPOUNDCURVE,
    GEOMETRY_CURVEPOLYGON,
    GEOMETRY_MULTICURVE,
    GEOMETRY_MULTISURFACE,
    GEOMETRY_POLYHEDRALSURFACE,
    GEOMETRY_TRIANGLE,
    GEOMETRY_TIN
} GeometryType;

#define GEOMETRY_LAST_TYPE GEOMETRY_TIN

/* Sets of types. */
#define TYPE_BIT(type) (1U << (type))
#define TYPE_RANGE(first, last) (TYPE_BIT((last) + 1) - TYPE_BIT(first))
#define SIMPLE_TYPES TYPE_RANGE(GEOMETRY_RING, GEOMETRY_COLLECTION)
#define CURVED_TYPES TYPE_RANGE(GEOMETRY_CIRCULARSTRING, GEOMETRY_MULTISURFACE)
#define PATH_TYPES                                                                                 \
    (TYPE_RANGE(GEOMETRY_RING, GEOMETRY_LINESTRING) | TYPE_BIT(GEOMETRY_CIRCULARSTRING))

/* The ordinates that each point has, in the order x, y, z, m. Z and M are bits. */
typedef enum Axes
{
    AXES_XY = 0,
    AXES_XYZ = 1,
    AXES_XYM = 2,
    AXES_XYZM = 3
} Axes;

/* A varlena, aligned for doubles. */
typedef struct Geometry
{
    int32 vl_len_;
    uint32 header; /* from the low bit: version 4, type 3, axes 2, irregular 1, type 1, unused 1,
                      SRID 20 */
} Geometry;

#define HEADER_VERSION_MASK 15
#define HEADER_TYPE_SHIFT 4
#define HEADER_AXES_SHIFT 7
#define HEADER_IRREGULAR (1U << 9)
#define HEADER_HIGH_TYPE (1U << 10) /* adds 8 to the type */
#define HEADER_SRID_SHIFT 12

/* Node 0 is the whole geometry. The parts of a node are consecutive nodes. */
typedef struct GeometryNode
{
    uint32 type_and_count; /* from the low bit: type 3, its points or its parts 28, type 1 */
    uint32 first;          /* its first point or part */
    uint32 tree;           /* its box tree, in bytes from the start of the value; 0 for none */
} GeometryNode;

typedef struct GeometryBody
{
    Box box;
    uint32 node_count;
    uint32 point_count;
    GeometryNode nodes[FLEXIBLE_ARRAY_MEMBER];
} GeometryBody;

/* A run of points. */
typedef struct Points
{
    const double *ordinates;
    int count;
    Axes axes;
} Points;

/* A geometry or any part of one. It points into the geometry, and is passed by value. */
typedef struct Shape
{
    const Geometry *geometry;
    GeometryType type;
    int count; /* points of a point, line or ring; rings of a polygon; members of the rest */
    uint32 first;
    uint32 tree;
} Shape;

/* Detoasts, and raises XX001 for a damaged value (layout.h). The result may be the datum itself. */
extern const Geometry *any_geometry_from_datum(Datum datum);

/* The same, and raises 0A000 for a curve or a surface. */
extern const Geometry *geometry_from_datum(Datum datum);

/* The first type of a set, other than a simple one, that occurs in it; GEOMETRY_RING if none. */
extern GeometryType geometry_find_type(const Geometry *geometry, uint32 types);

/* Returns its argument. Raises 0A000, naming the type, if geometry_find_type finds one. */
extern const Geometry *geometry_refuse_types(const Geometry *geometry, uint32 types);

/* Whether a shape of the one type may be a part of the other. */
extern bool type_holds(GeometryType whole, GeometryType part);

#define PG_GETARG_GEOMETRY(n) geometry_from_datum(PG_GETARG_DATUM(n))
#define PG_GETARG_ANY_GEOMETRY(n) any_geometry_from_datum(PG_GETARG_DATUM(n))
#define PG_RETURN_GEOMETRY(geometry) return PointerGetDatum(geometry)

/* The OID of the SQL type. */
extern Oid geometry_type_oid(void);

/* A geography has the bytes of a geometry, so whatever reads one can read the other. */
extern Oid geography_type_oid(void);

/* "Point", "MultiLineString", "GeometryCollection"; and the same in capitals. */
extern const char *geometry_type_name(GeometryType type);
extern const char *geometry_type_keyword(GeometryType type);

/* An SRID as given by a user: a negative one is unknown, and one above SRID_MAX is refused. */
extern int32 srid_check(int32 srid);

/* Raises 22023 unless the two are the same. */
extern void srid_require_same(int32 a, int32 b);

extern Geometry *geometry_copy(const Geometry *geometry);

/* Changes a geometry of the caller's own in place, and returns it. Applies srid_check. */
extern Geometry *geometry_set_srid(Geometry *geometry, int32 srid);

/* The same SRID, axes, parts and ordinates, bit for bit. */
extern bool geometry_identical(const Geometry *a, const Geometry *b);

/* A total order in which only identical geometries tie, and near ones tend to be neighbours. */
extern int geometry_compare(const Geometry *a, const Geometry *b);

/* Where two keys differ, geometry_compare agrees with them. Reads the header and box only. */
extern uint64 geometry_sort_key(const Geometry *geometry);

extern uint64 geometry_hash(const Geometry *geometry, uint64 seed);

static inline bool
axes_have_z(Axes axes)
{
    return (axes & AXES_XYZ) != 0;
}

static inline bool
axes_have_m(Axes axes)
{
    return (axes & AXES_XYM) != 0;
}

static inline int
axes_count(Axes axes)
{
    return 2 + axes_have_z(axes) + axes_have_m(axes);
}

/* True for the types that hold points and not parts: point, line, ring, circular string. */
static inline bool
type_has_points(GeometryType type)
{
    return (TYPE_BIT(type) & PATH_TYPES) != 0;
}

/* The fewest points that a point, line or ring has if it is regular and not empty. */
static inline int
type_least_points(GeometryType type)
{
    return type == GEOMETRY_RING ? 4 : type == GEOMETRY_LINESTRING ? 2 : 1;
}

/* True for the five multi types as well. */
static inline bool
type_is_collection(GeometryType type)
{
    return (TYPE_BIT(type) & (TYPE_RANGE(GEOMETRY_MULTIPOINT, GEOMETRY_COLLECTION) |
                              TYPE_RANGE(GEOMETRY_MULTICURVE, GEOMETRY_MULTISURFACE))) != 0;
}

/* A line, a circular string or a compound curve. */
static inline bool
type_is_curve(GeometryType type)
{
    return type == GEOMETRY_LINESTRING || type == GEOMETRY_CIRCULARSTRING ||
           type == GEOMETRY_COMPOUNDCURVE;
}

/* A polygon, a curve polygon or a triangle. */
static inline bool
type_has_rings(GeometryType type)
{
    return type == GEOMETRY_POLYGON || type == GEOMETRY_CURVEPOLYGON || type == GEOMETRY_TRIANGLE;
}

/* A collection, a compound curve, a TIN or a polyhedral surface. */
static inline bool
type_has_members(GeometryType type)
{
    return !type_has_points(type) && !type_has_rings(type);
}

/* The type that holds many of a type: its multi type, a TIN, or else a GeometryCollection. */
static inline GeometryType
type_multi(GeometryType type)
{
    if (type <= GEOMETRY_POLYGON)
        return (GeometryType) (type + GEOMETRY_POLYGON);
    if (type == GEOMETRY_CIRCULARSTRING || type == GEOMETRY_COMPOUNDCURVE)
        return GEOMETRY_MULTICURVE;
    if (type == GEOMETRY_CURVEPOLYGON)
        return GEOMETRY_MULTISURFACE;
    return type == GEOMETRY_TRIANGLE ? GEOMETRY_TIN : GEOMETRY_COLLECTION;
}

/* The type of the parts, or where they may differ the simplest. Not for a GeometryCollection. */
static inline GeometryType
type_of_parts(GeometryType type)
{
    if (type < GEOMETRY_COLLECTION)
        return (GeometryType) (type - GEOMETRY_POLYGON);
    if (type <= GEOMETRY_MULTICURVE)
        return GEOMETRY_LINESTRING;
    return type == GEOMETRY_TIN        ? GEOMETRY_TRIANGLE
           : type == GEOMETRY_TRIANGLE ? GEOMETRY_RING
                                       : GEOMETRY_POLYGON;
}

static inline GeometryType
geometry_type(const Geometry *geometry)
{
    return (GeometryType) ((geometry->header >> HEADER_TYPE_SHIFT & 7) |
                           (geometry->header & HEADER_HIGH_TYPE ? 8 : 0));
}

static inline bool
geometry_has_simple_types(const Geometry *geometry)
{
    return (geometry->header & HEADER_VERSION_MASK) == GEOMETRY_FORMAT_VERSION;
}

static inline Axes
geometry_axes(const Geometry *geometry)
{
    return (Axes) ((geometry->header >> HEADER_AXES_SHIFT) & 3);
}

static inline int32
geometry_srid(const Geometry *geometry)
{
    return (int32) (geometry->header >> HEADER_SRID_SHIFT);
}

/*
 * Every x and y is finite, no line has just one point, and every ring is closed and has four.
 * Hex WKB and GeoJSON let the others in, so that they can be repaired; code must not trip on them.
 */
static inline bool
geometry_is_regular(const Geometry *geometry)
{
    return (geometry->header & HEADER_IRREGULAR) == 0;
}

/* Not for a point, which has none. */
static inline const GeometryBody *
geometry_body(const Geometry *geometry)
{
    return (const GeometryBody *) (geometry + 1);
}

/* With the gap that aligns the ordinates after it. */
static inline size_t
geometry_body_size(size_t node_count)
{
    return TYPEALIGN(sizeof(double), sizeof(GeometryBody) + node_count * sizeof(GeometryNode));
}

/* All the points, in the order in which WKT lists them. */
static inline Points
geometry_points(const Geometry *geometry)
{
    if (geometry_type(geometry) == GEOMETRY_POINT)
        return (Points){(const double *) (geometry + 1), VARSIZE(geometry) > sizeof(Geometry),
                        geometry_axes(geometry)};

    const GeometryBody *body = geometry_body(geometry);

    return (Points){(const double *) ((const char *) body + geometry_body_size(body->node_count)),
                    (int) body->point_count, geometry_axes(geometry)};
}

static inline bool
geometry_is_empty(const Geometry *geometry)
{
    return geometry_points(geometry).count == 0;
}

/* Exact, and over all points and arcs, those of holes too. EMPTY_BOX if there are none. */
static inline Box
geometry_box(const Geometry *geometry)
{
    if (geometry_type(geometry) != GEOMETRY_POINT)
        return geometry_body(geometry)->box;
    if (geometry_is_empty(geometry))
        return EMPTY_BOX;
    return box_union(EMPTY_BOX, box_of_point(geometry_points(geometry).ordinates));
}

/* The ordinates of one point: x at [0], y at [1]. */
static inline const double *
points_at(Points points, int index)
{
    return points.ordinates + (size_t) index * axes_count(points.axes);
}

/* Zero where there is no such axis, here and in points_m. */
static inline double
points_z(Points points, int index)
{
    return axes_have_z(points.axes) ? points_at(points, index)[2] : 0;
}

static inline double
points_m(Points points, int index)
{
    return axes_have_m(points.axes) ? points_at(points, index)[axes_count(points.axes) - 1] : 0;
}

static inline Points
points_slice(Points points, int first, int count)
{
    return (Points){points_at(points, first), count, points.axes};
}

extern Box box_of_points(Points points);

/* There are points, and the last has the x and y of the first. */
extern bool points_are_closed(Points points);

/* Of a closed ring; positive when it runs anticlockwise. */
extern double points_signed_area(Points ring);

static inline Shape
shape_of_node(const Geometry *geometry, uint32 index)
{
    const GeometryNode *node = &geometry_body(geometry)->nodes[index];

    return (Shape){geometry,
                   (GeometryType) ((node->type_and_count & 7) | node->type_and_count >> 31 << 3),
                   (int) (node->type_and_count << 1 >> 4), node->first, node->tree};
}

static inline Shape
geometry_shape(const Geometry *geometry)
{
    if (geometry_type(geometry) == GEOMETRY_POINT)
        return (Shape){geometry, GEOMETRY_POINT, geometry_points(geometry).count, 0, 0};
    return shape_of_node(geometry, 0);
}

/* A ring of a polygon, the shell being 0, or a member of a collection. */
static inline Shape
shape_part(Shape shape, int index)
{
    return shape_of_node(shape.geometry, shape.first + index);
}

/* The points of a point, line or ring. */
static inline Points
shape_points(Shape shape)
{
    return points_slice(geometry_points(shape.geometry), (int) shape.first, shape.count);
}

/* The points of any shape, with those of all its parts. */
extern Points shape_all_points(Shape shape);

extern bool shape_is_empty(Shape shape);

/* 0, 1 or 2 by type, the greatest for a collection; empty members count. */
extern int shape_dimension(Shape shape);

extern double shape_area(Shape shape);

/*
 * Visits the non-empty shapes at the bottom of a shape, in order:
 *
 *     for (walk_elements(&walk, shape); walk_next(&walk, &element);)
 */
typedef struct ShapeWalk
{
    const Geometry *geometry;
    Shape root;
    uint32 visited_types; /* the others are entered */
    int depth;
    struct
    {
        uint32 next, end;
    } levels[GEOMETRY_MAX_DEPTH + 2];
} ShapeWalk;

/* Points, lines and polygons; also single curves, curve polygons and triangles. */
extern void walk_elements(ShapeWalk *walk, Shape shape);

/* Points, lines, rings and circular strings. */
extern void walk_paths(ShapeWalk *walk, Shape shape);

/* Checks for interrupts. */
extern bool walk_next(ShapeWalk *walk, Shape *shape);

#endif
