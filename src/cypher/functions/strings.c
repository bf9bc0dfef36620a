/* strings.c: the functions and operators of strings. Positions count characters from 0. */
#include "graticule.h"

#include <utf8proc.h>

#include "utils/fmgrprotos.h"

#include "base/memory_limit.h"
#include "base/regex.h"
#include "base/text.h"
#include "cypher/functions/function.h"

#define AT_START 1
#define AT_END 2

/* The operators give null, and no error, for what is no string. */
static bool
has_two_strings(const FunctionCall *call)
{
    return call->arguments[0].type == VALUE_STRING && call->arguments[1].type == VALUE_STRING;
}

static Value
has_part(const FunctionCall *call)
{
    Value text = call->arguments[0];
    Value part = call->arguments[1];
    int where = call->function->variant;

    if (!has_two_strings(call))
        return value_null();
    if (part.length > text.length || part.length == 0)
        return value_boolean(part.length == 0);
    if (where == 0)
        return value_boolean(utf8_find(text.string, text.length, part.string, part.length) != NULL);
    return value_boolean(memcmp(text.string + (where == AT_END ? text.length - part.length : 0),
                                part.string, part.length) == 0);
}

static Regex *
compile(const char *pattern, Size length)
{
    char *problem;
    Regex *regex = regex_compile(&regex_java, pattern, length, REGEX_WHOLE, &problem);

    if (regex == NULL)
        cypher_fail(ARGUMENT_ERROR(InvalidArgumentValue), "invalid regular expression: %s",
                    problem);
    return regex;
}

static Value
matches(const FunctionCall *call)
{
    const Value *arguments = call->arguments;

    if (!has_two_strings(call))
        return value_null();
    return value_boolean(regex_matches(compile(arguments[1].string, arguments[1].length),
                                       arguments[0].string, arguments[0].length));
}

static Value
change_case(const FunctionCall *call)
{
    Value text = call->arguments[0];
    char *ascii = palloc(text.length);
    StringInfoData out;
    Size done = 0;

    for (char first = call->function->variant ? 'a' : 'A';
         done < text.length && !IS_HIGHBIT_SET(text.string[done]); done++)
        ascii[done] =
            text.string[done] ^ ((uint8) (text.string[done] - first) < 26 ? 'a' - 'A' : 0);
    if (done == text.length)
        return value_string(ascii, done);
    initStringInfo(&out);
    (call->function->variant ? utf8_upper : utf8_lower)(&out, text.string, text.length);
    return value_from_buffer(&out);
}

static Value
trim(const FunctionCall *call)
{
    Value text = call->arguments[0];
    int where = call->function->variant;

    if (call->count == 1)
        return string_trim(text, where & AT_START, where & AT_END);

    Value trimmed = call->arguments[1];
    Size first = text.length;
    Size last = 0;

    for (Size start = 0, end = 0; start < text.length; start = end)
    {
        utf8_next(text.string, text.length, &end);
        if (utf8_find(trimmed.string, trimmed.length, text.string + start, end - start) != NULL)
            continue;
        first = Min(first, start);
        last = end;
    }
    first = where & AT_START ? first : 0;
    last = where & AT_END ? last : text.length;
    return value_string(text.string + first, Max(last, first) - first);
}

static int64
character_count(const FunctionCall *call, int argument)
{
    if (call->arguments[argument].integer < 0)
        cypher_fail(ARGUMENT_ERROR(NumberOutOfRange), "%s() cannot take a negative number",
                    call->function->name);
    return call->arguments[argument].integer;
}

static Value
characters_of(Value text, int64 skipped, int64 count)
{
    Size start = utf8_skip(text.string, text.length, skipped);

    return value_string(text.string + start,
                        utf8_skip(text.string + start, text.length - start, count));
}

static Value
substring(const FunctionCall *call)
{
    return characters_of(call->arguments[0], character_count(call, 1),
                         call->count > 2 ? character_count(call, 2) : PG_INT64_MAX);
}

static Value
end_part(const FunctionCall *call)
{
    Value text = call->arguments[0];
    int64 count = character_count(call, 1);
    int64 skipped = call->function->variant == AT_END
                        ? (int64) utf8_count(text.string, text.length) - count
                        : 0;

    return characters_of(text, Max(skipped, 0), count);
}

/* An empty separator stands between any two characters. */
static Size
next_separator(Value text, Size from, Value separator)
{
    if (from == text.length)
        return from;
    if (separator.length == 0)
        return from + utf8_skip(text.string + from, text.length - from, 1);

    const char *found =
        utf8_find(text.string + from, text.length - from, separator.string, separator.length);

    return found != NULL ? (Size) (found - text.string) : text.length;
}

static Value
replace(const FunctionCall *call)
{
    Value text = call->arguments[0];
    Value old = call->arguments[1];
    Value new = call->arguments[2];
    StringInfoData out;

    initStringInfo(&out);
    if (old.length == 0)
        text_append(&out, new.string, new.length);
    for (Size start = 0, end; start < text.length; start = end + old.length)
    {
        query_tick();
        end = next_separator(text, start, old);
        text_append(&out, text.string + start, end - start);
        if (end < text.length || old.length == 0)
            text_append(&out, new.string, new.length);
    }
    return value_from_buffer(&out);
}

