/* moments.c: the functions that make dates and times: from text, from clocks and by truncation. */
#include "graticule.h"

#include "access/xact.h"
#include "utils/timestamp.h"

#include "cypher/temporal/fields.h"

static Value
construct(const FunctionCall *call)
{
    ValueType type = call->function->variant;
    Value moment;

    if (call->count == 0)
        return value_moment(type, statement_instant());

    Value given = call->arguments[0];

    if (given.type == VALUE_MAP)
        return moment_of_fields(type, given.map);
    if (given.type != VALUE_STRING)
        return moment_of_moment(type, given);
    if (!temporal_parse(given.string, given.length, type, &moment))
        cypher_fail(
            ERROR_KIND(ERRCODE_INVALID_DATETIME_FORMAT, ArgumentError, InvalidArgumentValue),
            "\"%s\" is not a valid %s in ISO 8601", value_excerpt(given, NULL),
            cypher_type_name(VALUE_OF(type)));
    return moment;
}

static Value
read_clock(const FunctionCall *call, TimestampTz now)
{
    Zone zone = {0};

    if (call->count > 0)
    {
        Value given = call->arguments[0];
        bool is_map = given.type == VALUE_MAP && map_count(given.map) == 1;

        zone = zone_of_text(is_map ? map_member(given.map, "timezone") : given);
    }
    return moment_at(call->function->variant, datetime_from_timestamp(now), zone);
}

static Value
transaction_clock(const FunctionCall *call)
{
    return read_clock(call, GetCurrentTransactionStartTimestamp());
}

static Value
statement_clock(const FunctionCall *call)
{
    return read_clock(call, GetCurrentStatementStartTimestamp());
}

static Value
real_clock(const FunctionCall *call)
{
    return read_clock(call, GetCurrentTimestamp());
}

static Value
from_epoch(const FunctionCall *call)
{
    int64 first = call->arguments[0].integer;
    DateTime instant = {0};

    if (!(call->count > 1 ? datetime_add(&instant, first, call->arguments[1].integer)
                          : datetime_add(&instant, first / 1000, first % 1000 * 1000000)))
        cypher_fail(TEMPORAL_OUT_OF_RANGE, "the instant is out of range");
    return value_datetime(instant);
}

/* Each has only one of its sizes. */
typedef struct Unit
{
    const char *name;
    int months;
    int weeks; /* more than one stands for a year of them */
    int64 nanos;
} Unit;

#define SECONDS(count) ((count) *INT64CONST(1000000000))

static const Unit units[] = {
    {"millennium", 12000},
    {"century", 1200},
    {"decade", 120},
    {"year", 12},
    {"quarter", 3},
    {"month", 1},
    {"weekYear", .weeks = 52},
    {"week", .weeks = 1},
    {"day", .nanos = SECONDS(SECS_PER_DAY)},
    {"hour", .nanos = SECONDS(SECS_PER_HOUR)},
    {"minute", .nanos = SECONDS(SECS_PER_MINUTE)},
    {"second", .nanos = SECONDS(1)},
    {"millisecond", .nanos = 1000000},
    {"microsecond", .nanos = 1000},
};

static const Unit *
unit_named(Value name)
{
    for (size_t i = 0; i < lengthof(units); i++)
        if (string_is_word(name, units[i].name))
            return &units[i];

    Spelling spelling = spelling_start(value_excerpt(name, NULL));

    for (size_t i = 0; i < lengthof(units); i++)
        spelling_consider(&spelling, units[i].name);
    ereport(ERROR, errkind(BAD_TEMPORAL), errmsg("unknown unit \"%s\"", spelling.given),
            errhint_spelling(&spelling));
}

/* The start of the unit on the clock, in seconds since 1970. Sets the nanoseconds. */
static int64
start_of_unit(const Unit *unit, DateTime *datetime)
{
    CivilTime civil = datetime_to_civil(*datetime);
    int64 day = calendar_day_number(civil.year, civil.month, civil.day);
    int64 time = 0;

    if (unit->months > 0)
    {
        int64 month = civil.year * MONTHS_PER_YEAR + civil.month - 1;

        month -= floor_modulo(month, unit->months);
        day = calendar_day_number(floor_divide(month, MONTHS_PER_YEAR),
                                  (int) floor_modulo(month, MONTHS_PER_YEAR) + 1, 1);
    }
    else if (unit->weeks > 0)
        day = unit->weeks > 1 ? calendar_first_monday(week_date_of(civil).year)
                              : day - calendar_weekday(day) + 1;
    else
    {
        time = SECONDS(datetime->seconds + datetime->offset - day * SECS_PER_DAY) + civil.nanos;
        time -= time % unit->nanos;
    }
    datetime->nanos = (int32) (time % NANOS_PER_SECOND);
    return day * SECS_PER_DAY + time / NANOS_PER_SECOND;
}

