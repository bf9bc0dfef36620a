/* properties.c: what a geometry is: its type, dimensions, counts and ordinates. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/functions/library.h"
#include "geometry/geos/task.h"
#include "geometry/operand.h"
#include "geometry/curves/linearize.h"
#include "geometry/curves/surfaces.h"

/* A function of one geometry, which the expressions know as "geometry". */
#define PROPERTY(name, is_defined, datum)                                                          \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        const Geometry *geometry = PG_GETARG_ANY_GEOMETRY(0);                                      \
                                                                                                   \
        if (!(is_defined))                                                                         \
            PG_RETURN_NULL();                                                                      \
        return (datum);                                                                            \
    }

/* The same for what the header tells: a large value is neither fetched nor decompressed. */
#define HEADER_PROPERTY(name, datum)                                                               \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        Operand operand;                                                                           \
                                                                                                   \
        operand_peek(&operand, PG_GETARG_DATUM(0));                                                \
                                                                                                   \
        const Geometry *geometry = operand.head;                                                   \
                                                                                                   \
        return (datum);                                                                            \
    }

#define BOX_SIDE(name, side)                                                                       \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        Box box = geometry_datum_box(PG_GETARG_DATUM(0));                                          \
                                                                                                   \
        if (box_is_empty(box))                                                                     \
            PG_RETURN_NULL();                                                                      \
        PG_RETURN_FLOAT8(box.side);                                                                \
    }

OrdinateRange
points_range(Points points, int ordinate)
{
    OrdinateRange range = {INFINITY, -INFINITY};

    for (int i = 0; i < points.count; i++)
    {
        range.least = Min(points_at(points, i)[ordinate], range.least);
        range.greatest = Max(points_at(points, i)[ordinate], range.greatest);
    }
    return range;
}

int
geometry_member_count(const Geometry *geometry)
{
    if (geometry_is_empty(geometry))
        return 0;
    return type_is_collection(geometry_type(geometry)) ? geometry_shape(geometry).count : 1;
}

typedef struct SimplicityQuestion
{
    const Geometry *geometry;
    bool is_simple;
} SimplicityQuestion;

static void
ask_simplicity(void *argument, GeosScope *scope)
{
    SimplicityQuestion *question = argument;

    question->is_simple = geos_truth(GEOSisSimple_r(geos, geos_from(scope, question->geometry)));
}

bool
geometry_is_simple(const Geometry *geometry)
{
    SimplicityQuestion question = {geometry, true};

    if (!geometry_is_empty(geometry))
        geos_ask(ask_simplicity, &question, sizeof question, work_of_first_crossing(geometry));
    return question.is_simple;
}

static Datum
type_keyword(const Geometry *geometry)
{
    return CStringGetTextDatum(psprintf("%s%s", geometry_type_keyword(geometry_type(geometry)),
                                        geometry_axes(geometry) == AXES_XYM ? "M" : ""));
}

static OrdinateRange
z_range(const Geometry *geometry)
{
    if (!axes_have_z(geometry_axes(geometry)))
        return (OrdinateRange){0, 0};
    return points_range(geometry_points(geometry), 2);
}

/* Z counts, and M does not. Nothing empty is closed. */
static bool
shape_is_closed(Shape shape)
{
    if (type_has_patches(shape.type))
        return surface_is_closed(shape);
    if (type_has_points(shape.type) || shape.type == GEOMETRY_COMPOUNDCURVE)
    {
        Points points = shape_all_points(shape);

        return points_are_closed(points) &&
               points_z(points, 0) == points_z(points, points.count - 1);
    }
    for (int i = 0; i < shape.count; i++)
        if (!shape_is_closed(shape_part(shape, i)))
            return false;
    return shape.count > 0;
}

static int
count_rings(const Geometry *geometry)
{
    ShapeWalk walk;
    Shape element;
    int count = 0;

    for (walk_elements(&walk, geometry_shape(geometry)); walk_next(&walk, &element);)
        count += type_has_rings(element.type) ? element.count : 0;
    return count;
}

