/* types.c: names Cypher's types, and brings the values of the other languages into them. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/errors.h"
#include "cypher/values/types.h"
#include "geometry/io/formats.h"
#include "value/property/number.h"
#include "value/property/temporal.h"
#include "value/scalar/decimal.h"

TypeSet
cypher_type(Value value)
{
    static const TypeSet types[VALUE_OPAQUE + 1] = {
        [VALUE_BOOLEAN] = TYPE_BOOLEAN,   [VALUE_LONG] = TYPE_INTEGER,
        [VALUE_BIG_INTEGER] = TYPE_FLOAT, [VALUE_DOUBLE] = TYPE_FLOAT,
        [VALUE_DATETIME] = TYPE_DATETIME, [VALUE_LOCAL_DATETIME] = TYPE_LOCAL_DATETIME,
        [VALUE_DATE] = TYPE_DATE,         [VALUE_TIME] = TYPE_TIME,
        [VALUE_DURATION] = TYPE_DURATION, [VALUE_LOCAL_TIME] = TYPE_LOCAL_TIME,
        [VALUE_STRING] = TYPE_STRING,     [VALUE_VERTEX] = TYPE_NODE,
        [VALUE_EDGE] = TYPE_RELATIONSHIP, [VALUE_PATH] = TYPE_PATH,
        [VALUE_LIST] = TYPE_LIST,         [VALUE_MAP] = TYPE_MAP,
        [VALUE_GEOMETRY] = TYPE_GEOMETRY};

    return types[value.type];
}

const char *
cypher_type_names(TypeSet types)
{
    static const char *const names[] = {"MAP",    "NODE",       "RELATIONSHIP",   "LIST",
                                        "PATH",   "GEOMETRY",   "ZONED DATETIME", "LOCAL DATETIME",
                                        "DATE",   "ZONED TIME", "LOCAL TIME",     "DURATION",
                                        "STRING", "BOOLEAN",    "INTEGER",        "FLOAT"};
    const char *text = NULL;

    for (size_t i = 0; i < lengthof(names); i++)
        if (types >> i & 1)
            text = text == NULL
                       ? names[i]
                       : psprintf("%s%s%s", text, types >> i == 1 ? " or " : ", ", names[i]);
    return text != NULL ? text : "NULL";
}

static Value
convert_items(ValueList *list)
{
    for (int i = 0; i < list->count; i++)
        list->items[i] = cypher_value(list->items[i]);
    return value_list(list);
}

static Value
convert_map(ValueMap *map)
{
    bool has_other_keys = false;

    for (int i = 0; i < map_count(map); i++)
    {
        map->values[i] = cypher_value(map->values[i]);
        has_other_keys |= map_key(map, i).type != VALUE_STRING;
    }
    if (!has_other_keys)
        return value_map(map);

    ValueMap *converted = map_create(map_count(map));

    for (int i = 0; i < map_count(map); i++)
    {
        Value key = cypher_to_string(cypher_value(map_key(map, i)));

        if (value_is_null(key))
            cypher_fail(TYPE_ERROR(InvalidArgumentType), "a map has a key that has no text");
        map_put(converted, key, map->values[i]);
    }
    return value_map(converted);
}

Value
cypher_value(Value value)
{
    int64 integer;

    switch (value.type)
    {
        case VALUE_BYTE ... VALUE_LONG:
            return value_long(value.integer);
        case VALUE_BIG_INTEGER:
            return decimal_to_scaled(value.numeric, 0, &integer) ? value_long(integer) : value;
        case VALUE_FLOAT ... VALUE_BIG_DECIMAL:
            return value_double(number_to_double(value));
        case VALUE_UUID:
        case VALUE_TOKEN:
            return value_to_string(value, NULL);
        case VALUE_PATH ... VALUE_TREE:
            check_stack_depth();
            query_tick();
            return value_is_map(value) ? convert_map(value.map) : convert_items(value.list);
        default:
            if (!value_is_null(value) && cypher_type(value) == 0)
                cypher_fail(TYPE_ERROR(InvalidArgumentType), "Cypher has no type for Gremlin's %s",
                            value_type_name(value.type));
            return value;
    }
}

Value
cypher_to_string(Value value)
{
    StringInfoData text;

    if (cypher_type(value) & (TYPE_STRING | TYPE_BOOLEAN | TYPE_NUMBER))
        return value_to_string(value, NULL);
    if ((cypher_type(value) & (TYPE_TEMPORAL | TYPE_GEOMETRY)) == 0)
        return value_null();
    initStringInfo(&text);
    if (value.type == VALUE_GEOMETRY)
        geometry_append_ewkt(&text, (const Geometry *) value.geometry, ALL_DECIMALS);
    else
        temporal_print(&text, value, TIME_STYLE_TRIMMED);
    return value_from_buffer(&text);
}
