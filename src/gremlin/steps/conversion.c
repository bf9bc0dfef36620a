/* conversion.c: steps that make booleans, numbers and dates, and the arithmetic of dates. */
#include "graticule.h"

#include "common/int.h"

#include "base/text.h"
#include "gremlin/parse/radix.h"
#include "gremlin/steps/steps.h"
#include "value/property/number.h"
#include "value/scalar/decimal.h"

#define NANOS_PER_MILLISECOND 1000000

/* Scalars are shown, and anything else is named by its type. */
static const char *
describe(Value value)
{
    return value.type <= VALUE_UUID ? value_excerpt(value, NULL) : value_type_name(value.type);
}

static bool
is_word(Value string, const char *word)
{
    return utf8_equal_ignoring_case(string.string, string.length, word, strlen(word));
}

static Value
as_bool_map(Stage *stage, Value value)
{
    if (value.type == VALUE_BOOLEAN)
        return value;
    if (value_is_number(value))
        return value_boolean(!value_is_nan(value) && number_to_double(value) != 0);
    if (value.type == VALUE_STRING)
    {
        Value word = string_trim(value, true, true);

        if (is_word(word, "true") || is_word(word, "false"))
            return value_boolean(is_word(word, "true"));
    }
    fail(ERRCODE_DATA_EXCEPTION, "Can't parse %s as Boolean.", describe(value));
}

static bool
parse_whole(Value text, bool is_long, Value *number)
{
    if (!number_parse(text.string, text.length, VALUE_LONG, number))
        return number_parse(text.string, text.length, VALUE_BIG_INTEGER, number);
    *number = is_long ? *number : value_whole(number->integer);
    return true;
}

/* The narrowest type from least up that loses no digit, or that holds it at all given a suffix. */
static bool
parse_fraction(Value text, ValueType least, bool has_suffix, Value *number)
{
    Value exact;

    if (!number_parse(text.string, text.length, VALUE_BIG_DECIMAL, &exact))
        return false;
    for (ValueType type = least; type < VALUE_BIG_DECIMAL; type++)
    {
        number_parse(text.string, text.length, type, number);
        if (number_compare(*number, exact) == 0 ||
            (has_suffix && isfinite(number->real) && number->real != 0))
            return true;
    }
    *number = exact;
    return true;
}

/* Numbers as Java source writes them: 12, 0x1F, 017, 5L, 1.5, 2e3d. */
static bool
parse_number(Value text, Value *number)
{
    if (text.length == 0 || memchr(text.string, '\0', text.length) != NULL)
        return false;

    const char *whole = value_to_cstring(text, NULL);
    const char *digits = whole + (whole[0] == '-' || whole[0] == '+');
    char suffix = (char) pg_ascii_tolower(whole[text.length - 1]);
    Value stem = value_string(text.string, text.length - 1);

    if (digits[0] == '0' && pg_ascii_tolower(digits[1]) == 'x')
        return radix_parse(digits + 2, 16, whole[0] == '-', number);
    if (digits[0] == '0' && isdigit((uint8) digits[1]) && strchr(digits, '.') == NULL)
        return radix_parse(digits, 8, whole[0] == '-', number);
    if (suffix == 'l')
        return parse_whole(stem, true, number);
    if (suffix == 'f' || suffix == 'd')
        return parse_fraction(stem, suffix == 'f' ? VALUE_FLOAT : VALUE_DOUBLE, true, number);
    return parse_whole(text, false, number) || parse_fraction(text, VALUE_FLOAT, false, number);
}

/* What is left of a millisecond is cut off, towards zero unless round_down. */
static Value
milliseconds_between(DateTime from, DateTime to, bool round_down)
{
    int64 seconds = to.seconds - from.seconds - (to.nanos < from.nanos);
    int64 nanos = (to.nanos - from.nanos + NANOS_PER_SECOND) % NANOS_PER_SECOND;
    bool round_up = !round_down && seconds < 0 && nanos % NANOS_PER_MILLISECOND != 0;
    Value whole = number_calculate(ARITHMETIC_MULTIPLY, value_long(seconds), value_int(1000));

    return number_calculate(ARITHMETIC_ADD, whole,
                            value_int(nanos / NANOS_PER_MILLISECOND + round_up));
}

