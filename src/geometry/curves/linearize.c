/* linearize.c: replaces arcs by segments: ST_CurveToLine and ST_ForceSFS. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/curves/arc.h"
#include "geometry/curves/linearize.h"
#include "geometry/functions/arguments.h"

/* Numbered as ST_CurveToLine's arguments are. */
typedef enum ToleranceType
{
    SEGMENTS_PER_QUARTER,
    MAX_DEVIATION,
    MAX_ANGLE
} ToleranceType;

#define FLAG_SYMMETRIC 1  /* the same points whichever way the arc runs */
#define FLAG_KEEP_ANGLE 2 /* with that, the odd part of a step is shared between the two ends */

/* Rounding must not add a step of no length to an arc that the steps fit exactly. */
#define ANGLE_SLACK 1e-12

typedef struct Linearizer
{
    double tolerance;
    ToleranceType tolerance_type;
    int flags;
    bool keeps_surfaces;
    double generated;
    GeometryBuilder builder;
} Linearizer;

/* The angles of the points between the ends of an arc. */
typedef struct Steps
{
    double first, size;
    int count;
} Steps;

static double
step_angle(const Linearizer *linearizer, double radius)
{
    if (linearizer->tolerance_type == SEGMENTS_PER_QUARTER)
        return M_PI / 2 / linearizer->tolerance;
    if (linearizer->tolerance_type == MAX_ANGLE)
        return linearizer->tolerance;
    return 4 * asin(sqrt(Min(linearizer->tolerance / radius, 2) / 2));
}

static Steps
plan_steps(Linearizer *linearizer, const Arc *arc)
{
    double whole = fabs(arc->sweep);
    bool is_circle = whole == 2 * M_PI;
    double size = step_angle(linearizer, arc->radius);
    double segments = ceil(whole / size * (1 - ANGLE_SLACK));

    check_generated_points(linearizer->generated += segments);
    if (segments < 2 + is_circle)
    {
        segments = 2 + is_circle;
        size = whole / segments;
    }
    if (!(linearizer->flags & FLAG_SYMMETRIC))
        return (Steps){size, size, (int) segments - 1};

    double rest = whole - size * trunc(whole / size);

    if (!(linearizer->flags & FLAG_KEEP_ANGLE) || is_circle ||
        Min(rest, size - rest) < whole * ANGLE_SLACK)
        return (Steps){whole / segments, whole / segments, (int) segments - 1};
    return (Steps){rest / 2, size, (int) trunc(whole / size) + 1};
}

/* Z and M change evenly with the angle, on either side of the middle point. */
static void
add_inner_points(Linearizer *linearizer, const Arc *arc)
{
    int width = axes_count(linearizer->builder.axes);
    const double *middle = arc->start + width;
    double to_middle = arc_turn_to(arc, middle);
    Steps steps = plan_steps(linearizer, arc);

    for (int i = 0; i < steps.count; i++)
    {
        double turn = steps.first + steps.size * i;
        double angle = arc->start_angle + copysign(turn, arc->sweep);
        double point[4] = {arc->centre[0] + arc->radius * cos(angle),
                           arc->centre[1] + arc->radius * sin(angle)};

        for (int axis = 2; axis < width; axis++)
            point[axis] =
                turn <= to_middle
                    ? arc->start[axis] + (middle[axis] - arc->start[axis]) * turn / to_middle
                    : middle[axis] + (arc->end[axis] - middle[axis]) * (turn - to_middle) /
                                         (fabs(arc->sweep) - to_middle);
        builder_add_point(&linearizer->builder, point);
    }
}

/* Where one piece of a compound curve starts as the last ended, the point is not repeated. */
static bool
continues_at(const GeometryBuilder *builder, const double *point)
{
    int width = axes_count(builder->axes);

    return builder->nodes[builder->open].count > 0 &&
           memcmp(builder->ordinates + (builder->point_count - 1) * width, point,
                  width * sizeof(double)) == 0;
}

static void
add_curve(Linearizer *linearizer, Shape curve, GeometryType type)
{
    GeometryBuilder *builder = &linearizer->builder;
    ShapeWalk walk;
    Shape path;
    Arc arc;

    builder_open(builder, type);
    for (walk_paths(&walk, curve); walk_next(&walk, &path);)
    {
        if (!continues_at(builder, shape_points(path).ordinates))
            builder_add_point(builder, shape_points(path).ordinates);
        for (int next = 0; path.count > 1 && path_next_arc(path, &next, &arc);)
        {
            if (!arc.is_straight)
                add_inner_points(linearizer, &arc);
            builder_add_point(builder, arc.end);
        }
    }
    builder_close(builder);
}