/* A closed surface stands for its solid. */
static int
dimension_in_space(Shape shape)
{
    int greatest = 0;

    if (shape.type != GEOMETRY_COLLECTION)
        return shape.type == GEOMETRY_POLYHEDRALSURFACE && surface_is_closed(shape)
                   ? 3
                   : shape_dimension(shape);
    for (int i = 0; i < shape.count; i++)
    {
        int dimension = dimension_in_space(shape_part(shape, i));

        greatest = Max(greatest, dimension);
    }
    return greatest;
}

static bool
has_box(const Geometry *geometry)
{
    return !box_is_empty(geometry_box(geometry));
}

HEADER_PROPERTY(type_keyword, type_keyword(geometry))
HEADER_PROPERTY(type_name,
                CStringGetTextDatum(psprintf("ST_%s", geometry_type_name(geometry_type(geometry)))))
HEADER_PROPERTY(srid, Int32GetDatum(geometry_srid(geometry)))
BOX_SIDE(x_min, xmin)
BOX_SIDE(x_max, xmax)
BOX_SIDE(y_min, ymin)
BOX_SIDE(y_max, ymax)
PROPERTY(z_min, has_box(geometry), Float8GetDatum(z_range(geometry).least))
PROPERTY(z_max, has_box(geometry), Float8GetDatum(z_range(geometry).greatest))
HEADER_PROPERTY(ordinate_count, Int16GetDatum(axes_count(geometry_axes(geometry))))
PROPERTY(dimension, true, Int32GetDatum(dimension_in_space(geometry_shape(geometry))))
HEADER_PROPERTY(has_z, BoolGetDatum(axes_have_z(geometry_axes(geometry))))
HEADER_PROPERTY(has_m, BoolGetDatum(axes_have_m(geometry_axes(geometry))))
HEADER_PROPERTY(zm_flag, Int16GetDatum(2 * axes_have_z(geometry_axes(geometry)) +
                                       axes_have_m(geometry_axes(geometry))))
PROPERTY(stored_size, true, Int32GetDatum(VARSIZE(geometry)))
PROPERTY(is_empty, true, BoolGetDatum(geometry_is_empty(geometry)))
HEADER_PROPERTY(is_collection, BoolGetDatum(type_is_collection(geometry_type(geometry))))
PROPERTY(is_closed, true, BoolGetDatum(shape_is_closed(geometry_shape(geometry))))
PROPERTY(is_simple, true, BoolGetDatum(geometry_is_simple(geometry_linearized(geometry))))
PROPERTY(vertex_count, true, Int32GetDatum(geometry_points(geometry).count))
PROPERTY(line_vertex_count, type_is_curve(geometry_type(geometry)),
         Int32GetDatum(geometry_points(geometry).count))
PROPERTY(member_count, true, Int32GetDatum(geometry_member_count(geometry)))
PROPERTY(ring_count, true, Int32GetDatum(count_rings(geometry)))
PROPERTY(hole_count, type_has_rings(geometry_type(geometry)),
         Int32GetDatum(Max(geometry_shape(geometry).count - 1, 0)))

SQL_FUNCTION(is_ring)
{
    const Geometry *line = PG_GETARG_LINEARIZED(0);

    if (geometry_is_empty(line))
        PG_RETURN_BOOL(false);
    if (geometry_type(line) != GEOMETRY_LINESTRING)
        fail_geometry_type(fcinfo, "LineString", line);
    PG_RETURN_BOOL(points_are_closed(geometry_points(line)) && geometry_is_simple(line));
}

/* An ordinate of a point; NULL if the point is empty or lacks the axis that it needs. */
#define ORDINATE(name, needed_axes, value)                                                         \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        Points point = geometry_points(get_geometry_of_type(fcinfo, 0, GEOMETRY_POINT));           \
                                                                                                   \
        if (point.count == 0 || (point.axes | (needed_axes)) != point.axes)                        \
            PG_RETURN_NULL();                                                                      \
        PG_RETURN_FLOAT8(value);                                                                   \
    }

ORDINATE(x, AXES_XY, point.ordinates[0])
ORDINATE(y, AXES_XY, point.ordinates[1])
ORDINATE(z, AXES_XYZ, points_z(point, 0))
ORDINATE(m, AXES_XYM, points_m(point, 0))
