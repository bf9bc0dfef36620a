/* transforms.c: changes that keep every vertex: axes, direction and affine maps. */
#include "graticule.h"

#include "geometry/functions/library.h"

/* X, Y and Z each become a row's dot product with (x, y, z, 1). */
typedef struct Affine
{
    double rows[3][4];
} Affine;

/* The ordinates of a point in a copy of the caller's own. */
static double *
writable_point(Points points, int index)
{
    return unconstify(double *, points_at(points, index));
}

SQL_FUNCTION(set_srid)
{
    PG_RETURN_GEOMETRY(
        geometry_set_srid(geometry_copy(PG_GETARG_ANY_GEOMETRY(0)), PG_GETARG_INT32(1)));
}

Geometry *
geometry_with_axes(const Geometry *geometry, int32 srid, Axes axes)
{
    GeometryBuilder builder;

    builder_init(&builder, srid, axes);
    builder_add_shape(&builder, geometry_shape(geometry));
    return builder_finish(&builder);
}

/* z and m go to the axes that the geometry gains. */
static Datum
force_axes(const Geometry *geometry, Axes axes, double z, double m)
{
    Axes gained = axes & ~geometry_axes(geometry);

    if (axes == geometry_axes(geometry))
        PG_RETURN_GEOMETRY(geometry);

    Geometry *result = geometry_with_axes(geometry, geometry_srid(geometry), axes);
    Points points = geometry_points(result);

    for (int i = 0; i < points.count; i++)
    {
        if (axes_have_z(gained))
            writable_point(points, i)[2] = z;
        if (axes_have_m(gained))
            writable_point(points, i)[axes_count(axes) - 1] = m;
    }
    PG_RETURN_GEOMETRY(result);
}

SQL_FUNCTION(force_2d)
{
    return force_axes(PG_GETARG_ANY_GEOMETRY(0), AXES_XY, 0, 0);
}

SQL_FUNCTION(force_3dz)
{
    return force_axes(PG_GETARG_ANY_GEOMETRY(0), AXES_XYZ, PG_GETARG_FLOAT8(1), 0);
}

SQL_FUNCTION(force_3dm)
{
    return force_axes(PG_GETARG_ANY_GEOMETRY(0), AXES_XYM, 0, PG_GETARG_FLOAT8(1));
}

SQL_FUNCTION(force_4d)
{
    return force_axes(PG_GETARG_ANY_GEOMETRY(0), AXES_XYZM, PG_GETARG_FLOAT8(1),
                      PG_GETARG_FLOAT8(2));
}

static void
swap_ordinates(double *a, double *b)
{
    double first = *a;

    *a = *b;
    *b = first;
}

Geometry *
geometry_flip(const Geometry *geometry)
{
    Geometry *result = geometry_copy(geometry);
    Points points = geometry_points(result);

    for (int i = 0; i < points.count; i++)
        swap_ordinates(writable_point(points, i), writable_point(points, i) + 1);
    return geometry_refresh(result);
}

SQL_FUNCTION(flip_coordinates)
{
    PG_RETURN_GEOMETRY(geometry_flip(PG_GETARG_ANY_GEOMETRY(0)));
}

static void
reverse_in_place(Points points)
{
    for (int low = 0, high = points.count - 1; low < high; low++, high--)
        for (int axis = 0; axis < axes_count(points.axes); axis++)
            swap_ordinates(writable_point(points, low) + axis, writable_point(points, high) + axis);
}

/* The pieces of a compound curve change places too. */
static void
add_reversed(GeometryBuilder *builder, Shape shape)
{
    builder_open(builder, shape.type);
    if (type_has_points(shape.type))
    {
        builder_add_points(builder, shape_points(shape));
        reverse_in_place(points_slice((Points){builder->ordinates, .axes = builder->axes},
                                      (int) builder->point_count - shape.count, shape.count));
    }
    else
        for (int i = 0; i < shape.count; i++)
            add_reversed(
                builder,
                shape_part(shape, shape.type == GEOMETRY_COMPOUNDCURVE ? shape.count - 1 - i : i));
    builder_close(builder);
}

SQL_FUNCTION(reverse)
{
    const Geometry *geometry = PG_GETARG_ANY_GEOMETRY(0);
    GeometryBuilder builder;

    builder_init_like(&builder, geometry);
    add_reversed(&builder, geometry_shape(geometry));
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}