static Value
epoch_milliseconds(Value date)
{
    return milliseconds_between((DateTime){0}, *date.datetime, true);
}

/* The state is the type asked for, if any. */
static void
as_number_create(Stage *stage)
{
    if (stage->step->count == 0)
        return;

    STAGE_STATE(ValueType, type, stage);
    Token token = stage_argument(stage, 0).token;

    if (!gtype_number_type(token, type))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "asNumber() requires a numeric type token, got %s",
             token_name(token));
}

static Value
as_number_map(Stage *stage, Value value)
{
    const ValueType *type = stage->state;
    Value number = value;

    if (value_is_null(value))
        return value;
    if (value_has_date(value))
        number = epoch_milliseconds(value);
    else if (value.type == VALUE_STRING && !parse_number(string_trim(value, true, true), &number))
        fail(ERRCODE_DATA_EXCEPTION, "Can't parse string '%s' as number.", describe(value));
    if (!value_is_number(number))
        fail(ERRCODE_DATA_EXCEPTION, "Can't parse type %s as number.",
             value.type == VALUE_LIST ? "ArrayList" : value_type_name(value.type));
    return type ? number_cast(number, *type) : number;
}

static Value
as_date_map(Stage *stage, Value value)
{
    DateTime date = {0};
    int64 milliseconds = value.integer;

    if (value_has_date(value))
        return value_datetime(*value.datetime);
    if (value.type == VALUE_STRING && datetime_parse(value.string, value.length, &date))
        return value_datetime(date);
    if (!value_is_integer(value) &&
        (value.type != VALUE_BIG_INTEGER || !decimal_to_scaled(value.numeric, 0, &milliseconds)))
        fail(ERRCODE_DATA_EXCEPTION, "Can't parse %s as OffsetDateTime.", describe(value));

    /* The calendar holds every count of milliseconds. */
    datetime_add(&date, milliseconds / 1000, milliseconds % 1000 * NANOS_PER_MILLISECOND);
    return value_datetime(date);
}

static DateTime
require_date(Stage *stage, Value value)
{
    if (!value_has_date(value))
        fail(ERRCODE_DATA_EXCEPTION, "%s() can only take OffsetDateTime, encountered %s",
             stage->step->def->name, value_type_name(value.type));
    return *value.datetime;
}

static Value
date_add_map(Stage *stage, Value value)
{
    static const int64 unit_seconds[] = {1, SECS_PER_MINUTE, SECS_PER_HOUR, SECS_PER_DAY};
    DateTime date = require_date(stage, value);
    int64 seconds;

    if (pg_mul_s64_overflow(unit_seconds[stage_argument(stage, 0).token - TOKEN_DT_SECOND],
                            stage_argument(stage, 1).integer, &seconds) ||
        !datetime_add(&date, seconds, 0))
        fail(ERRCODE_DATA_EXCEPTION, "dateAdd() gives a date out of range");
    return value_datetime(date);
}

static bool
date_diff_push(Stage *stage, Traverser *traverser)
{
    DateTime date = require_date(stage, traverser->value);
    Value other = child_require(stage->state, traverser);

    return stage_emit(stage, traverser,
                      value_is_null(other)
                          ? epoch_milliseconds(traverser->value)
                          : milliseconds_between(require_date(stage, other), date, false));
}

const StepDef conversion_steps[] = {
    {"asBool", "", .map = as_bool_map},
    {"asDate", "", .map = as_date_map},
    {"asNumber", "G?", .create = as_number_create, .map = as_number_map},
    {"dateAdd", "Ui", .map = date_add_map},
    {"dateDiff", "v|t", .create = stage_create_child, .push = date_diff_push},
    {NULL},
};
