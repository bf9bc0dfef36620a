/* geo.c: the predicates on geometries, and geometry(). */
#include "graticule.h"

#include "formats/value_json.h"
#include "geometry/earth/geodesic.h"
#include "geometry/io/formats.h"
#include "geometry/operations.h"
#include "gremlin/predicate/node.h"
#include "gremlin/predicate/predicate.h"
#include "store/spatial/spatial.h"
#include "value/property/number.h"

/* Past this many candidates, reading a key's geometries in order is the better way. */
#define INDEXED_TERMS_LIMIT 1000000

/* A map that holds an element is no GeoJSON, whatever the element has in it. */
static bool
is_plain_data(Value value)
{
    const ValueList *items = value_is_map(value) ? &value.map->keys.members : value.list;

    check_stack_depth();
    if (value.type != VALUE_LIST && value.type != VALUE_MAP)
        return value.type <= VALUE_STRING;
    for (int i = 0; i < items->count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        if (!is_plain_data(items->items[i]) ||
            (value_is_map(value) && !is_plain_data(value.map->values[i])))
            return false;
    }
    return true;
}

Value
geometry_literal(Value text)
{
    if (text.type == VALUE_GEOMETRY)
        return text;
    if (text.type == VALUE_MAP && is_plain_data(text))
        text = value_cstring(JsonbToCString(NULL, &value_to_jsonb(text, NULL)->root, 0));
    if (text.type != VALUE_STRING)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "expected a geometry, WKT or GeoJSON, not %s",
             value_type_name(text.type));
    return value_geometry(geometry_parse(text.string, text.length, NULL));
}

/* Read when first needed, since in where() the operand is a label. */
static const Geometry *
operand_geometry(Predicate *predicate)
{
    if (predicate->prepared == NULL)
    {
        MemoryContext outer = MemoryContextSwitchTo(predicate->memory);

        predicate->prepared = (void *) geometry_literal(predicate->operands[0]).geometry;
        MemoryContextSwitchTo(outer);
    }
    return predicate->prepared;
}

static bool
relate_test(Predicate *predicate, Value value, const TermReader *terms)
{
    const Geometry *operand = operand_geometry(predicate);
    const Geometry *geometry = (const Geometry *) value.geometry;

    if (value.type != VALUE_GEOMETRY)
        return false;

    /* A graph has no column type to declare an SRID, so one that is unknown matches any. */
    if (geometry_srid(geometry) != geometry_srid(operand) &&
        (geometry_srid(geometry) == SRID_UNKNOWN || geometry_srid(operand) == SRID_UNKNOWN))
        geometry = geometry_set_srid(geometry_copy(geometry), geometry_srid(operand));
    return geometry_relates((Relationship) predicate->def->variant, geometry, operand);
}

static TermRange
all_geometries(const Graph *graph)
{
    return term_tag_range(graph_model(graph) == MODEL_RDF ? TAG_GEOMETRY_LITERAL : TAG_GEOMETRY);
}

/* Adds what a search of the spatial index gave. */
static void
add_found(Graph *graph, const TermId *terms, int64 count, RangeList *ranges)
{
    if (count < 0)
        range_list_add(ranges, all_geometries(graph));
    for (int64 i = 0; i < count; i++)
        range_list_add(ranges, (TermRange){terms[i], terms[i]});
}

static void
relate_narrow(Predicate *predicate, Graph *graph, RangeList *ranges)
{
    const Geometry *operand = operand_geometry(predicate);

    if (predicate->def->variant == RELATE_DISJOINT)
        range_list_add(ranges, all_geometries(graph));
    else
    {
        const TermId *terms;
        int64 count = spatial_find(spatial_open(graph, ranges->key), geometry_box(operand),
                                   INDEXED_TERMS_LIMIT, &terms);

        add_found(graph, terms, count, ranges);
    }
}

static void
distance_prepare(Predicate *predicate)
{
    Value metres = predicate->operands[1];

    if (!value_is_number(metres) || !(number_to_double(metres) >= 0))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "geoWithinDistance() takes a distance in metres that is not negative");
    predicate->operands[1] = value_double(number_to_double(metres));
}

static const Geometry *
distance_origin(Predicate *predicate)
{
    bool checked = predicate->prepared != NULL;
    const Geometry *origin = operand_geometry(predicate);

    if (!checked && !geometry_is_lon_lat(origin))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "geoWithinDistance() takes a geometry in longitude and latitude");
    return origin;
}

static bool
distance_test(Predicate *predicate, Value value, const TermReader *terms)
{
    const Geometry *origin = distance_origin(predicate);
    const Geometry *geometry = (const Geometry *) value.geometry;

    return value.type == VALUE_GEOMETRY && geometry_is_lon_lat(geometry) &&
           !geometry_is_empty(geometry) && !geometry_is_empty(origin) &&
           lon_lat_distance(geometry, origin) <= predicate->operands[1].real;
}

static void
distance_narrow(Predicate *predicate, Graph *graph, RangeList *ranges)
{
    const Geometry *origin = distance_origin(predicate);
    Box near = lon_lat_expand(geometry_box(origin), predicate->operands[1].real);
    const TermId *terms;
    int64 count =
        spatial_find_on_earth(spatial_open(graph, ranges->key), near, INDEXED_TERMS_LIMIT, &terms);

    add_found(graph, terms, count, ranges);
}

const PredicateDef geo_predicates[] = {
    {"geoWithin", 1, relate_test, RELATE_WITHIN, relate_narrow, .converse = "geoContains"},
    {"geoContains", 1, relate_test, RELATE_CONTAINS, relate_narrow, .converse = "geoWithin"},
    {"geoIntersect", 1, relate_test, RELATE_INTERSECTS, relate_narrow, .converse = "geoIntersect"},
    {"geoDisjoint", 1, relate_test, RELATE_DISJOINT, relate_narrow},
    {"geoWithinDistance", 2, distance_test, 0, distance_narrow, distance_prepare,
     .converse = "geoWithinDistance"},
    {NULL},
};
