/* recover.c: from lines to curves: ST_ForceCurve, and ST_LineToCurve, which finds the arcs. */
#include "graticule.h"

#include "geometry/curves/arc.h"
#include "geometry/functions/library.h"

#define ARC_TOLERANCE 1e-8
#define LEAST_SEGMENTS_PER_QUARTER 2

static GeometryType
curved_type(GeometryType type)
{
    switch (type)
    {
        case GEOMETRY_POLYGON:
            return GEOMETRY_CURVEPOLYGON;
        case GEOMETRY_MULTILINESTRING:
            return GEOMETRY_MULTICURVE;
        case GEOMETRY_MULTIPOLYGON:
            return GEOMETRY_MULTISURFACE;
        default:
            return type;
    }
}

SQL_FUNCTION(force_curve)
{
    Shape shape = geometry_shape(PG_GETARG_ANY_GEOMETRY(0));
    bool is_line = shape.type == GEOMETRY_LINESTRING;
    GeometryBuilder builder;

    if (!is_line && curved_type(shape.type) == shape.type)
        PG_RETURN_GEOMETRY(shape.geometry);
    builder_init_like(&builder, shape.geometry);
    builder_open(&builder, is_line ? GEOMETRY_COMPOUNDCURVE : curved_type(shape.type));
    for (int i = 0; i < (is_line ? Min(shape.count, 1) : shape.count); i++)
        builder_add_shape(&builder, is_line ? shape : shape_part(shape, i));
    builder_close(&builder);
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}

static double
bend_at(Points points, int index)
{
    const double *a = points_at(points, index - 1);
    const double *b = points_at(points, index);
    const double *c = points_at(points, index + 1);

    return atan2((b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]),
                 (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]));
}

/* The last point of the even steps round a circle that start at first; first if there are none. */
static int
arc_end(Points points, int first)
{
    int last = first + 2;
    Arc arc;

    while (last + 1 < points.count &&
           arc_through(points_at(points, last - 2), points_at(points, last - 1),
                       points_at(points, last), &arc) &&
           fabs(segment_length(arc.centre, points_at(points, last + 1)) - arc.radius) <
               ARC_TOLERANCE &&
           fabs(bend_at(points, last) - bend_at(points, last - 1)) < ARC_TOLERANCE &&
           fabs(points_length(points_slice(points, last, 2)) -
                points_length(points_slice(points, last - 1, 2))) < ARC_TOLERANCE &&
           (last + 1 - first) * fabs(bend_at(points, last)) < 2 * M_PI * (1 + ARC_TOLERANCE))
    {
        CHECK_FOR_INTERRUPTS();
        last++;
    }

    /* The corners of a square lie on a circle too. */
    bool is_smooth = last > first + 2 && fabs(bend_at(points, first + 1)) <=
                                             M_PI / 2 / LEAST_SEGMENTS_PER_QUARTER + ARC_TOLERANCE;

    return is_smooth ? last : first;
}

static bool
has_hidden_arc(Shape shape)
{
    ShapeWalk walk;
    Shape path;

    for (walk_paths(&walk, shape); walk_next(&walk, &path);)
        for (int i = 0; i < path.count && path.type != GEOMETRY_CIRCULARSTRING; i++)
            if (arc_end(shape_points(path), i) > i)
                return true;
    return false;
}

static void
add_arc(GeometryBuilder *builder, Points points, int first, int last)
{
    builder_open(builder, GEOMETRY_CIRCULARSTRING);
    builder_add_point(builder, points_at(points, first));
    builder_add_point(builder, points_at(points, first + (last - first) / 2));
    builder_add_point(builder, points_at(points, last));
    builder_close(builder);
}

static void
add_curve(GeometryBuilder *builder, Points points)
{
    int straight_from = 0;

    if (arc_end(points, 0) == points.count - 1)
    {
        add_arc(builder, points, 0, points.count - 1);
        return;
    }
    builder_open(builder, GEOMETRY_COMPOUNDCURVE);
    for (int i = 0, last; i < points.count; i = Max(last, i + 1))
    {
        last = arc_end(points, i);
        if ((last > i || i == points.count - 1) && i > straight_from)
            builder_add_path(builder, GEOMETRY_LINESTRING,
                             points_slice(points, straight_from, i - straight_from + 1));
        if (last > i)
            add_arc(builder, points, i, straight_from = last);
    }
    builder_close(builder);
}

static void
add_recovered(GeometryBuilder *builder, Shape shape)
{
    bool may_change = shape.type == GEOMETRY_COLLECTION ||
                      (!(TYPE_BIT(shape.type) & ~SIMPLE_TYPES) && has_hidden_arc(shape));

    if (!may_change)
        builder_add_shape(builder, shape);
    else if (type_has_points(shape.type))
        add_curve(builder, shape_points(shape));
    else
    {
        builder_open(builder, curved_type(shape.type));
        for (int i = 0; i < shape.count; i++)
            add_recovered(builder, shape_part(shape, i));
        builder_close(builder);
    }
}

SQL_FUNCTION(line_to_curve)
{
    const Geometry *geometry = PG_GETARG_ANY_GEOMETRY(0);
    GeometryBuilder builder;

    builder_init_like(&builder, geometry);
    add_recovered(&builder, geometry_shape(geometry));
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}
