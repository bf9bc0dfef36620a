/* components.c: reads the components of dates, times and durations. */
#include "graticule.h"

#include "common/int.h"

#include "cypher/temporal/components.h"
#include "cypher/temporal/fields.h"

/* What a component is worked out from. */
typedef enum Quantity
{
    QUANTITY_YEAR,
    QUANTITY_QUARTER,
    QUANTITY_MONTH,
    QUANTITY_DAY,
    QUANTITY_WEEK_YEAR,
    QUANTITY_WEEK,
    QUANTITY_DAY_OF_WEEK,
    QUANTITY_DAY_OF_QUARTER,
    QUANTITY_DAY_OF_YEAR,
    QUANTITY_SECOND_OF_DAY,
    QUANTITY_OFFSET,
    QUANTITY_OFFSET_TEXT,
    QUANTITY_ZONE_TEXT,

    QUANTITY_MONTHS,
    QUANTITY_DAYS,
    QUANTITY_SECONDS, /* of a duration, or since 1970 */
    QUANTITY_NANOS,
    QUANTITY_ALL_NANOS /* the last two together */
} Quantity;

/* It is quantity / divisor % modulus, where each of the two may be left out. */
typedef struct Component
{
    const char *name;
    int parts; /* that a moment needs to have it */
    Quantity quantity;
    int32 divisor;
    int32 modulus;
} Component;

#define ALL_PARTS (CLOCK_DATE | CLOCK_TIME | CLOCK_OFFSET)

static const Component moment_components[] = {
    {"year", CLOCK_DATE, QUANTITY_YEAR},
    {"quarter", CLOCK_DATE, QUANTITY_QUARTER},
    {"month", CLOCK_DATE, QUANTITY_MONTH},
    {"day", CLOCK_DATE, QUANTITY_DAY},
    {"weekYear", CLOCK_DATE, QUANTITY_WEEK_YEAR},
    {"week", CLOCK_DATE, QUANTITY_WEEK},
    {"dayOfWeek", CLOCK_DATE, QUANTITY_DAY_OF_WEEK},
    {"weekDay", CLOCK_DATE, QUANTITY_DAY_OF_WEEK},
    {"dayOfQuarter", CLOCK_DATE, QUANTITY_DAY_OF_QUARTER},
    {"quarterDay", CLOCK_DATE, QUANTITY_DAY_OF_QUARTER},
    {"ordinalDay", CLOCK_DATE, QUANTITY_DAY_OF_YEAR},
    {"hour", CLOCK_TIME, QUANTITY_SECOND_OF_DAY, SECS_PER_HOUR},
    {"minute", CLOCK_TIME, QUANTITY_SECOND_OF_DAY, SECS_PER_MINUTE, MINS_PER_HOUR},
    {"second", CLOCK_TIME, QUANTITY_SECOND_OF_DAY, 1, SECS_PER_MINUTE},
    {"millisecond", CLOCK_TIME, QUANTITY_NANOS, 1000000},
    {"microsecond", CLOCK_TIME, QUANTITY_NANOS, 1000},
    {"nanosecond", CLOCK_TIME, QUANTITY_NANOS},
    {"timezone", CLOCK_OFFSET, QUANTITY_ZONE_TEXT},
    {"offset", CLOCK_OFFSET, QUANTITY_OFFSET_TEXT},
    {"offsetMinutes", CLOCK_OFFSET, QUANTITY_OFFSET, SECS_PER_MINUTE},
    {"offsetSeconds", CLOCK_OFFSET, QUANTITY_OFFSET},
    {"epochSeconds", ALL_PARTS, QUANTITY_SECONDS},
    {"epochMillis", ALL_PARTS, QUANTITY_ALL_NANOS, 1000000},
    {NULL},
};

static const Component duration_components[] = {
    {"years", 0, QUANTITY_MONTHS, MONTHS_PER_YEAR},
    {"quarters", 0, QUANTITY_MONTHS, 3},
    {"months", 0, QUANTITY_MONTHS},
    {"weeks", 0, QUANTITY_DAYS, 7},
    {"days", 0, QUANTITY_DAYS},
    {"hours", 0, QUANTITY_SECONDS, SECS_PER_HOUR},
    {"minutes", 0, QUANTITY_SECONDS, SECS_PER_MINUTE},
    {"seconds", 0, QUANTITY_SECONDS},
    {"milliseconds", 0, QUANTITY_ALL_NANOS, 1000000},
    {"microseconds", 0, QUANTITY_ALL_NANOS, 1000},
    {"nanoseconds", 0, QUANTITY_ALL_NANOS, 1},
    {"quartersOfYear", 0, QUANTITY_MONTHS, 3, 4},
    {"monthsOfYear", 0, QUANTITY_MONTHS, 1, MONTHS_PER_YEAR},
    {"monthsOfQuarter", 0, QUANTITY_MONTHS, 1, 3},
    {"daysOfWeek", 0, QUANTITY_DAYS, 1, 7},
    {"minutesOfHour", 0, QUANTITY_SECONDS, SECS_PER_MINUTE, MINS_PER_HOUR},
    {"secondsOfMinute", 0, QUANTITY_SECONDS, 1, SECS_PER_MINUTE},
    {"millisecondsOfSecond", 0, QUANTITY_NANOS, 1000000},
    {"microsecondsOfSecond", 0, QUANTITY_NANOS, 1000},
    {"nanosecondsOfSecond", 0, QUANTITY_NANOS},
    {NULL},
};