/* Counts the rings that run against the wanted direction, turning them if asked to. */
static int
find_misdirected_rings(const Geometry *geometry, bool clockwise, bool turn)
{
    ShapeWalk walk;
    Shape polygon;
    int count = 0;

    for (walk_elements(&walk, geometry_shape(geometry)); walk_next(&walk, &polygon);)
        for (int i = 0; polygon.type == GEOMETRY_POLYGON && i < polygon.count; i++)
        {
            Points ring = shape_points(shape_part(polygon, i));
            double area = points_signed_area(ring);

            if (area == 0 || (area < 0) == (clockwise == (i == 0)))
                continue;
            count++;
            if (turn)
                reverse_in_place(ring);
        }
    return count;
}

static Datum
force_direction(const Geometry *geometry, bool clockwise)
{
    Geometry *result = geometry_copy(geometry);

    find_misdirected_rings(result, clockwise, true);
    PG_RETURN_GEOMETRY(geometry_refresh(result));
}

SQL_FUNCTION(force_polygon_cw)
{
    return force_direction(PG_GETARG_GEOMETRY(0), true);
}

SQL_FUNCTION(force_polygon_ccw)
{
    return force_direction(PG_GETARG_GEOMETRY(0), false);
}

SQL_FUNCTION(is_polygon_cw)
{
    PG_RETURN_BOOL(find_misdirected_rings(PG_GETARG_GEOMETRY(0), true, false) == 0);
}

SQL_FUNCTION(is_polygon_ccw)
{
    PG_RETURN_BOOL(find_misdirected_rings(PG_GETARG_GEOMETRY(0), false, false) == 0);
}

static Datum
apply_affine(const Geometry *geometry, const Affine *affine)
{
    Geometry *result = geometry_copy(geometry);
    Points points = geometry_points(result);
    bool has_z = axes_have_z(points.axes);

    for (int i = 0; i < points.count; i++)
    {
        double *point = writable_point(points, i);
        double x = point[0];
        double y = point[1];
        double z = points_z(points, i);

        for (int axis = 0; axis < 2 + has_z; axis++)
        {
            const double *row = affine->rows[axis];

            point[axis] = row[0] * x + row[1] * y + (has_z ? row[2] * z : 0) + row[3];
        }
    }
    PG_RETURN_GEOMETRY(geometry_refresh(result));
}

SQL_FUNCTION(affine)
{
    Affine affine;

    for (int row = 0; row < 3; row++)
    {
        for (int column = 0; column < 3; column++)
            affine.rows[row][column] = PG_GETARG_FLOAT8(1 + 3 * row + column);
        affine.rows[row][3] = PG_GETARG_FLOAT8(10 + row);
    }
    return apply_affine(PG_GETARG_ANY_GEOMETRY(0), &affine);
}

SQL_FUNCTION(rotate)
{
    double angle = get_finite(fcinfo, 1, "angle");
    double cosine = cos(angle);
    double sine = sin(angle);
    double x = PG_GETARG_FLOAT8(2);
    double y = PG_GETARG_FLOAT8(3);
    Affine affine = {{{cosine, -sine, 0, x - cosine * x + sine * y},
                      {sine, cosine, 0, y - sine * x - cosine * y},
                      {0, 0, 1, 0}}};

    return apply_affine(PG_GETARG_ANY_GEOMETRY(0), &affine);
}

/* One point's ordinates on the given axes, with a stand-in for those that it lacks. */
static void
ordinates_on_axes(Points point, Axes axes, double missing, double *result)
{
    Axes present = point.count > 0 ? point.axes : AXES_XY;

    for (int axis = 0; axis < 2; axis++)
        *result++ = point.count > 0 ? point.ordinates[axis] : missing;
    if (axes_have_z(axes))
        *result++ = axes_have_z(present) ? points_z(point, 0) : missing;
    if (axes_have_m(axes))
        *result = axes_have_m(present) ? points_m(point, 0) : missing;
}

SQL_FUNCTION(scale)
{
    Geometry *result = geometry_copy(PG_GETARG_ANY_GEOMETRY(0));
    Points points = geometry_points(result);
    const Geometry *factor = PG_GETARG_ANY_GEOMETRY(1);
    double factors[4];
    double origin[4] = {0};

    if (geometry_type(factor) != GEOMETRY_POINT)
        PG_RETURN_NULL();
    ordinates_on_axes(geometry_points(factor), points.axes, 1, factors);
    if (PG_NARGS() > 2 && geometry_type(PG_GETARG_ANY_GEOMETRY(2)) == GEOMETRY_POINT)
        ordinates_on_axes(geometry_points(PG_GETARG_ANY_GEOMETRY(2)), points.axes & AXES_XYZ, 0,
                          origin);
    for (int i = 0; i < points.count; i++)
    {
        double *point = writable_point(points, i);

        for (int axis = 0; axis < axes_count(points.axes); axis++)
            point[axis] = (point[axis] - origin[axis]) * factors[axis] + origin[axis];
    }
    PG_RETURN_GEOMETRY(geometry_refresh(result));
}
