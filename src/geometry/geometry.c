/* geometry.c: reads and walks stored geometries. */
#include "graticule.h"

#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "utils/syscache.h"

#include "geometry/geometry.h"

static const struct
{
    const char *name;
    const char *keyword;
} type_names[] = {
    [GEOMETRY_RING] = {"LinearRing", "LINEARRING"},
    [GEOMETRY_POINT] = {"Point", "POINT"},
    [GEOMETRY_LINESTRING] = {"LineString", "LINESTRING"},
    [GEOMETRY_POLYGON] = {"Polygon", "POLYGON"},
    [GEOMETRY_MULTIPOINT] = {"MultiPoint", "MULTIPOINT"},
    [GEOMETRY_MULTILINESTRING] = {"MultiLineString", "MULTILINESTRING"},
    [GEOMETRY_MULTIPOLYGON] = {"MultiPolygon", "MULTIPOLYGON"},
    [GEOMETRY_COLLECTION] = {"GeometryCollection", "GEOMETRYCOLLECTION"},
    [GEOMETRY_CIRCULARSTRING] = {"CircularString", "CIRCULARSTRING"},
    [GEOMETRY_COMPOUNDCURVE] = {"CompoundCurve", "COMPOUNDCURVE"},
    [GEOMETRY_CURVEPOLYGON] = {"CurvePolygon", "CURVEPOLYGON"},
    [GEOMETRY_MULTICURVE] = {"MultiCurve", "MULTICURVE"},
    [GEOMETRY_MULTISURFACE] = {"MultiSurface", "MULTISURFACE"},
    [GEOMETRY_POLYHEDRALSURFACE] = {"PolyhedralSurface", "POLYHEDRALSURFACE"},
    [GEOMETRY_TRIANGLE] = {"Triangle", "TRIANGLE"},
    [GEOMETRY_TIN] = {"Tin", "TIN"},
};

const char *
geometry_type_name(GeometryType type)
{
    return type_names[type].name;
}

const char *
geometry_type_keyword(GeometryType type)
{
    return type_names[type].keyword;
}

bool
type_holds(GeometryType whole, GeometryType part)
{
#define SINGLE_CURVES (TYPE_BIT(GEOMETRY_LINESTRING) | TYPE_BIT(GEOMETRY_CIRCULARSTRING))
    static const uint32 parts[GEOMETRY_LAST_TYPE + 1] = {
        [GEOMETRY_POLYGON] = TYPE_BIT(GEOMETRY_RING),
        [GEOMETRY_MULTIPOINT] = TYPE_BIT(GEOMETRY_POINT),
        [GEOMETRY_MULTILINESTRING] = TYPE_BIT(GEOMETRY_LINESTRING),
        [GEOMETRY_MULTIPOLYGON] = TYPE_BIT(GEOMETRY_POLYGON),
        [GEOMETRY_COLLECTION] = TYPE_RANGE(GEOMETRY_POINT, GEOMETRY_LAST_TYPE),
        [GEOMETRY_COMPOUNDCURVE] = SINGLE_CURVES,
        [GEOMETRY_CURVEPOLYGON] = SINGLE_CURVES | TYPE_BIT(GEOMETRY_COMPOUNDCURVE),
        [GEOMETRY_MULTICURVE] = SINGLE_CURVES | TYPE_BIT(GEOMETRY_COMPOUNDCURVE),
        [GEOMETRY_MULTISURFACE] = TYPE_BIT(GEOMETRY_POLYGON) | TYPE_BIT(GEOMETRY_CURVEPOLYGON),
        [GEOMETRY_POLYHEDRALSURFACE] = TYPE_BIT(GEOMETRY_POLYGON),
        [GEOMETRY_TRIANGLE] = TYPE_BIT(GEOMETRY_RING),
        [GEOMETRY_TIN] = TYPE_BIT(GEOMETRY_TRIANGLE),
    };

    return (parts[whole] & TYPE_BIT(part)) != 0;
}

GeometryType
geometry_find_type(const Geometry *geometry, uint32 types)
{
    if (geometry_has_simple_types(geometry))
        return GEOMETRY_RING;
    for (uint32 i = 0; i < geometry_body(geometry)->node_count; i++)
        if (TYPE_BIT(shape_of_node(geometry, i).type) & types & ~SIMPLE_TYPES)
            return shape_of_node(geometry, i).type;
    return GEOMETRY_RING;
}

const Geometry *
geometry_refuse_types(const Geometry *geometry, uint32 types)
{
    GeometryType type = geometry_find_type(geometry, types);

    if (type != GEOMETRY_RING)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("geometry type %s is not supported here", geometry_type_name(type)),
                errhint("ST_ForceSFS converts it to lines or polygons."));
    return geometry;
}

static Oid
own_type_oid(const char *name)
{
    return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum(name),
                           ObjectIdGetDatum(get_namespace_oid("graticule", false)));
}

Oid
geometry_type_oid(void)
{
    return own_type_oid("geometry");
}

