/* points.c: point(), its components, and the two functions on points. */
#include "graticule.h"

#include <math.h>

#include "cypher/functions/function.h"
#include "cypher/functions/points.h"
#include "geometry/builder.h"
#include "geometry/earth/geodesic.h"
#include "value/property/number.h"

#define BAD_POINT ARGUMENT_ERROR(InvalidArgumentValue)

/* Of the sphere on which Cypher measures, in metres. */
#define EARTH_RADIUS 6378140.0

/* A way on the ellipsoid is never this much longer than on that sphere. */
#define ELLIPSOID_MARGIN 1.01

typedef struct PointSystem
{
    const char *name;
    int32 srid;
    bool is_geographic;
    int dimensions;
} PointSystem;

static const PointSystem systems[] = {
    {"cartesian", 7203, false, 2},
    {"cartesian-3d", 9157, false, 3},
    {"wgs-84", 4326, true, 2},
    {"wgs-84-3d", 4979, true, 3},
};

static const char *const axis_names[2][3] = {{"x", "y", "z"}, {"longitude", "latitude", "height"}};

typedef struct CypherPoint
{
    int32 srid;
    int dimensions;
    const double *ordinates;
} CypherPoint;

static bool
is_word(Value string, const char *word)
{
    return string.type == VALUE_STRING && string.length == strlen(word) &&
           pg_strncasecmp(string.string, word, string.length) == 0;
}

/* NULL for any other SRID. */
static const PointSystem *
system_of(int64 srid)
{
    for (size_t i = 0; i < lengthof(systems); i++)
        if (systems[i].srid == srid)
            return &systems[i];
    return NULL;
}

static bool
is_geographic(int32 srid)
{
    return system_of(srid) != NULL && system_of(srid)->is_geographic;
}

static bool
as_point(Value value, CypherPoint *point)
{
    const Geometry *geometry = (const Geometry *) value.geometry;

    if (value.type != VALUE_GEOMETRY || geometry_type(geometry) != GEOMETRY_POINT ||
        geometry_is_empty(geometry))
        return false;
    *point = (CypherPoint){geometry_srid(geometry), 2 + axes_have_z(geometry_axes(geometry)),
                           geometry_points(geometry).ordinates};
    return true;
}

static const Value *
member(const ValueMap *map, const char *key)
{
    for (int i = 0; i < map_count(map); i++)
        if (is_word(map_key(map, i), key))
            return &map->values[i];
    return NULL;
}

/* The one that the map names, or else the one that its coordinates suggest. */
static const PointSystem *
given_system(const ValueMap *map, const PointSystem *suggested)
{
    const Value *srid = member(map, "srid");
    const Value *name = member(map, "crs");

    if (srid == NULL && name == NULL)
        return suggested;
    if (srid != NULL && name != NULL)
        cypher_fail(BAD_POINT, "a point takes crs or srid, but not both");
    for (size_t i = 0; i < lengthof(systems); i++)
        if (name != NULL ? is_word(*name, systems[i].name)
                         : srid->type == VALUE_LONG && srid->integer == systems[i].srid)
            return &systems[i];
    ereport(ERROR, errkind(BAD_POINT),
            errmsg("point() does not know the coordinate system %s",
                   value_excerpt(name != NULL ? *name : *srid, NULL)),
            errhint("It takes cartesian, cartesian-3d, wgs-84 and wgs-84-3d. For any other, write "
                    "geometry('SRID=27700;POINT(1 2)')."));
}

/* Returns how many the map has. */
static int
read_ordinates(const ValueMap *map, bool by_degrees, double *ordinates)
{
    int count = 0;

    for (; count < 3; count++)
    {
        const Value *ordinate = member(map, axis_names[by_degrees][count]);

        if (ordinate == NULL && count == 2)
            ordinate = member(map, "z");
        if (ordinate == NULL)
            break;
        if (!value_is_number(*ordinate) || !isfinite(number_to_double(*ordinate)))
            cypher_fail(BAD_POINT, "a point's %s must be a finite number",
                        axis_names[by_degrees][count]);
        ordinates[count] = number_to_double(*ordinate);
    }
    if (count < 2)
        cypher_fail(BAD_POINT, "a point needs x and y, or longitude and latitude");
    return count;
}

static Value
make_point(const FunctionCall *call)
{
    const ValueMap *map = call->arguments[0].map;
    bool by_degrees = member(map, "x") == NULL;
    double ordinates[3];

    for (int i = 0; i < map_count(map); i++)
        if (value_is_null(map->values[i]))
            return value_null();

    int count = read_ordinates(map, by_degrees, ordinates);
    const PointSystem *system = given_system(map, &systems[2 * by_degrees + count - 2]);

    if (system->dimensions != count || (by_degrees && !system->is_geographic))
        cypher_fail(BAD_POINT, "the coordinates do not suit a point in %s", system->name);
    if (system->is_geographic && fabs(ordinates[1]) > 90)
        cypher_fail(BAD_POINT, "a point's latitude must be from -90 to 90");
    if (system->is_geographic && fabs(ordinates[0]) > 180)
        ordinates[0] = remainder(ordinates[0], 360);
    return value_geometry(
        geometry_make_point(system->srid, count == 2 ? AXES_XY : AXES_XYZ, ordinates));
}

