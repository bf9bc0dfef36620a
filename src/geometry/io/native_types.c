/* native_types.c: casts between geometry and the server's own point, path, polygon and box. */
#include "graticule.h"

#include "utils/geo_decls.h"

#include "geometry/builder.h"

StaticAssertDecl(sizeof(Point) == 2 * sizeof(double), "an array of Points is a run of ordinates");

static Points
points_of_native(const Point *points, int count)
{
    return (Points){&points->x, count, AXES_XY};
}

SQL_FUNCTION(geometry_from_point)
{
    PG_RETURN_GEOMETRY(geometry_make_point(SRID_UNKNOWN, AXES_XY, &PG_GETARG_POINT_P(0)->x));
}

/* As in PostGIS, a closed path gains no point. */
SQL_FUNCTION(geometry_from_path)
{
    const PATH *path = PG_GETARG_PATH_P(0);
    GeometryBuilder builder;

    builder_init(&builder, SRID_UNKNOWN, AXES_XY);
    builder_add_path(&builder, GEOMETRY_LINESTRING, points_of_native(path->p, path->npts));
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}

SQL_FUNCTION(geometry_from_polygon)
{
    const POLYGON *polygon = PG_GETARG_POLYGON_P(0);
    Points ring = points_of_native(polygon->p, polygon->npts);
    GeometryBuilder builder;

    builder_init(&builder, SRID_UNKNOWN, AXES_XY);
    builder_open(&builder, GEOMETRY_POLYGON);
    builder_open(&builder, GEOMETRY_RING);
    builder_add_points(&builder, ring);
    if (!points_are_closed(ring))
        builder_add_point(&builder, ring.ordinates);
    builder_close(&builder);
    builder_close(&builder);
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}

/* The points of the argument, or of its shell. With none, the result is made NULL. */
static Points
outline_to_cast(FunctionCallInfo fcinfo, GeometryType type, const char *target)
{
    Shape shape = geometry_shape(PG_GETARG_GEOMETRY(0));

    if (shape.type != type)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "only a %s can be cast to %s, not a %s",
             geometry_type_name(type), target, geometry_type_name(shape.type));
    if (type == GEOMETRY_POLYGON && shape.count > 0)
        shape = shape_part(shape, 0);
    fcinfo->isnull = shape.count == 0;
    return shape_points(shape);
}

/* Zeroed memory that has the points after a header. */
static void *
copy_as_native(Points points, Size header)
{
    char *value = palloc0(header + points.count * sizeof(Point));

    for (int i = 0; i < points.count; i++)
        memcpy(value + header + i * sizeof(Point), points_at(points, i), sizeof(Point));
    return value;
}

static BOX
native_box(Box box)
{
    return (BOX){.high = {box.xmax, box.ymax}, .low = {box.xmin, box.ymin}};
}

SQL_FUNCTION(geometry_to_point)
{
    PG_RETURN_POINTER(copy_as_native(outline_to_cast(fcinfo, GEOMETRY_POINT, "point"), 0));
}

SQL_FUNCTION(geometry_to_path)
{
    Points points = outline_to_cast(fcinfo, GEOMETRY_LINESTRING, "path");
    PATH *path = copy_as_native(points, offsetof(PATH, p));

    SET_VARSIZE(path, offsetof(PATH, p) + points.count * sizeof(Point));
    path->npts = points.count;
    PG_RETURN_PATH_P(path);
}

SQL_FUNCTION(geometry_to_polygon)
{
    Points points = outline_to_cast(fcinfo, GEOMETRY_POLYGON, "polygon");
    POLYGON *polygon = copy_as_native(points, offsetof(POLYGON, p));

    SET_VARSIZE(polygon, offsetof(POLYGON, p) + points.count * sizeof(Point));
    polygon->npts = points.count;
    polygon->boundbox = native_box(box_of_points(points));
    PG_RETURN_POLYGON_P(polygon);
}

SQL_FUNCTION(geometry_to_box)
{
    Box box = geometry_box(PG_GETARG_ANY_GEOMETRY(0));
    BOX *result = palloc(sizeof(BOX));

    if (box_is_empty(box))
        PG_RETURN_NULL();
    *result = native_box(box);
    PG_RETURN_BOX_P(result);
}
