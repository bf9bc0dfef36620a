/* string.c: steps that work on strings. */
#include "graticule.h"

#include "base/text.h"
#include "gremlin/steps/steps.h"

static Value
length_of(Stage *stage, Value string)
{
    return value_int(utf8_count(string.string, string.length));
}

static Value
change_case(Value string, void (*append)(StringInfo, const char *, Size))
{
    StringInfoData out;

    initStringInfo(&out);
    append(&out, string.string, string.length);
    return value_from_buffer(&out);
}

static Value
to_lower(Stage *stage, Value string)
{
    return change_case(string, utf8_lower);
}

static Value
to_upper(Stage *stage, Value string)
{
    return change_case(string, utf8_upper);
}

static Value
trim_both(Stage *stage, Value string)
{
    return string_trim(string, true, true);
}

static Value
trim_start(Stage *stage, Value string)
{
    return string_trim(string, true, false);
}

static Value
trim_end(Stage *stage, Value string)
{
    return string_trim(string, false, true);
}

static Value
replace(Stage *stage, Value string)
{
    Value old = stage_argument(stage, 0);
    Value new = stage_argument(stage, 1);
    const char *end = string.string + string.length;
    const char *rest = string.string;
    const char *found;
    StringInfoData out;

    if (value_is_null(old) || value_is_null(new) || old.length == 0)
        return string;
    initStringInfo(&out);
    while ((found = utf8_find(rest, end - rest, old.string, old.length)) != NULL)
    {
        CHECK_FOR_INTERRUPTS();
        text_append(&out, rest, found - rest);
        text_append(&out, new.string, new.length);
        rest = found + old.length;
    }
    text_append(&out, rest, end - rest);
    return value_from_buffer(&out);
}

static void
split_characters(ValueList *parts, Value string)
{
    Size position = 0;

    do
    {
        Size size = utf8_skip(string.string + position, string.length - position, 1);

        value_list_add(parts, value_string(string.string + position, size));
        position += size;
    } while (position < string.length);
}

static void
split_words(ValueList *parts, Value string)
{
    Size start = 0;

    for (Size position = 0; position < string.length;)
    {
        Size before = position;

        if (!character_is_space(utf8_next(string.string, string.length, &position)))
            continue;
        if (before > start)
            value_list_add(parts, value_string(string.string + start, before - start));
        start = position;
    }
    if (start < string.length)
        value_list_add(parts, value_string(string.string + start, string.length - start));
}

/* As in TinkerPop, empty parts are dropped, but for one after a final separator. */
static void
split_at(ValueList *parts, Value string, Value separator)
{
    const char *end = string.string + string.length;
    const char *rest = string.string;
    const char *found;

    while ((found = utf8_find(rest, end - rest, separator.string, separator.length)) != NULL)
    {
        CHECK_FOR_INTERRUPTS();
        if (found > rest)
            value_list_add(parts, value_string(rest, found - rest));
        rest = found + separator.length;
    }
    if (string.length > 0)
        value_list_add(parts, value_string(rest, end - rest));
}

static Value
split(Stage *stage, Value string)
{
    Value separator = stage_argument(stage, 0);
    ValueList *parts = value_list_create(4);

    if (value_is_null(separator))
        split_words(parts, string);
    else if (separator.length == 0)
        split_characters(parts, string);
    else
        split_at(parts, string, separator);
    return value_list(parts);
}

/* The byte at which a character starts. A negative index counts from the end. */
static Size
byte_position(Value string, int64 index)
{
    if (index < 0)
        index += (int64) utf8_count(string.string, string.length);
    return utf8_skip(string.string, string.length, index);
}

static Value
substring(Stage *stage, Value string)
{
    Size start = byte_position(string, stage_argument(stage, 0).integer);
    Size end = stage->step->count < 2 ? string.length
                                      : byte_position(string, stage_argument(stage, 1).integer);

    return value_string(string.string + start, end > start ? end - start : 0);
}

