/* making.c: geometries from numbers, and from other geometries put together. */
#include "graticule.h"

#include "geometry/functions/library.h"

/* The arguments are the ordinates, and then perhaps an SRID. */
static Datum
make_point(FunctionCallInfo fcinfo, Axes axes)
{
    int count = axes_count(axes);
    double ordinates[4];

    for (int i = 0; i < count; i++)
        ordinates[i] = PG_GETARG_FLOAT8(i);
    PG_RETURN_GEOMETRY(geometry_make_point(
        PG_NARGS() > count ? PG_GETARG_INT32(count) : SRID_UNKNOWN, axes, ordinates));
}

SQL_FUNCTION(point_xy)
{
    return make_point(fcinfo, AXES_XY);
}

SQL_FUNCTION(point_xyz)
{
    return make_point(fcinfo, AXES_XYZ);
}

SQL_FUNCTION(point_xym)
{
    return make_point(fcinfo, AXES_XYM);
}

SQL_FUNCTION(point_xyzm)
{
    return make_point(fcinfo, AXES_XYZM);
}

/* A line that starts where the one before it ended does not repeat that point. */
static Points
without_joint(Points line, const double *previous)
{
    if (previous != NULL && line.count > 0 && previous[0] == line.ordinates[0] &&
        previous[1] == line.ordinates[1])
        return points_slice(line, 1, line.count - 1);
    return line;
}

const Geometry *
geometries_make_line(Geometries list)
{
    Geometries usable = {0};

    for (int i = 0; i < list.count; i++)
    {
        GeometryType type = geometry_type(list.items[i]);

        if (type_has_points(type) || type == GEOMETRY_MULTIPOINT)
            geometries_append(&usable, list.items[i]);
    }
    if (usable.count == 0)
        return NULL;

    GeometryBuilder builder;
    const double *previous = NULL;

    builder_init(&builder, geometries_srid(usable), geometries_axes(usable));
    builder_open(&builder, GEOMETRY_LINESTRING);
    for (int i = 0; i < usable.count; i++)
    {
        Points points = geometry_points(usable.items[i]);
        bool is_line = geometry_type(usable.items[i]) == GEOMETRY_LINESTRING;

        builder_add_points(&builder, is_line ? without_joint(points, previous) : points);
        if (points.count > 0)
            previous = points_at(points, points.count - 1);
    }
    builder_close(&builder);
    return builder_finish(&builder);
}

SQL_FUNCTION(make_line_pair)
{
    const Geometry *pair[] = {PG_GETARG_GEOMETRY(0), PG_GETARG_GEOMETRY(1)};

    for (int i = 0; i < 2; i++)
        if (!type_has_points(geometry_type(pair[i])))
            fail_geometry_type(fcinfo, "Point or LineString", pair[i]);
    PG_RETURN_GEOMETRY(geometries_make_line((Geometries){pair, 2, 2}));
}

static void
require_same_axes(Geometries list)
{
    for (int i = 1; i < list.count; i++)
        if (geometry_axes(list.items[i]) != geometry_axes(list.items[0]))
            fail(ERRCODE_INVALID_PARAMETER_VALUE,
                 "cannot put together geometries that differ in having Z or M");
}

SQL_FUNCTION(make_polygon)
{
    Geometries rings = {0};
    Geometries holes = PG_NARGS() > 1 ? any_geometries_from_array(PG_GETARG_ARRAYTYPE_P(1)) : rings;
    GeometryBuilder builder;

    geometries_append(&rings, PG_GETARG_GEOMETRY(0));
    for (int i = 0; i < holes.count; i++)
        geometries_append(&rings, holes.items[i]);
    require_same_axes(rings);
    builder_init(&builder, geometries_srid(rings), geometries_axes(rings));
    builder_open(&builder, GEOMETRY_POLYGON);
    for (int i = 0; i < rings.count; i++)
    {
        Points points = geometry_points(rings.items[i]);

        if (geometry_type(rings.items[i]) != GEOMETRY_LINESTRING)
            fail_geometry_type(fcinfo, "LineString", rings.items[i]);
        if (points.count < 4 || !points_are_closed(points))
            fail(ERRCODE_INVALID_PARAMETER_VALUE, "%s must be closed and have at least 4 points",
                 i == 0 ? "the shell" : psprintf("hole %d", i));
        builder_add_path(&builder, GEOMETRY_RING, points);
    }
    builder_close(&builder);
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}

SQL_FUNCTION(make_envelope)
{
    Box box = {PG_GETARG_FLOAT8(0), PG_GETARG_FLOAT8(1), PG_GETARG_FLOAT8(2), PG_GETARG_FLOAT8(3)};

    PG_RETURN_GEOMETRY(geometry_make_rectangle(srid_check(PG_GETARG_INT32(4)), box));
}

