/* buffer.c: buffers and offset curves, and the options that style them. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/functions/library.h"
#include "geometry/geos/task.h"
#include "geometry/overlay/twins.h"
#include "geometry/curves/linearize.h"

#define DEFAULT_QUADRANT_SEGMENTS 8
#define MAX_QUADRANT_SEGMENTS 100000

/* Up to here, a rough bound on the points of an outline will do. */
#define MAX_ROUGH_OUTLINE 1000000

typedef enum StyleOption
{
    STYLE_QUADRANT_SEGMENTS,
    STYLE_MITRE_LIMIT,
    STYLE_END_CAP,
    STYLE_JOIN,
    STYLE_SIDE, /* the sign of the distance for one side; 0 for both */
    STYLE_OPTION_COUNT
} StyleOption;

typedef struct Style
{
    double values[STYLE_OPTION_COUNT];
} Style;

static const struct
{
    const char *key;
    const char *word; /* NULL where the value is a number */
    StyleOption option;
    int value;
} style_words[] = {
    {"quad_segs", NULL, STYLE_QUADRANT_SEGMENTS},
    {"mitre_limit", NULL, STYLE_MITRE_LIMIT},
    {"miter_limit", NULL, STYLE_MITRE_LIMIT},
    {"endcap", "round", STYLE_END_CAP, GEOSBUF_CAP_ROUND},
    {"endcap", "flat", STYLE_END_CAP, GEOSBUF_CAP_FLAT},
    {"endcap", "butt", STYLE_END_CAP, GEOSBUF_CAP_FLAT},
    {"endcap", "square", STYLE_END_CAP, GEOSBUF_CAP_SQUARE},
    {"join", "round", STYLE_JOIN, GEOSBUF_JOIN_ROUND},
    {"join", "mitre", STYLE_JOIN, GEOSBUF_JOIN_MITRE},
    {"join", "miter", STYLE_JOIN, GEOSBUF_JOIN_MITRE},
    {"join", "bevel", STYLE_JOIN, GEOSBUF_JOIN_BEVEL},
    {"side", "both", STYLE_SIDE, 0},
    {"side", "left", STYLE_SIDE, 1},
    {"side", "right", STYLE_SIDE, -1},
};

static bool
set_style_option(Style *style, const char *setting)
{
    size_t key_length = strcspn(setting, "=");
    const char *word = setting + key_length + (setting[key_length] != '\0');
    char *end;
    double number = strtod(word, &end);
    bool is_number = end != word && *end == '\0' && isfinite(number);

    for (size_t i = 0; i < lengthof(style_words); i++)
        if (strlen(style_words[i].key) == key_length &&
            strncmp(style_words[i].key, setting, key_length) == 0 &&
            (style_words[i].word ? strcmp(style_words[i].word, word) == 0 : is_number))
        {
            style->values[style_words[i].option] = is_number ? number : style_words[i].value;
            return true;
        }
    return false;
}

static Style
parse_style(const char *options)
{
    Style style = {{[STYLE_QUADRANT_SEGMENTS] = DEFAULT_QUADRANT_SEGMENTS,
                    [STYLE_MITRE_LIMIT] = 5,
                    [STYLE_END_CAP] = GEOSBUF_CAP_ROUND,
                    [STYLE_JOIN] = GEOSBUF_JOIN_ROUND}};
    char *rest = NULL;

    for (char *setting = strtok_r(pstrdup(options), " ", &rest); setting != NULL;
         setting = strtok_r(NULL, " ", &rest))
        if (!set_style_option(&style, setting))
            ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("invalid buffer option \"%s\"", setting),
                    errhint("The options are quad_segs=N, mitre_limit=N, endcap=round|flat|square, "
                            "join=round|mitre|bevel and side=both|left|right."));

    double *segments = &style.values[STYLE_QUADRANT_SEGMENTS];

    if (*segments > MAX_QUADRANT_SEGMENTS)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "quad_segs is %.0f, and the limit is %d", *segments,
             MAX_QUADRANT_SEGMENTS);
    *segments = Max(*segments, 1);
    return style;
}

/* The right angles that an outline turns through: at the corners, and once round each path. */
static double
quarter_turns(Shape shape)
{
    double radians = 0;
    ShapeWalk walk;
    Shape path;

    for (walk_paths(&walk, shape); walk_next(&walk, &path);)
    {
        Points points = shape_points(path);
        double heading = 0;

        radians += 2 * M_PI;
        for (int i = 1; i < points.count; i++)
        {
            double dx = points_at(points, i)[0] - points_at(points, i - 1)[0];
            double dy = points_at(points, i)[1] - points_at(points, i - 1)[1];
            double before = heading;

            CHECK_FOR_INTERRUPTS();
            if (dx == 0 && dy == 0)
                continue;
            heading = atan2(dy, dx);
            radians += i > 1 ? fabs(remainder(heading - before, 2 * M_PI)) : 0;
        }
    }
    return radians / (M_PI / 2);
}

