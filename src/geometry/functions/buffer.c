/* buffer.c: buffers and offset curves, and the options that style them. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/functions/library.h"
#include "geometry/geos/bridge.h"

/* GEOS cannot be cancelled while it draws the outline, which a circle this fine makes brief. */
#define MAX_QUADRANT_SEGMENTS 100000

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
parse_style(const char *options, const Geometry *geometry)
{
    Style style = {{[STYLE_QUADRANT_SEGMENTS] = 8,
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

    /* Up to the default, the outline is no more than a fixed multiple of the input. */
    check_generated_points(4 * (*segments - 8) * geometry_points(geometry).count);
    return style;
}

static void
destroy_parameters(void *parameters)
{
    GEOSBufferParams_destroy_r(geos, parameters);
}

const Geometry *
geometry_buffer(const Geometry *geometry, double radius, const char *options)
{
    if (geometry_is_empty(geometry))
        return geometry_make_empty(GEOMETRY_POLYGON, geometry_srid(geometry), AXES_XY);

    Style style = parse_style(options, geometry);
    const double *values = style.values;
    GeosScope *scope = geos_begin();
    GEOSBufferParams *parameters =
        geos_own_object(scope, GEOSBufferParams_create_r(geos), destroy_parameters);

    geos_check(GEOSBufferParams_setQuadrantSegments_r(geos, parameters,
                                                      (int) values[STYLE_QUADRANT_SEGMENTS]) &&
               GEOSBufferParams_setMitreLimit_r(geos, parameters, values[STYLE_MITRE_LIMIT]) &&
               GEOSBufferParams_setEndCapStyle_r(geos, parameters, (int) values[STYLE_END_CAP]) &&
               GEOSBufferParams_setJoinStyle_r(geos, parameters, (int) values[STYLE_JOIN]) &&
               GEOSBufferParams_setSingleSided_r(geos, parameters, values[STYLE_SIDE] != 0));
    return geos_finish(scope,
                       GEOSBufferWithParams_r(geos, geos_from(scope, check_magnitude(geometry)),
                                              parameters,
                                              values[STYLE_SIDE] < 0 ? -radius : radius),
                       geometry);
}

SQL_FUNCTION(buffer)
{
    PG_RETURN_GEOMETRY(geometry_buffer(PG_GETARG_GEOMETRY(0), get_finite(fcinfo, 1, "radius"),
                                       text_to_cstring(PG_GETARG_TEXT_PP(2))));
}

SQL_FUNCTION(offset_curve)
{
    const Geometry *geometry = PG_GETARG_GEOMETRY(0);
    double distance = get_finite(fcinfo, 1, "distance");

    if (geometry_is_empty(geometry) || distance == 0)
        PG_RETURN_GEOMETRY(geometry);

    Style style = parse_style(text_to_cstring(PG_GETARG_TEXT_PP(2)), geometry);
    Geometries curves = {0};
    ShapeWalk walk;
    Shape line;

    for (walk_elements(&walk, geometry_shape(check_magnitude(geometry))); walk_next(&walk, &line);)
    {
        if (line.type != GEOMETRY_LINESTRING)
            fail_geometry_type(fcinfo, "LineString", geometry_from_shape(line));

        GeosScope *scope = geos_begin();
        GEOSGeometry *curve =
            GEOSOffsetCurve_r(geos, geos_from_shape(scope, line, 0), distance,
                              (int) style.values[STYLE_QUADRANT_SEGMENTS],
                              (int) style.values[STYLE_JOIN], style.values[STYLE_MITRE_LIMIT]);

        geometries_append(
            &curves, geometry_from_geos(geos_own(scope, curve), geometry_srid(geometry), AXES_XY));
        geos_end(scope);
    }
    if (geometry_type(geometry) == GEOMETRY_LINESTRING)
        PG_RETURN_GEOMETRY(curves.items[0]);
    PG_RETURN_GEOMETRY(
        geometry_unwrap(geometry_extract(geometries_collect(curves), GEOMETRY_LINESTRING)));
}