Geometry *
geometry_from_box(int32 srid, Box box)
{
    const double corners[] = {box.xmin, box.ymin, box.xmax, box.ymax};
    GeometryBuilder builder;

    if (box.xmin != box.xmax && box.ymin != box.ymax)
        return geometry_make_rectangle(srid, box);
    if (box.xmin == box.xmax && box.ymin == box.ymax)
        return geometry_make_point(srid, AXES_XY, corners);
    builder_init(&builder, srid, AXES_XY);
    builder_add_path(&builder, GEOMETRY_LINESTRING, (Points){corners, 2, AXES_XY});
    return builder_finish(&builder);
}

const Geometry *
geometry_envelope(const Geometry *geometry)
{
    Box box = geometry_box(geometry);

    return box_is_empty(box) ? geometry : geometry_from_box(geometry_srid(geometry), box);
}

SQL_FUNCTION(envelope)
{
    PG_RETURN_GEOMETRY(geometry_envelope(PG_GETARG_ANY_GEOMETRY(0)));
}

/* Z and M are least on the left side of the rectangle, and greatest on the right. */
SQL_FUNCTION(expand)
{
    const Geometry *geometry = PG_GETARG_ANY_GEOMETRY(0);
    Points points = geometry_points(geometry);
    Box box = geometry_box(geometry);
    int width = axes_count(points.axes);
    GeometryBuilder builder;

    if (box_is_empty(box))
        PG_RETURN_GEOMETRY(geometry);
    builder_init_like(&builder, geometry);
    builder_open(&builder, GEOMETRY_POLYGON);
    builder_open(&builder, GEOMETRY_RING);

    double *corners = builder_extend(&builder, 5);

    for (int axis = 0; axis < width; axis++)
    {
        int argument = axis == 2 && points.axes == AXES_XYM ? 4 : axis + 1;
        double margin = PG_GETARG_FLOAT8(PG_NARGS() == 2 ? 1 : argument);
        OrdinateRange range = axis == 0   ? (OrdinateRange){box.xmin, box.xmax}
                              : axis == 1 ? (OrdinateRange){box.ymin, box.ymax}
                                          : points_range(points, axis);
        int first_high = axis == 1 ? 1 : 2;

        for (int i = 0; i < 5; i++)
            corners[i * width + axis] = i == first_high || i == first_high + 1
                                            ? range.greatest + margin
                                            : range.least - margin;
    }
    builder_close(&builder);
    builder_close(&builder);
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}

Geometry *
geometries_gather(Geometries list, GeometryType type, const Geometry *like)
{
    GeometryBuilder builder;

    builder_init(&builder, geometry_srid(like),
                 list.count > 0 ? geometries_axes(list) : geometry_axes(like));
    builder_open(&builder, type);
    for (int i = 0; i < list.count; i++)
        builder_add_shape(&builder, geometry_shape(list.items[i]));
    builder_close(&builder);
    return builder_finish(&builder);
}

const Geometry *
geometries_collect(Geometries list)
{
    if (list.count == 0)
        return NULL;

    GeometryType type = type_multi(geometry_type(list.items[0]));

    require_same_axes(list);
    for (int i = 1; i < list.count; i++)
        if (type_multi(geometry_type(list.items[i])) != type)
            type = GEOMETRY_COLLECTION;
    geometries_srid(list);
    return geometries_gather(list, type, list.items[0]);
}

SQL_FUNCTION(collect_pair)
{
    if (PG_ARGISNULL(0) && PG_ARGISNULL(1))
        PG_RETURN_NULL();
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
        return PG_GETARG_DATUM(PG_ARGISNULL(0) ? 1 : 0);

    const Geometry *pair[] = {PG_GETARG_ANY_GEOMETRY(0), PG_GETARG_ANY_GEOMETRY(1)};

    PG_RETURN_GEOMETRY(geometries_collect((Geometries){pair, 2, 2}));
}

const Geometry *
geometry_multi(const Geometry *geometry)
{
    GeometryType type = type_multi(geometry_type(geometry));

    if (type == GEOMETRY_COLLECTION)
        return geometry;
    return geometry_is_empty(geometry) ? empty_like(type, geometry)
                                       : geometries_collect((Geometries){&geometry, 1, 1});
}

SQL_FUNCTION(multi)
{
    PG_RETURN_GEOMETRY(geometry_multi(PG_GETARG_ANY_GEOMETRY(0)));
}

SQL_FUNCTION(force_collection)
{
    Shape shape = geometry_shape(PG_GETARG_ANY_GEOMETRY(0));
    bool has_members = type_has_members(shape.type);
    GeometryBuilder builder;

    builder_init_like(&builder, shape.geometry);
    builder_open(&builder, GEOMETRY_COLLECTION);
    for (int i = 0; i < (has_members ? shape.count : 1); i++)
        builder_add_shape(&builder, has_members ? shape_part(shape, i) : shape);
    builder_close(&builder);
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}