static Value
split(const FunctionCall *call)
{
    Value text = call->arguments[0];
    const ValueList *separators = value_items(call->arguments[1]);
    Size *next = palloc0(separators->count * sizeof(Size)); /* where each is, if not behind */
    ValueList *parts = value_list_create(0);

    for (Size start = 0;;)
    {
        Size end = text.length;
        Size skipped = 0;

        for (int i = 0; i < separators->count; i++)
        {
            Value separator = separators->items[i];

            query_tick();
            if (separator.type != VALUE_STRING)
                cypher_fail(TYPE_ERROR(InvalidArgumentValue), "split() takes STRING, not %s",
                            cypher_type_name(separator));
            if (next[i] <= start)
                next[i] = next_separator(text, start, separator);
            skipped = next[i] < end ? separator.length : skipped;
            end = Min(end, next[i]);
        }
        value_list_add(parts, value_string(text.string + start, end - start));
        if (end == text.length)
            return value_list(parts);
        start = end + skipped;
    }
}

static utf8proc_option_t
normal_form(const FunctionCall *call)
{
    static const char *const names[] = {"NFC", "NFD", "NFKC", "NFKD"};
    Value form = call->count > 1 ? call->arguments[1] : value_cstring("NFC");

    for (size_t i = 0; i < lengthof(names); i++)
        if (utf8_equal_ignoring_case(form.string, form.length, names[i], strlen(names[i])))
            return (i % 2 ? UTF8PROC_DECOMPOSE : UTF8PROC_COMPOSE) | (i / 2 ? UTF8PROC_COMPAT : 0);
    cypher_fail(ARGUMENT_ERROR(InvalidArgumentValue), "a normal form is NFC, NFD, NFKC or NFKD");
}

static Value
normalize(const FunctionCall *call)
{
    Value text = call->arguments[0];

    if (text.type != VALUE_STRING)
        return value_null();

    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *) text.string;
    utf8proc_option_t options = normal_form(call) | UTF8PROC_STABLE;
    utf8proc_ssize_t count = utf8proc_decompose(bytes, text.length, NULL, 0, options);

    if (count < 0)
        cypher_fail(ARGUMENT_ERROR(InvalidArgumentValue), "%s", utf8proc_errmsg(count));
    memory_limit_reserve((count + 1) * sizeof(int32));

    utf8proc_int32_t *buffer = palloc((count + 1) * sizeof(int32));

    utf8proc_decompose(bytes, text.length, buffer, count, options);

    Value normal = value_string((char *) buffer, utf8proc_reencode(buffer, count, options));

    return call->function->result == TYPE_BOOLEAN ? value_boolean(value_same(text, normal))
                                                  : normal;
}

static Value
random_uuid(const FunctionCall *call)
{
    Datum uuid = gen_random_uuid(&(FunctionCallInfoBaseData){0});

    return cypher_value(value_uuid(DatumGetUUIDP(uuid)));
}

#define TEXT TYPE_STRING

const FunctionDef cypher_string_functions[] = {
    {"STARTS WITH", has_part, TYPE_BOOLEAN, 2, {TYPE_ANY, TYPE_ANY}, 0, AT_START},
    {"ENDS WITH", has_part, TYPE_BOOLEAN, 2, {TYPE_ANY, TYPE_ANY}, 0, AT_END},
    {"CONTAINS", has_part, TYPE_BOOLEAN, 2, {TYPE_ANY, TYPE_ANY}},
    {"=~", matches, TYPE_BOOLEAN, 2, {TYPE_ANY, TYPE_ANY}},
    {"IS NORMALIZED", normalize, TYPE_BOOLEAN, 2, {TYPE_ANY, TEXT}},
    {"toLower", change_case, TEXT, 1, {TEXT}},
    {"lower", change_case, TEXT, 1, {TEXT}},
    {"toUpper", change_case, TEXT, 1, {TEXT}, .variant = true},
    {"upper", change_case, TEXT, 1, {TEXT}, .variant = true},
    {"trim", trim, TEXT, 1, {TEXT, TEXT}, 0, AT_START | AT_END},
    {"btrim", trim, TEXT, 1, {TEXT, TEXT}, 0, AT_START | AT_END},
    {"ltrim", trim, TEXT, 1, {TEXT, TEXT}, 0, AT_START},
    {"rtrim", trim, TEXT, 1, {TEXT, TEXT}, 0, AT_END},
    {"left", end_part, TEXT, 2, {TEXT, TYPE_INTEGER}, 0, AT_START},
    {"right", end_part, TEXT, 2, {TEXT, TYPE_INTEGER}, 0, AT_END},
    {"substring", substring, TEXT, 2, {TEXT, TYPE_INTEGER, TYPE_INTEGER}},
    {"replace", replace, TEXT, 3, {TEXT, TEXT, TEXT}},
    {"split", split, TYPE_LIST, 2, {TEXT, TEXT | TYPE_LIST}, .items = TEXT},
    {"normalize", normalize, TEXT, 1, {TEXT, TEXT}},
    {"randomUUID", random_uuid, TEXT, 0, {0}, FUNCTION_VOLATILE},
    {NULL},
};