static const struct
{
    const char *name;
    MapFunction function;
} string_functions[] = {
    {"lTrim", trim_start}, {"length", length_of}, {"rTrim", trim_end},
    {"replace", replace},  {"split", split},      {"substring", substring},
    {"toLower", to_lower}, {"toUpper", to_upper}, {"trim", trim_both},
};

static void
string_create(Stage *stage)
{
    for (int i = 0; i < lengthof(string_functions); i++)
    {
        if (step_is(stage->step, string_functions[i].name))
            stage->state = (void *) &string_functions[i].function;
    }
}

static Value
string_map(Stage *stage, Value value)
{
    if (value.type == VALUE_STRING)
        return (*(const MapFunction *) stage->state)(stage, value);
    if (!value_is_null(value))
        fail(ERRCODE_DATA_EXCEPTION,
             stage->step->local
                 ? "The %s(local) step can only take string or list of strings, encountered %s"
                 : "The %s() step can only take string as argument, encountered %s",
             stage->step->def->name, value_type_name(value.type));
    return value;
}

static Value
as_string_map(Stage *stage, Value value)
{
    if (value_is_null(value))
        fail(ERRCODE_DATA_EXCEPTION, "Can't parse null as String.");
    return value_to_string(value, &stage->run->terms);
}

/* The local form of a step is the global one applied to each item. */
static Value
map_each(Stage *stage, Value value)
{
    MapFunction map = stage->step->def->map;

    if (!value_is_sequence(value))
        return map(stage, value);

    ValueList *results = value_list_create(value.list->count);

    for (int i = 0; i < value.list->count; i++)
    {
        query_tick();
        value_list_add(results, map(stage, value.list->items[i]));
    }
    return value_list(results);
}

/* Nulls are left out, and the result is null only if all parts are. */
static bool
concat_push(Stage *stage, Traverser *traverser)
{
    Child **children = stage->state;
    StringInfoData out;
    bool all_null = true;

    initStringInfo(&out);
    for (int i = -1; i < stage->step->count; i++)
    {
        Value part = i < 0 ? traverser->value : child_require(children[i], traverser);

        if (value_is_null(part))
            continue;
        if (part.type != VALUE_STRING)
            fail(ERRCODE_DATA_EXCEPTION,
                 "String concat() can only take string as argument, encountered %s",
                 value_type_name(part.type));
        text_append(&out, part.string, part.length);
        all_null = false;
    }
    return stage_emit(stage, traverser, all_null ? value_null() : value_from_buffer(&out));
}

static Value
reverse_string(Value string)
{
    char *reversed = palloc(string.length);

    for (Size position = 0; position < string.length;)
    {
        Size start = position;

        utf8_next(string.string, string.length, &position);
        memcpy(reversed + string.length - position, string.string + start, position - start);
    }
    return value_string(reversed, string.length);
}

static Value
reverse_map(Stage *stage, Value value)
{
    if (value.type == VALUE_STRING)
        return reverse_string(value);
    if (!value_is_sequence(value))
        return value;

    ValueList *reversed = value_list_create(value.list->count);

    for (int i = value.list->count - 1; i >= 0; i--)
        value_list_add(reversed, value.list->items[i]);
    return value_list(reversed);
}

#define ON_STRINGS .create = string_create, .map = string_map, .local = map_each

const StepDef string_steps[] = {
    {"asString", "S?", .map = as_string_map, .local = map_each},
    {"concat", "n*|tt*", .create = stage_create_children, .push = concat_push},
    {"lTrim", "S?", ON_STRINGS},
    {"length", "S?", ON_STRINGS},
    {"rTrim", "S?", ON_STRINGS},
    {"replace", "S?nn", ON_STRINGS},
    {"reverse", "", .map = reverse_map},
    {"split", "S?n", ON_STRINGS},
    {"substring", "S?ii?", ON_STRINGS},
    {"toLower", "S?", ON_STRINGS},
    {"toUpper", "S?", ON_STRINGS},
    {"trim", "S?", ON_STRINGS},
    {NULL},
};