static Value
truncate_moment(const FunctionCall *call)
{
    ValueType type = call->function->variant;
    const Unit *unit = unit_named(call->arguments[0]);
    Value moment = call->count > 1 ? call->arguments[1] : value_datetime(statement_instant());
    bool is_small = unit->nanos > 0 && unit->nanos < SECONDS(SECS_PER_DAY);
    int kept = (moment_parts(type) & CLOCK_DATE) | (is_small ? CLOCK_TIME : 0);
    DateTime datetime = *moment.datetime;

    if (!(moment_parts(type) & (is_small ? CLOCK_TIME : CLOCK_DATE)) &&
        unit->nanos != SECONDS(SECS_PER_DAY))
        cypher_fail(BAD_TEMPORAL, "a %s cannot be truncated to the unit %s",
                    cypher_type_name(VALUE_OF(type)), unit->name);
    if ((kept == 0 ? CLOCK_TIME : kept) & ~moment_parts(moment.type))
        cypher_fail(TYPE_ERROR(InvalidArgumentType), "cannot truncate %s to the %s of a %s",
                    cypher_type_name(moment), unit->name, cypher_type_name(VALUE_OF(type)));
    datetime.seconds = start_of_unit(unit, &datetime) - datetime.offset;
    return moment_of_truncated(type, datetime, call->count > 2 ? call->arguments[2].map : NULL);
}

static Value
milliseconds_now(const FunctionCall *call)
{
    DateTime now = statement_instant();

    return value_long(now.seconds * 1000 + now.nanos / 1000000);
}

#define GIVEN (TYPE_STRING | TYPE_MAP | TYPE_INSTANT)
#define ZONE (TYPE_STRING | TYPE_MAP)

/* clang-format off */
#define MOMENT_FUNCTIONS(name, kind) \
    {name, construct, TYPE_##kind, 0, {GIVEN}, 0, VALUE_##kind}, \
    {name ".transaction", transaction_clock, TYPE_##kind, 0, {ZONE}, 0, VALUE_##kind}, \
    {name ".statement", statement_clock, TYPE_##kind, 0, {ZONE}, 0, VALUE_##kind}, \
    {name ".realtime", real_clock, TYPE_##kind, 0, {ZONE}, FUNCTION_VOLATILE, VALUE_##kind}, \
    {name ".truncate", truncate_moment, TYPE_##kind, 1, {TYPE_STRING, TYPE_INSTANT, TYPE_MAP}, 0, \
     VALUE_##kind}
/* clang-format on */

const FunctionDef cypher_moment_functions[] = {
    MOMENT_FUNCTIONS("date", DATE),
    MOMENT_FUNCTIONS("time", TIME),
    MOMENT_FUNCTIONS("localtime", LOCAL_TIME),
    MOMENT_FUNCTIONS("datetime", DATETIME),
    MOMENT_FUNCTIONS("localdatetime", LOCAL_DATETIME),
    {"datetime.fromepoch", from_epoch, TYPE_DATETIME, 2, {TYPE_INTEGER, TYPE_INTEGER}},
    {"datetime.fromepochmillis", from_epoch, TYPE_DATETIME, 1, {TYPE_INTEGER}},
    {"timestamp", milliseconds_now, TYPE_INTEGER},

    /* GQL's names. */
    {"zoned_time", construct, TYPE_TIME, 0, {GIVEN}, 0, VALUE_TIME},
    {"local_time", construct, TYPE_LOCAL_TIME, 0, {GIVEN}, 0, VALUE_LOCAL_TIME},
    {"zoned_datetime", construct, TYPE_DATETIME, 0, {GIVEN}, 0, VALUE_DATETIME},
    {"local_datetime", construct, TYPE_LOCAL_DATETIME, 0, {GIVEN}, 0, VALUE_LOCAL_DATETIME},
    {NULL},
};