static GeometryType
simple_type(const Linearizer *linearizer, GeometryType type)
{
    switch (type)
    {
        case GEOMETRY_CURVEPOLYGON:
            return GEOMETRY_POLYGON;
        case GEOMETRY_MULTICURVE:
            return GEOMETRY_MULTILINESTRING;
        case GEOMETRY_MULTISURFACE:
            return GEOMETRY_MULTIPOLYGON;
        case GEOMETRY_TRIANGLE:
            return linearizer->keeps_surfaces ? type : GEOMETRY_POLYGON;
        case GEOMETRY_TIN:
        case GEOMETRY_POLYHEDRALSURFACE:
            return linearizer->keeps_surfaces ? type : GEOMETRY_COLLECTION;
        default:
            return type;
    }
}

static void
add_shape(Linearizer *linearizer, Shape shape)
{
    GeometryBuilder *builder = &linearizer->builder;

    if (shape.type == GEOMETRY_CIRCULARSTRING || shape.type == GEOMETRY_COMPOUNDCURVE)
        add_curve(linearizer, shape, GEOMETRY_LINESTRING);
    else if (type_has_points(shape.type))
        builder_add_shape(builder, shape);
    else
    {
        builder_open(builder, simple_type(linearizer, shape.type));
        for (int i = 0; i < shape.count; i++)
            if (shape.type != GEOMETRY_CURVEPOLYGON)
                add_shape(linearizer, shape_part(shape, i));
            else if (!shape_is_empty(shape_part(shape, i)))
                add_curve(linearizer, shape_part(shape, i), GEOMETRY_RING);
        builder_close(builder);
    }
}

static const Geometry *
linearize(const Geometry *geometry, Linearizer *linearizer)
{
    if (geometry_has_simple_types(geometry))
        return geometry;
    builder_init_like(&linearizer->builder, geometry);
    add_shape(linearizer, geometry_shape(geometry));
    return builder_finish(&linearizer->builder);
}

const Geometry *
geometry_simplest_types(const Geometry *geometry)
{
    return geometry_has_simple_types(geometry) ? geometry : linearize(geometry, &(Linearizer){32});
}

const Geometry *
geometry_linearized(const Geometry *geometry)
{
    return geometry_simplest_types(
        geometry_refuse_types(geometry, TYPE_BIT(GEOMETRY_POLYHEDRALSURFACE)));
}

const Geometry *
geometry_without_triangles(const Geometry *geometry)
{
    return geometry_linearized(geometry_refuse_types(geometry, CURVED_TYPES));
}

SQL_FUNCTION(curve_to_line)
{
    Linearizer linearizer = {get_finite(fcinfo, 1, "tolerance"), PG_GETARG_INT32(2),
                             PG_GETARG_INT32(3), true};

    if (PG_GETARG_INT32(2) < SEGMENTS_PER_QUARTER || PG_GETARG_INT32(2) > MAX_ANGLE)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the type of tolerance must be 0 (segments to a "
                                              "quarter circle), 1 (a distance) or 2 (an angle)");
    if (linearizer.tolerance <= 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the tolerance must be above zero");
    if (linearizer.tolerance_type == SEGMENTS_PER_QUARTER &&
        linearizer.tolerance != rint(linearizer.tolerance))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "the segments to a quarter circle must be a whole number");
    PG_RETURN_GEOMETRY(linearize(PG_GETARG_ANY_GEOMETRY(0), &linearizer));
}

/* Version 1.2 of Simple Features has the surfaces, but still no curves. */
SQL_FUNCTION(force_sfs)
{
    const char *version = PG_NARGS() > 1 ? text_to_cstring(PG_GETARG_TEXT_PP(1)) : "1.1";

    PG_RETURN_GEOMETRY(
        linearize(PG_GETARG_ANY_GEOMETRY(0),
                  &(Linearizer){32, .keeps_surfaces = strncmp(version, "1.2", 3) == 0}));
}

void
get_linearized_pair(FunctionCallInfo fcinfo, const Geometry **a, const Geometry **b)
{
    *a = PG_GETARG_LINEARIZED(0);
    *b = PG_GETARG_LINEARIZED(1);
    srid_require_same(geometry_srid(*a), geometry_srid(*b));
}