Oid
geography_type_oid(void)
{
    return own_type_oid("geography");
}

int32
srid_check(int32 srid)
{
    if (srid > SRID_MAX)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "SRID %d is above the limit of %d", srid, SRID_MAX);
    return Max(srid, SRID_UNKNOWN);
}

void
srid_require_same(int32 a, int32 b)
{
    if (a != b)
        ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                        errmsg("operation on mixed SRID geometries (%d and %d)", a, b),
                        errhint("Convert one with ST_Transform, or label it with ST_SetSRID.")));
}

Geometry *
geometry_copy(const Geometry *geometry)
{
    return memcpy(palloc(VARSIZE(geometry)), geometry, VARSIZE(geometry));
}

Geometry *
geometry_set_srid(Geometry *geometry, int32 srid)
{
    geometry->header &= (1U << HEADER_SRID_SHIFT) - 1;
    geometry->header |= (uint32) srid_check(srid) << HEADER_SRID_SHIFT;
    return geometry;
}

Box
box_of_points(Points points)
{
    const double *end = points_at(points, points.count);
    int stride = axes_count(points.axes);
    Box box = EMPTY_BOX;

    for (const double *point = points.ordinates; point < end; point += stride)
        box = box_union(box, box_of_point(point));
    return box;
}

bool
points_are_closed(Points points)
{
    if (points.count == 0)
        return false;

    const double *first = points_at(points, 0);
    const double *last = points_at(points, points.count - 1);

    return first[0] == last[0] && first[1] == last[1];
}

double
points_signed_area(Points ring)
{
    double sum = 0;

    /* Measuring x from the first point keeps the digits that a far origin would cancel. */
    for (int i = 1; i < ring.count - 1; i++)
        sum += (points_at(ring, i)[0] - ring.ordinates[0]) *
               (points_at(ring, i + 1)[1] - points_at(ring, i - 1)[1]);
    return sum / 2;
}

Points
shape_all_points(Shape shape)
{
    Points all = geometry_points(shape.geometry);
    ShapeWalk walk;
    Shape path;
    int first = 0;
    int count = 0;

    for (walk_paths(&walk, shape); walk_next(&walk, &path); count += path.count)
        if (count == 0)
            first = (int) path.first;
    return points_slice(all, first, count);
}

bool
shape_is_empty(Shape shape)
{
    if (type_has_points(shape.type))
        return shape.count == 0;
    for (int i = 0; i < shape.count; i++)
        if (!shape_is_empty(shape_part(shape, i)))
            return false;
    return true;
}

int
shape_dimension(Shape shape)
{
    static const int dimensions[] = {1, 0, 1, 2, 0, 1, 2, 0, 1, 1, 2, 1, 2, 2, 2, 2};
    int greatest = 0;

    if (shape.type != GEOMETRY_COLLECTION)
        return dimensions[shape.type];
    for (int i = 0; i < shape.count; i++)
    {
        int dimension = shape_dimension(shape_part(shape, i));

        greatest = Max(greatest, dimension);
    }
    return greatest;
}

double
shape_area(Shape shape)
{
    double total = 0;

    if (type_has_points(shape.type))
        return shape.type == GEOMETRY_RING ? fabs(points_signed_area(shape_points(shape))) : 0;
    for (int i = 0; i < shape.count; i++)
    {
        double area = shape_area(shape_part(shape, i));

        total += shape.type == GEOMETRY_POLYGON && i > 0 ? -area : area;
    }
    return total;
}

static void
walk_begin(ShapeWalk *walk, Shape shape, uint32 visited_types)
{
    walk->geometry = shape.geometry;
    walk->root = shape;
    walk->visited_types = visited_types;
    walk->depth = -1;
}

void
walk_elements(ShapeWalk *walk, Shape shape)
{
    walk_begin(walk, shape,
               PATH_TYPES | TYPE_BIT(GEOMETRY_POLYGON) | TYPE_BIT(GEOMETRY_COMPOUNDCURVE) |
                   TYPE_BIT(GEOMETRY_CURVEPOLYGON) | TYPE_BIT(GEOMETRY_TRIANGLE));
}

void
walk_paths(ShapeWalk *walk, Shape shape)
{
    walk_begin(walk, shape, PATH_TYPES);
}

bool
walk_next(ShapeWalk *walk, Shape *shape)
{
    while (walk->depth != 0)
    {
        CHECK_FOR_INTERRUPTS();
        if (walk->depth < 0)
        {
            *shape = walk->root;
            walk->depth = 0;
        }
        else if (walk->levels[walk->depth - 1].next < walk->levels[walk->depth - 1].end)
            *shape = shape_of_node(walk->geometry, walk->levels[walk->depth - 1].next++);
        else
        {
            walk->depth--;
            continue;
        }

        if (!(TYPE_BIT(shape->type) & walk->visited_types))
        {
            walk->levels[walk->depth].next = shape->first;
            walk->levels[walk->depth++].end = shape->first + shape->count;
        }
        else if (!shape_is_empty(*shape))
            return true;
    }
    return false;
}
