/* durations.c: the functions that make a duration: from amounts, from text and from two moments. */
#include "graticule.h"

#include <math.h>

#include "cypher/temporal/fields.h"
#include "value/property/number.h"

static const struct
{
    const char *name;
    Duration one;
} amounts[] = {
    {"years", {MONTHS_PER_YEAR}},
    {"quarters", {3}},
    {"months", {1}},
    {"weeks", {.days = 7}},
    {"days", {.days = 1}},
    {"hours", {.seconds = SECS_PER_HOUR}},
    {"minutes", {.seconds = SECS_PER_MINUTE}},
    {"seconds", {.seconds = 1}},
    {"milliseconds", {.nanos = 1000000}},
    {"microseconds", {.nanos = 1000}},
    {"nanoseconds", {.nanos = 1}},
};

static Duration
unit_named(Value key)
{
    for (size_t i = 0; i < lengthof(amounts); i++)
        if (string_is_word(key, amounts[i].name))
            return amounts[i].one;

    Spelling spelling = spelling_start(value_excerpt(key, NULL));

    for (size_t i = 0; i < lengthof(amounts); i++)
        spelling_consider(&spelling, amounts[i].name);
    ereport(ERROR, errkind(BAD_TEMPORAL), errmsg("a DURATION has no field \"%s\"", spelling.given),
            errhint_spelling(&spelling));
}

static void
require_in_range(bool is_in_range)
{
    if (!is_in_range)
        cypher_fail(TEMPORAL_OUT_OF_RANGE, "the duration is out of range");
}

/* Integers add up exactly. Floats add up first, so that two half days make a day. */
static Value
duration_of_amounts(const ValueMap *map)
{
    Duration sum = {0};
    Duration part;
    double months = 0, days = 0, seconds = 0, nanos = 0;

    if (map_count(map) == 0)
        cypher_fail(BAD_TEMPORAL, "a DURATION needs at least one field");
    for (int i = 0; i < map_count(map); i++)
    {
        Duration one = unit_named(map_key(map, i));
        Value amount = map->values[i];

        if (!value_is_number(amount))
            cypher_fail(TYPE_ERROR(InvalidArgumentType), "%s must be a number, not %s",
                        value_excerpt(map_key(map, i), NULL), cypher_type_name(amount));
        if (amount.type == VALUE_LONG)
        {
            require_in_range(duration_multiply(one, amount.integer, &part) &&
                             duration_add(sum, part, 1, &sum));
            continue;
        }
        months += (double) one.months * number_to_double(amount);
        days += (double) one.days * number_to_double(amount);
        seconds += (double) one.seconds * number_to_double(amount);
        nanos += (double) one.nanos * number_to_double(amount);
    }

    /* A fraction is split off after the whole units are added, as 1 year less 0.5 months is. */
    if (months != trunc(months) || days != trunc(days))
    {
        months += (double) sum.months;
        days += (double) sum.days;
        sum.months = sum.days = 0;
    }
    require_in_range(duration_approximate(months, days, seconds, nanos, &part) &&
                     duration_add(sum, part, 1, &sum));
    return value_duration(sum);
}

static Value
construct(const FunctionCall *call)
{
    Value given = call->arguments[0];

    if (given.type == VALUE_MAP)
        return duration_of_amounts(given.map);
    if (given.type == VALUE_STRING &&
        !temporal_parse(given.string, given.length, VALUE_DURATION, &given))
        cypher_fail(
            ERROR_KIND(ERRCODE_INVALID_DATETIME_FORMAT, ArgumentError, InvalidArgumentValue),
            "\"%s\" is not a valid DURATION in ISO 8601", value_excerpt(given, NULL));
    return given;
}

static int64
clock_seconds(DateTime datetime)
{
    return datetime.seconds + datetime.offset;
}

/* A moment with the date and the zone of another, where it has none of its own. */
static DateTime
completed(Value moment, Value other)
{
    DateTime datetime = *moment.datetime;

    if (!value_has_date(moment))
        datetime.seconds +=
            floor_divide(clock_seconds(*other.datetime), SECS_PER_DAY) * SECS_PER_DAY;
    if (!(moment_parts(moment.type) & CLOCK_OFFSET))
        require_in_range(datetime_place(&datetime, other.datetime->zone,
                                        other.datetime->zone ? NULL : &other.datetime->offset));
    return datetime;
}

/* The last day on from's clock at which from's time of day has been reached, counting from there.
 */
static int64
last_whole_day(DateTime from, DateTime to)
{
    int64 start = floor_divide(clock_seconds(from), SECS_PER_DAY);

    datetime_move(&to, from.zone, from.offset);

    int64 seconds = clock_seconds(to) - clock_seconds(from);

    if (to.nanos != from.nanos && (seconds > 0 ? to.nanos < from.nanos : to.nanos > from.nanos))
        seconds += seconds > 0 ? -1 : seconds < 0;
    return start + seconds / SECS_PER_DAY;
}

static int64
days_between(DateTime from, DateTime to)
{
    return last_whole_day(from, to) - floor_divide(clock_seconds(from), SECS_PER_DAY);
}

static int64
months_between(DateTime from, DateTime to)
{
    CivilTime start = datetime_to_civil(from);
    CivilTime end = datetime_to_civil((DateTime){last_whole_day(from, to) * SECS_PER_DAY});
    int64 months = (end.year - start.year) * MONTHS_PER_YEAR + end.month - start.month;

    if (months > 0 && end.day < start.day)
        return months - 1;
    return months < 0 && end.day > start.day ? months + 1 : months;
}

#define IN_MONTHS 1
#define IN_DAYS 2
#define IN_SECONDS 4

static Value
between(const FunctionCall *call)
{
    const Value *moments = call->arguments;
    DateTime from = completed(moments[0], moments[1]);
    DateTime to = completed(moments[1], moments[0]);
    int units = call->function->variant;
    Duration duration = {0};

    if (units & IN_SECONDS && !(value_has_date(moments[0]) && value_has_date(moments[1])))
        units = IN_SECONDS;
    if (units & IN_MONTHS)
    {
        duration.months = months_between(from, to);
        require_in_range(datetime_add_months(&from, duration.months));
    }
    if (units & IN_DAYS)
    {
        duration.days = days_between(from, to);
        require_in_range(datetime_add_days(&from, duration.days));
    }
    if (units & IN_SECONDS)
        require_in_range(duration_make(duration.months, duration.days, to.seconds - from.seconds,
                                       to.nanos - from.nanos, &duration));
    return value_duration(duration);
}

#define MOMENTS                                                                                    \
    {                                                                                              \
        TYPE_INSTANT, TYPE_INSTANT                                                                 \
    }

const FunctionDef cypher_duration_functions[] = {
    {"duration", construct, TYPE_DURATION, 1, {TYPE_STRING | TYPE_MAP | TYPE_DURATION}},
    {"duration.between", between, TYPE_DURATION, 2, MOMENTS, 0, IN_MONTHS | IN_DAYS | IN_SECONDS},
    {"duration.inMonths", between, TYPE_DURATION, 2, MOMENTS, 0, IN_MONTHS},
    {"duration.inDays", between, TYPE_DURATION, 2, MOMENTS, 0, IN_DAYS},
    {"duration.inSeconds", between, TYPE_DURATION, 2, MOMENTS, 0, IN_SECONDS},
    {NULL},
};