/* Raises 54000 if the arcs of a shape's outline would have too many points. */
static void
check_outline(Shape shape, const Style *style)
{
    /* Up to the default, the outline is no more than a fixed multiple of the input. */
    double segments = style->values[STYLE_QUADRANT_SEGMENTS] - DEFAULT_QUADRANT_SEGMENTS;
    double turns = 4.0 * geometry_points(shape.geometry).count;

    if (segments * turns > MAX_ROUGH_OUTLINE && geometry_is_regular(shape.geometry))
        turns = quarter_turns(shape);
    check_generated_points(segments * turns);
}

static void
destroy_parameters(void *parameters)
{
    GEOSBufferParams_destroy_r(geos, parameters);
}

static GEOSGeometry *
buffer_task(const GeosTask *task, GeosScope *scope)
{
    const double *values = ((const Style *) task->other)->values;
    GEOSBufferParams *parameters =
        geos_own_object(scope, GEOSBufferParams_create_r(geos), destroy_parameters);

    geos_check(GEOSBufferParams_setQuadrantSegments_r(geos, parameters,
                                                      (int) values[STYLE_QUADRANT_SEGMENTS]) &&
               GEOSBufferParams_setMitreLimit_r(geos, parameters, values[STYLE_MITRE_LIMIT]) &&
               GEOSBufferParams_setEndCapStyle_r(geos, parameters, (int) values[STYLE_END_CAP]) &&
               GEOSBufferParams_setJoinStyle_r(geos, parameters, (int) values[STYLE_JOIN]) &&
               GEOSBufferParams_setSingleSided_r(geos, parameters, values[STYLE_SIDE] != 0));
    return GEOSBufferWithParams_r(geos, geos_from(scope, task->geometry), parameters,
                                  values[STYLE_SIDE] < 0 ? -task->number : task->number);
}

const Geometry *
geometry_buffer(const Geometry *geometry, double radius, const char *options)
{
    if (geometry_is_empty(geometry))
        return geometry_make_empty(GEOMETRY_POLYGON, geometry_srid(geometry), AXES_XY);

    Style style = parse_style(options);

    check_outline(geometry_shape(check_magnitude(geometry)), &style);

    Work work =
        work_of_outline(geometry, check_distance(radius), style.values[STYLE_QUADRANT_SEGMENTS]);

    /* Any other radius moves the vertices off each other. */
    return (radius == 0 ? geos_run_minding_twins : geos_run)(
        (GeosTask){buffer_task, geometry, radius, .other = &style}, work);
}

SQL_FUNCTION(buffer)
{
    PG_RETURN_GEOMETRY(geometry_buffer(PG_GETARG_LINEARIZED(0), get_finite(fcinfo, 1, "radius"),
                                       text_to_cstring(PG_GETARG_TEXT_PP(2))));
}

static GEOSGeometry *
offset_curve_task(const GeosTask *task, GeosScope *scope)
{
    const double *values = ((const Style *) task->other)->values;

    return GEOSOffsetCurve_r(geos, geos_from(scope, task->geometry), task->number,
                             (int) values[STYLE_QUADRANT_SEGMENTS], (int) values[STYLE_JOIN],
                             values[STYLE_MITRE_LIMIT]);
}

const Geometry *
geometry_offset_curve(const Geometry *geometry, double distance, const char *options)
{
    if (geometry_is_empty(geometry) || distance == 0)
        return geometry;

    Style style = parse_style(options);
    Geometries curves = {0};
    ShapeWalk walk;
    Shape line;

    if (style.values[STYLE_END_CAP] != GEOSBUF_CAP_ROUND || style.values[STYLE_SIDE] != 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "an offset curve has no endcap and no side");
    check_outline(geometry_shape(geometry), &style);
    for (walk_elements(&walk, geometry_shape(check_magnitude(geometry))); walk_next(&walk, &line);)
    {
        if (line.type != GEOMETRY_LINESTRING)
            fail(ERRCODE_INVALID_PARAMETER_VALUE, "st_offsetcurve needs a LineString, not a %s",
                 geometry_type_name(line.type));

        const Geometry *flat =
            geometry_with_axes(geometry_from_shape(line), geometry_srid(geometry), AXES_XY);

        geometries_append(&curves,
                          geos_run((GeosTask){offset_curve_task, flat, distance, .other = &style},
                                   work_of_outline(flat, check_distance(distance),
                                                   style.values[STYLE_QUADRANT_SEGMENTS])));
    }
    if (geometry_type(geometry) == GEOMETRY_LINESTRING)
        return curves.items[0];
    return geometry_unwrap(geometry_extract(geometries_collect(curves), GEOMETRY_LINESTRING));
}

SQL_FUNCTION(offset_curve)
{
    PG_RETURN_GEOMETRY(geometry_offset_curve(PG_GETARG_GEOMETRY(0),
                                             get_finite(fcinfo, 1, "distance"),
                                             text_to_cstring(PG_GETARG_TEXT_PP(2))));
}