/* False unless all are points of one system. An unknown SRID takes that of the others. */
static bool
read_points(const FunctionCall *call, CypherPoint *points, int count, int32 *srid)
{
    *srid = SRID_UNKNOWN;
    for (int i = 0; i < count; i++)
    {
        if (!as_point(call->arguments[i], &points[i]) ||
            points[i].dimensions != points[0].dimensions ||
            (*srid != SRID_UNKNOWN && points[i].srid != SRID_UNKNOWN && points[i].srid != *srid))
            return false;
        *srid = Max(*srid, points[i].srid);
    }
    for (int i = 0; i < count && is_geographic(*srid); i++)
        if (!geometry_is_on_earth((const Geometry *) call->arguments[i].geometry))
            return false;
    return true;
}

static double
central_angle(const double *a, const double *b)
{
    double radian = M_PI / 180;
    double along = sin((b[1] * radian - a[1] * radian) / 2);
    double across = sin((b[0] * radian - a[0] * radian) / 2);
    double haversine =
        Min(along * along + cos(a[1] * radian) * cos(b[1] * radian) * across * across, 1);

    return 2 * atan2(sqrt(haversine), sqrt(1 - haversine));
}

static Value
distance(const FunctionCall *call)
{
    CypherPoint points[2];
    int32 srid;

    if (!read_points(call, points, lengthof(points), &srid))
        return value_null();

    const double *a = points[0].ordinates;
    const double *b = points[1].ordinates;
    bool has_z = points[0].dimensions == 3;
    double level = is_geographic(srid)
                       ? central_angle(a, b) * (EARTH_RADIUS + (has_z ? (a[2] + b[2]) / 2 : 0))
                       : hypot(a[0] - b[0], a[1] - b[1]);

    return value_double(has_z ? hypot(level, a[2] - b[2]) : level);
}

/* On the earth, a box whose west is beyond its east crosses the antimeridian. */
static Value
within_box(const FunctionCall *call)
{
    CypherPoint points[3];
    int32 srid;

    if (!read_points(call, points, lengthof(points), &srid))
        return value_null();
    for (int axis = 0; axis < points[0].dimensions; axis++)
    {
        double ordinate = points[0].ordinates[axis];
        double low = points[1].ordinates[axis];
        double high = points[2].ordinates[axis];

        if (axis == 0 && low > high && is_geographic(srid) ? ordinate < low && ordinate > high
                                                           : ordinate < low || ordinate > high)
            return value_boolean(false);
    }
    return value_boolean(true);
}

bool
point_region_around(Value origin, Value distance, PointRegion *region)
{
    CypherPoint point;

    if (!as_point(origin, &point) || point.srid == SRID_UNKNOWN || !value_is_number(distance) ||
        !(number_to_double(distance) >= 0))
        return false;

    double reach = number_to_double(distance) * ELLIPSOID_MARGIN;
    Box box = box_of_point(point.ordinates);

    /* Below the surface, a metre spans a wider angle. */
    region->is_on_earth = is_geographic(point.srid);
    if (region->is_on_earth &&
        (point.dimensions > 2 || !geometry_is_on_earth((const Geometry *) origin.geometry)))
        return false;
    region->box = region->is_on_earth ? lon_lat_expand(box, reach) : box_expand(box, reach);
    return true;
}

bool
point_region_between(Value lower, Value upper, PointRegion *region)
{
    CypherPoint low;
    CypherPoint high;

    if (!as_point(lower, &low) || !as_point(upper, &high))
        return false;
    *region = (PointRegion){box_of_segment(low.ordinates, high.ordinates)};
    if (low.ordinates[0] > high.ordinates[0])
    {
        region->box.xmin = -INFINITY;
        region->box.xmax = INFINITY;
    }
    return true;
}

Value
point_component(Value geometry, Value name)
{
    int32 srid = geometry_srid((const Geometry *) geometry.geometry);
    CypherPoint point;

    if (is_word(name, "srid"))
        return value_long(srid);
    if (is_word(name, "crs"))
        return system_of(srid) != NULL ? value_cstring(system_of(srid)->name) : value_null();
    if (!as_point(geometry, &point))
        point.dimensions = 0;
    for (int axis = 0; axis < point.dimensions; axis++)
        if (is_word(name, axis_names[0][axis]) ||
            (is_word(name, axis_names[1][axis]) && (srid == SRID_UNKNOWN || is_geographic(srid))))
            return value_double(point.ordinates[axis]);
    cypher_fail(TYPE_ERROR(InvalidArgumentValue), "%s has no component \"%s\"",
                value_excerpt(geometry, NULL), value_excerpt(name, NULL));
}

Value
point_to_string(Value geometry)
{
    StringInfoData text;
    CypherPoint point;
    const PointSystem *system = as_point(geometry, &point) ? system_of(point.srid) : NULL;

    if (system == NULL || system->dimensions != point.dimensions ||
        axes_have_m(geometry_axes((const Geometry *) geometry.geometry)))
        return cypher_to_string(geometry);
    initStringInfo(&text);
    appendStringInfoString(&text, "point({");
    for (int axis = 0; axis < point.dimensions; axis++)
        appendStringInfo(&text, "%s: %s, ", axis_names[0][axis],
                         value_to_cstring(value_double(point.ordinates[axis]), NULL));
    appendStringInfo(&text, "crs: '%s'})", system->name);
    return value_from_buffer(&text);
}

const FunctionDef cypher_point_functions[] = {
    {"point", make_point, TYPE_GEOMETRY, 1, {TYPE_MAP}},
    {"point.distance", distance, TYPE_FLOAT, 2, {TYPE_GEOMETRY, TYPE_GEOMETRY}},
    {"point.withinBBox",
     within_box,
     TYPE_BOOLEAN,
     3,
     {TYPE_GEOMETRY, TYPE_GEOMETRY, TYPE_GEOMETRY}},
    {NULL},
};