static const Component *
component_named(Value value, Value name)
{
    const Component *all = value.type == VALUE_DURATION ? duration_components : moment_components;
    int lacking = value.type == VALUE_DURATION ? 0 : ~moment_parts(value.type);

    for (const Component *component = all; component->name != NULL; component++)
        if (!(component->parts & lacking) && string_is_word(name, component->name))
            return component;

    Spelling spelling = spelling_start(value_excerpt(name, NULL));

    for (const Component *component = all; component->name != NULL; component++)
        if (!(component->parts & lacking))
            spelling_consider(&spelling, component->name);
    ereport(ERROR, errkind(TYPE_ERROR(InvalidArgumentValue)),
            errmsg("a %s has no component \"%s\"", cypher_type_name(value), spelling.given),
            errhint_spelling(&spelling));
}

static int64
calendar_quantity(DateTime datetime, Quantity quantity)
{
    CivilTime civil = datetime_to_civil(datetime);
    WeekDate week = week_date_of(civil);
    int quarter = (civil.month + 2) / 3;
    int64 day = calendar_day_number(civil.year, civil.month, civil.day);
    const int64 quantities[] = {
        [QUANTITY_YEAR] = civil.year,
        [QUANTITY_QUARTER] = quarter,
        [QUANTITY_MONTH] = civil.month,
        [QUANTITY_DAY] = civil.day,
        [QUANTITY_WEEK_YEAR] = week.year,
        [QUANTITY_WEEK] = week.week,
        [QUANTITY_DAY_OF_WEEK] = week.day,
        [QUANTITY_DAY_OF_QUARTER] = day - calendar_day_number(civil.year, quarter * 3 - 2, 1) + 1,
        [QUANTITY_DAY_OF_YEAR] = day - calendar_day_number(civil.year, 1, 1) + 1,
        [QUANTITY_SECOND_OF_DAY] = datetime.seconds + datetime.offset - day * SECS_PER_DAY,
        [QUANTITY_OFFSET] = datetime.offset,
    };

    return quantities[quantity];
}

static Value
zone_text(DateTime datetime, bool by_name)
{
    StringInfoData text;

    if (by_name && datetime.zone != NULL)
        return value_cstring(time_zone_name(datetime.zone));
    initStringInfo(&text);
    offset_print(&text, datetime.offset);
    return value_from_buffer(&text);
}

static Value
fractions_in(Duration duration, int32 nanos_each)
{
    int64 count;

    if (pg_mul_s64_overflow(duration.seconds, NANOS_PER_SECOND / nanos_each, &count) ||
        pg_add_s64_overflow(count, duration.nanos / nanos_each, &count))
        cypher_fail(INTEGER_OVERFLOW, "the component is too large for an INTEGER");
    return value_long(count);
}

Value
temporal_component(Value value, Value name)
{
    const Component *component = component_named(value, name);
    Quantity quantity = component->quantity;
    Duration span = value.type == VALUE_DURATION
                        ? *value.duration
                        : (Duration){0, 0, value.datetime->seconds, value.datetime->nanos};

    if (quantity == QUANTITY_OFFSET_TEXT || quantity == QUANTITY_ZONE_TEXT)
        return zone_text(*value.datetime, quantity == QUANTITY_ZONE_TEXT);
    if (quantity == QUANTITY_ALL_NANOS)
        return fractions_in(span, component->divisor);

    const int64 amounts[] = {span.months, span.days, span.seconds, span.nanos};
    int64 amount = quantity < QUANTITY_MONTHS ? calendar_quantity(*value.datetime, quantity)
                                              : amounts[quantity - QUANTITY_MONTHS];

    amount /= Max(component->divisor, 1);
    return value_long(component->modulus > 0 ? amount % component->modulus : amount);
}
