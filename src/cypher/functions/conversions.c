/* conversions.c: toInteger() and its kin. Text that does not read as the type gives null. */
#include "graticule.h"

#include "base/text.h"
#include "cypher/functions/function.h"
#include "cypher/functions/points.h"
#include "value/property/number.h"

static Value
to_boolean(Value value)
{
    if (value.type == VALUE_LONG)
        return value_boolean(value.integer != 0);
    if (value.type != VALUE_STRING)
        return value.type == VALUE_BOOLEAN ? value : value_null();
    value = string_trim(value, true, true);
    if (utf8_equal_ignoring_case(value.string, value.length, "true", 4))
        return value_boolean(true);
    return utf8_equal_ignoring_case(value.string, value.length, "false", 5) ? value_boolean(false)
                                                                            : value_null();
}

static Value
parse_number(Value text, ValueType type)
{
    Value number;

    text = string_trim(text, true, true);
    return number_parse(text.string, text.length, type, &number) ? number : value_null();
}

static Value
to_float(Value value)
{
    if (value.type == VALUE_STRING)
        return parse_number(value, VALUE_DOUBLE);
    return value_is_number(value) ? value_double(number_to_double(value)) : value_null();
}

static Value
to_integer(Value value, bool may_fail)
{
    Value whole = value.type == VALUE_STRING ? parse_number(value, VALUE_LONG) : value;

    if (whole.type == VALUE_LONG || whole.type == VALUE_BOOLEAN)
        return whole.type == VALUE_LONG ? whole : value_long(whole.boolean);

    Value real = to_float(value);

    if (value_is_null(real) || isnan(real.real))
        return value_null();
    if (FLOAT8_FITS_IN_INT64(real.real))
        return value_long((int64) real.real);
    if (may_fail)
        cypher_fail(INTEGER_OVERFLOW, "%g does not fit in an integer", real.real);
    return value_null();
}

/* Null for a type that cannot be converted. */
static Value
convert_to(TypeSet type, Value value, bool may_fail)
{
    if (type == TYPE_INTEGER)
        return to_integer(value, may_fail);
    if (type == TYPE_FLOAT)
        return to_float(value);
    if (type == TYPE_STRING && value.type == VALUE_GEOMETRY)
        return point_to_string(value);
    return type == TYPE_BOOLEAN ? to_boolean(value) : cypher_to_string(value);
}

static Value
convert(const FunctionCall *call)
{
    const FunctionDef *function = call->function;

    return convert_to(function->result, call->arguments[0], function->arguments[0] != TYPE_ANY);
}

static Value
convert_items(const FunctionCall *call)
{
    const ValueList *items = call->arguments[0].list;
    ValueList *converted = value_list_create(items->count);

    for (int i = 0; i < items->count; i++)
        value_list_add(converted, convert_to(call->function->items, items->items[i], false));
    return value_list(converted);
}

/* As GQL writes a type. A list is named for the types of its items, but not for theirs. */
static Value
value_type(const FunctionCall *call)
{
    Value value = call->arguments[0];
    const char *name = value.type == VALUE_GEOMETRY ? "POINT" : cypher_type_name(value);
    TypeSet items = 0;
    bool has_null = false;

    if (value.type != VALUE_LIST)
        return value_cstring(value_is_null(value) ? name : psprintf("%s NOT NULL", name));
    for (int i = 0; i < value.list->count; i++)
    {
        items |= cypher_type(value.list->items[i]);
        has_null |= value_is_null(value.list->items[i]);
    }
    name = NULL;
    for (TypeSet type = 1; type <= items; type <<= 1)
        if (items & type)
            name = psprintf("%s%s%s%s", name ? name : "", name ? " | " : "",
                            cypher_type_names(type), has_null ? "" : " NOT NULL");
    return value_cstring(psprintf("LIST<%s> NOT NULL", name       ? name
                                                       : has_null ? "NULL"
                                                                  : "NOTHING"));
}

#define SCALAR (TYPE_STRING | TYPE_NUMBER | TYPE_BOOLEAN)

const FunctionDef cypher_conversion_functions[] = {
    {"toBoolean", convert, TYPE_BOOLEAN, 1, {SCALAR & ~TYPE_FLOAT}},
    {"toInteger", convert, TYPE_INTEGER, 1, {SCALAR}},
    {"toFloat", convert, TYPE_FLOAT, 1, {SCALAR & ~TYPE_BOOLEAN}},
    {"toString", convert, TYPE_STRING, 1, {SCALAR | TYPE_TEMPORAL | TYPE_GEOMETRY}},
    {"toBooleanOrNull", convert, TYPE_BOOLEAN, 1, {TYPE_ANY}},
    {"toIntegerOrNull", convert, TYPE_INTEGER, 1, {TYPE_ANY}},
    {"toFloatOrNull", convert, TYPE_FLOAT, 1, {TYPE_ANY}},
    {"toStringOrNull", convert, TYPE_STRING, 1, {TYPE_ANY}},
    {"toBooleanList", convert_items, TYPE_LIST, 1, {TYPE_LIST}, .items = TYPE_BOOLEAN},
    {"toIntegerList", convert_items, TYPE_LIST, 1, {TYPE_LIST}, .items = TYPE_INTEGER},
    {"toFloatList", convert_items, TYPE_LIST, 1, {TYPE_LIST}, .items = TYPE_FLOAT},
    {"toStringList", convert_items, TYPE_LIST, 1, {TYPE_LIST}, .items = TYPE_STRING},
    {"valueType", value_type, TYPE_STRING, 1, {TYPE_ANY}, FUNCTION_TAKES_NULL},
    {NULL},
};
