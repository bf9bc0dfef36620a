/* geo.c: geometry(), and the predicates on geometries, which are those of Gremlin. */
#include "graticule.h"

#include "cypher/functions/function.h"
#include "formats/value_json.h"
#include "geometry/earth/geodesic.h"
#include "geometry/io/formats.h"
#include "geometry/operations.h"
#include "value/property/number.h"

static bool
is_plain_data(Value value)
{
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (value.type != VALUE_LIST && value.type != VALUE_MAP)
        return value.type <= VALUE_STRING;

    bool is_map = value.type == VALUE_MAP;

    for (int i = 0; i < (is_map ? map_count(value.map) : value.list->count); i++)
        if (!is_plain_data(is_map ? value.map->values[i] : value.list->items[i]))
            return false;
    return true;
}

static Value
make_geometry(const FunctionCall *call)
{
    Value text = call->arguments[0];
    char *problem = "a map with an element in it is no GeoJSON";

    if (text.type == VALUE_GEOMETRY)
        return text;
    if (text.type == VALUE_MAP && is_plain_data(text))
        text = value_cstring(JsonbToCString(NULL, &value_to_jsonb(text, NULL)->root, 0));

    const Geometry *geometry =
        text.type == VALUE_STRING ? geometry_parse(text.string, text.length, &problem) : NULL;

    if (geometry == NULL)
        cypher_fail(
            ERROR_KIND(ERRCODE_INVALID_TEXT_REPRESENTATION, ArgumentError, InvalidArgumentValue),
            "invalid geometry: %s", problem);
    return value_geometry(geometry);
}

static Value
relates(const FunctionCall *call)
{
    const Geometry *a = (const Geometry *) call->arguments[0].geometry;
    const Geometry *b = (const Geometry *) call->arguments[1].geometry;

    /* A graph has no column type to declare an SRID, so one that is unknown matches any. */
    if (geometry_srid(a) != geometry_srid(b))
    {
        if (geometry_srid(a) != SRID_UNKNOWN && geometry_srid(b) != SRID_UNKNOWN)
            cypher_fail(ARGUMENT_ERROR(InvalidArgumentValue),
                        "%s() cannot compare SRID %d with SRID %d", call->function->name,
                        geometry_srid(a), geometry_srid(b));
        if (VARSIZE(a) < VARSIZE(b))
            a = geometry_set_srid(geometry_copy(a), geometry_srid(b));
        else
            b = geometry_set_srid(geometry_copy(b), geometry_srid(a));
    }
    return value_boolean(geometry_relates(call->function->variant, a, b));
}

static Value
distance(const FunctionCall *call)
{
    const Geometry *a = (const Geometry *) call->arguments[0].geometry;
    const Geometry *b = (const Geometry *) call->arguments[1].geometry;

    if (!geometry_is_lon_lat(a) || !geometry_is_lon_lat(b))
        cypher_fail(ARGUMENT_ERROR(InvalidArgumentValue),
                    "%s() takes geometries in longitude and latitude", call->function->name);
    if (geometry_is_empty(a) || geometry_is_empty(b))
        return call->count > 2 ? value_boolean(false) : value_null();

    double metres = lon_lat_distance(a, b);

    return call->count > 2 ? value_boolean(metres <= number_to_double(call->arguments[2]))
                           : value_double(metres);
}

#define SHAPE TYPE_GEOMETRY

const FunctionDef cypher_geo_functions[] = {
    {"geometry", make_geometry, SHAPE, 1, {TYPE_STRING | TYPE_MAP | SHAPE}},
    {"geo.intersects", relates, TYPE_BOOLEAN, 2, {SHAPE, SHAPE}, 0, RELATE_INTERSECTS},
    {"geo.within", relates, TYPE_BOOLEAN, 2, {SHAPE, SHAPE}, 0, RELATE_WITHIN},
    {"geo.contains", relates, TYPE_BOOLEAN, 2, {SHAPE, SHAPE}, 0, RELATE_CONTAINS},
    {"geo.disjoint", relates, TYPE_BOOLEAN, 2, {SHAPE, SHAPE}, 0, RELATE_DISJOINT},
    {"geo.distance", distance, TYPE_FLOAT, 2, {SHAPE, SHAPE}},
    {"geo.withinDistance", distance, TYPE_BOOLEAN, 3, {SHAPE, SHAPE, TYPE_NUMBER}},
    {NULL},
};
