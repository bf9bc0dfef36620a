/* json.c: shows elements with their labels and properties, in plain JSON and in typed. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "cypher/exec/elements.h"
#include "cypher/results/json.h"
#include "geometry/io/formats.h"
#include "store/model/labels.h"
#include "store/model/value_terms.h"
#include "value/property/number.h"
#include "value/scalar/real.h"

static void
put(ValueMap *map, const char *key, Value value)
{
    map_put(map, value_cstring(key), value);
}

static Value
plain_element(Execution *execution, Value element)
{
    TermId term = value_element_term(element);
    ValueMap *map = map_create(5);

    put(map, "id", cypher_element_id(execution, term));
    put(map, "properties", value_map(cypher_properties(execution, term)));
    if (element.type == VALUE_VERTEX)
    {
        ValueList *labels = vertex_labels(execution->graph, term);

        put(map, "label",
            labels->count > 0 ? labels->items[0] : value_cstring(DEFAULT_VERTEX_LABEL));
        put(map, "labels", value_list(labels));
        return value_map(map);
    }

    const ValueEdge *edge = cypher_whole_relationship(execution, term).edge;

    put(map, "label", term_value(execution->graph, edge->label));
    put(map, "from", cypher_element_id(execution, edge->from));
    put(map, "to", cypher_element_id(execution, edge->to));
    return value_map(map);
}

Value
cypher_plain_value(Execution *execution, Value value)
{
    if (value_is_element(value))
        return plain_element(execution, value);
    if (!value_is_sequence(value) && value.type != VALUE_MAP)
        return value;
    check_stack_depth();
    query_tick();
    if (value.type == VALUE_MAP)
    {
        ValueMap *map = map_create(map_count(value.map));

        for (int i = 0; i < map_count(value.map); i++)
            map_put(map, map_key(value.map, i),
                    cypher_plain_value(execution, value.map->values[i]));
        return value_map(map);
    }

    ValueList *list = value_list_create(value.list->count);

    for (int i = 0; i < value.list->count; i++)
        value_list_add(list, cypher_plain_value(execution, value.list->items[i]));
    return value_list(list);
}

static void
append_text(StringInfo out, Value value)
{
    Value text = cypher_to_string(value);

    text_append_json(out, text.string, text.length);
}

void
cypher_append_typed_members(StringInfo out, Execution *execution, const ValueMap *map)
{
    appendStringInfoChar(out, '{');
    for (int i = 0; i < map_count(map); i++)
    {
        appendStringInfoString(out, i > 0 ? ", " : "");
        append_text(out, map_key(map, i));
        appendStringInfoString(out, ": ");
        cypher_append_typed(out, execution, map->values[i]);
    }
    appendStringInfoChar(out, '}');
}

static void
append_id(StringInfo out, Execution *execution, const char *before, TermId element)
{
    appendStringInfoString(out, before);
    append_text(out, cypher_element_id(execution, element));
}

static void
append_element(StringInfo out, Execution *execution, Value element)
{
    TermId term = value_element_term(element);

    append_id(out, execution, "{\"_element_id\": ", term);
    if (element.type == VALUE_VERTEX)
    {
        const ValueList *labels = vertex_labels(execution->graph, term);

        appendStringInfoString(out, ", \"_labels\": [");
        for (int i = 0; i < labels->count; i++)
        {
            appendStringInfoString(out, i > 0 ? ", " : "");
            append_text(out, labels->items[i]);
        }
        appendStringInfoChar(out, ']');
    }
    else
    {
        const ValueEdge *edge = cypher_whole_relationship(execution, term).edge;

        append_id(out, execution, ", \"_start_node_element_id\": ", edge->from);
        append_id(out, execution, ", \"_end_node_element_id\": ", edge->to);
        appendStringInfoString(out, ", \"_type\": ");
        append_text(out, term_value(execution->graph, edge->label));
    }
    appendStringInfoString(out, ", \"_properties\": ");
    cypher_append_typed_members(out, execution, cypher_properties(execution, term));
    appendStringInfoChar(out, '}');
}

static bool
is_point(Value value)
{
    const Geometry *geometry = (const Geometry *) value.geometry;

    return value.type == VALUE_GEOMETRY && geometry_type(geometry) == GEOMETRY_POINT &&
           !geometry_is_empty(geometry) && !(geometry_axes(geometry) & AXES_XYM);
}

static void
append_point(StringInfo out, const Geometry *point)
{
    bool has_z = (geometry_axes(point) & AXES_XYZ) != 0;

    appendStringInfo(out, "\"SRID=%d;POINT%s (", geometry_srid(point), has_z ? " Z" : "");
    for (int i = 0; i < 2 + has_z; i++)
    {
        appendStringInfoString(out, i > 0 ? " " : "");
        real_print_java(out, geometry_points(point).ordinates[i], false);
    }
    appendStringInfoString(out, ")\"");
}

static const char *
type_tag(Value value)
{
    static const char *const tags[VALUE_OPAQUE + 1] = {
        [VALUE_NULL] = "Null",         [VALUE_BOOLEAN] = "Boolean",
        [VALUE_LONG] = "Integer",      [VALUE_BIG_INTEGER] = "Float",
        [VALUE_DOUBLE] = "Float",      [VALUE_DATETIME] = "OffsetDateTime",
        [VALUE_DATE] = "Date",         [VALUE_LOCAL_DATETIME] = "LocalDateTime",
        [VALUE_TIME] = "Time",         [VALUE_LOCAL_TIME] = "LocalTime",
        [VALUE_DURATION] = "Duration", [VALUE_STRING] = "String",
        [VALUE_VERTEX] = "Node",       [VALUE_EDGE] = "Relationship",
        [VALUE_PATH] = "Path",         [VALUE_LIST] = "List",
        [VALUE_MAP] = "Map",           [VALUE_GEOMETRY] = "Geometry"};

    if (value.type == VALUE_DATETIME && value.datetime->zone != NULL)
        return "ZonedDateTime";
    return is_point(value) ? "Point" : tags[value.type];
}

void
cypher_append_typed(StringInfo out, Execution *execution, Value value)
{
    check_stack_depth();
    query_tick();
    appendStringInfo(out, "{\"$type\": \"%s\", \"_value\": ", type_tag(value));
    if (value_is_null(value) || value.type == VALUE_BOOLEAN)
        value_print(out, value, NULL);
    else if (value_is_element(value))
        append_element(out, execution, value);
    else if (value.type == VALUE_MAP)
        cypher_append_typed_members(out, execution, value.map);
    else if (is_point(value))
        append_point(out, (const Geometry *) value.geometry);
    else if (!value_is_sequence(value))
        append_text(out, value);
    else
    {
        appendStringInfoChar(out, '[');
        for (int i = 0; i < value.list->count; i++)
        {
            appendStringInfoString(out, i > 0 ? ", " : "");
            cypher_append_typed(out, execution, value.list->items[i]);
        }
        appendStringInfoChar(out, ']');
    }
    appendStringInfoChar(out, '}');
}
