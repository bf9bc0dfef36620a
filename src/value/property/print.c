/* print.c: values as Java's toString() prints them. */
#include "graticule.h"

#include "utils/builtins.h"

#include "base/memory_limit.h"
#include "base/text.h"
#include "geometry/io/formats.h"
#include "value/property/temporal.h"
#include "value/scalar/decimal.h"
#include "value/scalar/real.h"

#define PROPERTY_VALUE_WIDTH 20

static void
print_items(StringInfo out, const char *opening, const ValueList *list, const TermReader *terms)
{
    appendStringInfoString(out, opening);
    for (int i = 0; i < list->count; i++)
    {
        if (i > 0)
            appendStringInfoString(out, ", ");
        value_print(out, list->items[i], terms);
    }
    appendStringInfoChar(out, ']');
}

static void
print_entry(StringInfo out, Value key, Value value, const TermReader *terms)
{
    value_print(out, key, terms);
    appendStringInfoChar(out, '=');
    value_print(out, value, terms);
}

static void
print_map(StringInfo out, const ValueMap *map, const TermReader *terms)
{
    appendStringInfoChar(out, '{');
    for (int i = 0; i < map_count(map); i++)
    {
        if (i > 0)
            appendStringInfoString(out, ", ");
        print_entry(out, map_key(map, i), map->values[i], terms);
    }
    appendStringInfoChar(out, '}');
}

static void
print_term(StringInfo out, const char *before, TermId term, const TermReader *terms)
{
    appendStringInfoString(out, before);
    if (term != TERM_NONE)
        value_print(out, value_read_term(terms, term), terms);
}

static void
print_edge(StringInfo out, const ValueEdge *edge, const TermReader *terms)
{
    print_term(out, "e[", edge->id, terms);
    print_term(out, "][", edge->from, terms);
    print_term(out, "-", edge->label, terms);
    print_term(out, "->", edge->to, terms);
    appendStringInfoChar(out, ']');
}

static void
print_property(StringInfo out, Value property, const TermReader *terms)
{
    Value text = value_to_string(value_read_term(terms, property.property->value), terms);
    bool whole = utf8_skip(text.string, text.length, PROPERTY_VALUE_WIDTH) == text.length;

    print_term(out, property.type == VALUE_PROPERTY ? "p[" : "vp[", property.property->key, terms);
    appendStringInfoString(out, "->");
    text_append(out, text.string,
                whole ? text.length
                      : utf8_skip(text.string, text.length, PROPERTY_VALUE_WIDTH - strlen("...")));
    appendStringInfoString(out, whole ? "]" : "...]");
}

/* Like any other but for numbers below a millionth, which get an exponent. */
static void
print_decimal(StringInfo out, Numeric number)
{
    const char *text = decimal_to_cstring(number);
    const char *unsigned_text = text + (text[0] == '-');

    if (strncmp(unsigned_text, "0.000000", 8) != 0 || unsigned_text[8] == '\0')
    {
        text_append(out, text, strlen(text));
        return;
    }

    const char *fraction = unsigned_text + 2;
    int zeros = (int) Min(strspn(fraction, "0"), strlen(fraction) - 1);
    const char *digits = fraction + zeros;

    appendStringInfo(out, "%s%c%s%sE-%d", text[0] == '-' ? "-" : "", digits[0],
                     digits[1] != '\0' ? "." : "", digits + 1, zeros + 1);
}

static void
print_scalar(StringInfo out, Value value)
{
    char digits[MAXINT8LEN + 1];

    switch (value.type)
    {
        case VALUE_NULL:
        case VALUE_OPAQUE:
            appendStringInfoString(out, value_type_name(value.type));
            break;
        case VALUE_BOOLEAN:
            appendStringInfoString(out, value.boolean ? "true" : "false");
            break;
        case VALUE_BIG_INTEGER:
        case VALUE_BIG_DECIMAL:
            print_decimal(out, value.numeric);
            break;
        case VALUE_FLOAT:
        case VALUE_DOUBLE:
            real_print_java(out, value.real, value.type == VALUE_FLOAT);
            break;
        case VALUE_DATETIME:
        case VALUE_LOCAL_DATETIME:
        case VALUE_DATE:
        case VALUE_TIME:
        case VALUE_LOCAL_TIME:
        case VALUE_DURATION:
            temporal_print(out, value, TIME_STYLE_JAVA);
            break;
        case VALUE_STRING:
            text_append(out, value.string, value.length);
            break;
        case VALUE_UUID:
            appendStringInfoString(
                out, DatumGetCString(DirectFunctionCall1(uuid_out, PointerGetDatum(value.uuid))));
            break;
        case VALUE_TOKEN:
            appendStringInfoString(out, token_name(value.token));
            break;
        case VALUE_GEOMETRY:
            geometry_append_ewkt(out, (const Geometry *) value.geometry, ALL_DECIMALS);
            break;
        default:
            text_append(out, digits, pg_lltoa(value.integer, digits));
    }
}

void
value_print(StringInfo out, Value value, const TermReader *terms)
{
    check_stack_depth();
    query_tick();
    switch (value.type)
    {
        case VALUE_VERTEX:
            print_term(out, "v[", value.vertex, terms);
            appendStringInfoChar(out, ']');
            break;
        case VALUE_EDGE:
            print_edge(out, value.edge, terms);
            break;
        case VALUE_VERTEX_PROPERTY:
        case VALUE_PROPERTY:
            print_property(out, value, terms);
            break;
        case VALUE_PATH:
        case VALUE_SET:
        case VALUE_LIST:
            print_items(out, value.type == VALUE_PATH ? "path[" : "[", value.list, terms);
            break;
        case VALUE_MAP:
        case VALUE_TREE:
            print_map(out, value.map, terms);
            break;
        case VALUE_ENTRY:
            print_entry(out, value.entry->key, value.entry->value, terms);
            break;
        case VALUE_SUBGRAPH:
            appendStringInfo(out, "graph[vertices:%d edges:%d]",
                             value.subgraph->vertices->members.count,
                             value.subgraph->edges->members.count);
            break;
        default:
            print_scalar(out, value);
    }
}

void
value_print_exact(StringInfo out, Value scalar)
{
    const Geometry *geometry = (const Geometry *) scalar.geometry;

    if (value_is_temporal(scalar))
        temporal_print(out, scalar, TIME_STYLE_EXACT);
    else if (scalar.type == VALUE_GEOMETRY && !geometry_is_regular(geometry))
        geometry_append_wkb(out, geometry, WKB_EXTENDED | WKB_HEX); /* WKT would not read back */
    else
        value_print(out, scalar, NULL);
}

Value
value_to_string(Value value, const TermReader *terms)
{
    if (value.type == VALUE_STRING)
        return value;

    StringInfoData text;

    initStringInfo(&text);
    value_print(&text, value, terms);
    return value_from_buffer(&text);
}

char *
value_to_cstring(Value value, const TermReader *terms)
{
    Value text = value_to_string(value, terms);

    return pnstrdup(text.string, text.length);
}

char *
value_excerpt(Value value, const TermReader *terms)
{
    Value text = value_to_string(value, terms);

    return text_excerpt(text.string, text.length);
}
