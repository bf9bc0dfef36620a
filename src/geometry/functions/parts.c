/* parts.c: members, rings and vertices of a geometry as geometries of their own. */
#include "graticule.h"

#include "geometry/functions/library.h"
#include "geometry/curves/linearize.h"

const Geometry *
geometry_member(const Geometry *geometry, int number)
{
    if (number < 1 || number > geometry_member_count(geometry))
        return NULL;
    if (!type_is_collection(geometry_type(geometry)))
        return geometry;
    return geometry_from_shape(shape_part(geometry_shape(geometry), number - 1));
}

const Geometry *
geometry_unwrap(const Geometry *geometry)
{
    return geometry_member_count(geometry) == 1 ? geometry_member(geometry, 1) : geometry;
}

SQL_FUNCTION(member_at)
{
    return geometry_or_null(fcinfo, geometry_member(PG_GETARG_ANY_GEOMETRY(0), PG_GETARG_INT32(1)));
}

SQL_FUNCTION(shell)
{
    Shape polygon = geometry_shape(PG_GETARG_ANY_GEOMETRY(0));

    if (!type_has_rings(polygon.type))
        PG_RETURN_NULL();
    if (polygon.count == 0)
        PG_RETURN_GEOMETRY(empty_like(GEOMETRY_LINESTRING, polygon.geometry));
    PG_RETURN_GEOMETRY(geometry_from_shape(shape_part(polygon, 0)));
}

SQL_FUNCTION(hole_at)
{
    Shape polygon = geometry_shape(PG_GETARG_ANY_GEOMETRY(0));
    int number = PG_GETARG_INT32(1);

    if (!type_has_rings(polygon.type) || number < 1 || number >= polygon.count)
        PG_RETURN_NULL();
    PG_RETURN_GEOMETRY(geometry_from_shape(shape_part(polygon, number)));
}

/* Counts from 1, or back from -1. */
static const Geometry *
vertex_at(const Geometry *geometry, int number)
{
    Points points = geometry_points(geometry);
    int index = number < 0 ? points.count + number : number - 1;

    if (index < 0 || index >= points.count)
        return NULL;
    return geometry_make_point(geometry_srid(geometry), points.axes, points_at(points, index));
}

static const Geometry *
line_vertex_at(const Geometry *line, int number)
{
    return type_is_curve(geometry_type(line)) ? vertex_at(line, number) : NULL;
}

SQL_FUNCTION(vertex_at)
{
    return geometry_or_null(fcinfo, line_vertex_at(PG_GETARG_ANY_GEOMETRY(0), PG_GETARG_INT32(1)));
}

SQL_FUNCTION(start_point)
{
    return geometry_or_null(fcinfo, vertex_at(PG_GETARG_ANY_GEOMETRY(0), 1));
}

SQL_FUNCTION(end_point)
{
    return geometry_or_null(fcinfo, line_vertex_at(PG_GETARG_ANY_GEOMETRY(0), -1));
}

Geometry *
geometry_vertices(const Geometry *geometry)
{
    Points points = geometry_points(geometry);
    GeometryBuilder builder;

    builder_init_like(&builder, geometry);
    builder_open(&builder, GEOMETRY_MULTIPOINT);
    for (int i = 0; i < points.count; i++)
        builder_add_path(&builder, GEOMETRY_POINT, points_slice(points, i, 1));
    builder_close(&builder);
    return builder_finish(&builder);
}

SQL_FUNCTION(vertices)
{
    PG_RETURN_GEOMETRY(geometry_vertices(PG_GETARG_ANY_GEOMETRY(0)));
}

Geometry *
geometry_extract(const Geometry *geometry, GeometryType type)
{
    GeometryBuilder builder;
    ShapeWalk walk;
    Shape element;

    builder_init_like(&builder, geometry);
    builder_open(&builder, type_multi(type));
    for (walk_elements(&walk, geometry_shape(geometry)); walk_next(&walk, &element);)
        if (element.type == type)
            builder_add_shape(&builder, element);
    builder_close(&builder);
    return builder_finish(&builder);
}

/* Empty members count only if there are no others. */
static GeometryType
highest_element_type(Shape shape)
{
    int dimension = shape_is_empty(shape) ? shape_dimension(shape) : 0;
    ShapeWalk walk;
    Shape element;

    for (walk_elements(&walk, shape); walk_next(&walk, &element);)
        dimension = Max(dimension, shape_dimension(element));
    return GEOMETRY_POINT + dimension;
}

SQL_FUNCTION(collection_extract)
{
    const Geometry *geometry = PG_GETARG_LINEARIZED(0);
    Shape shape = geometry_shape(geometry);
    int type = PG_NARGS() > 1 ? PG_GETARG_INT32(1) : 0;

    if (type < 0 || type > GEOMETRY_POLYGON)
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "the type to extract must be 1 (points), 2 (lines) or 3 (polygons), not %d", type);
    if (type == 0)
    {
        if (type_is_collection(shape.type) && shape.count == 0)
            PG_RETURN_GEOMETRY(empty_like(GEOMETRY_COLLECTION, geometry));
        type = highest_element_type(shape);
    }
    if (type_is_collection(shape.type))
        PG_RETURN_GEOMETRY(geometry_extract(geometry, type));
    PG_RETURN_GEOMETRY((int) shape.type == type ? geometry : empty_like(type, geometry));
}
