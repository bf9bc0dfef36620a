/* iso8601_parse.c: reads dates, times and durations. */
#include "graticule.h"

#include "common/int.h"

#include "value/scalar/iso8601.h"

typedef struct DateReader
{
    const char *next;
    const char *end;
    bool failed;
} DateReader;

static bool
take(DateReader *reader, int expected)
{
    if (reader->next == reader->end || pg_ascii_toupper(*reader->next) != expected)
        return false;
    reader->next++;
    return true;
}

static bool
at_digit(const DateReader *reader)
{
    return reader->next < reader->end && *reader->next >= '0' && *reader->next <= '9';
}

static int
count_digits(DateReader reader)
{
    int count = 0;

    for (; at_digit(&reader); reader.next++)
        count++;
    return count;
}

static bool
is_finished(const DateReader *reader)
{
    return !reader->failed && reader->next == reader->end;
}

static int
take_digits(DateReader *reader, int fewest, int most)
{
    int number = 0;
    int count = 0;

    for (; count < most && at_digit(reader); count++)
        number = number * 10 + (*reader->next++ - '0');
    reader->failed |= count < fewest;
    return number;
}

/* 0 where there is none. */
static int
take_sign(DateReader *reader)
{
    return take(reader, '-') ? -1 : take(reader, '+');
}

static int32
take_offset(DateReader *reader)
{
    int sign = take(reader, 'Z') ? 0 : take_sign(reader);

    if (sign == 0)
        return 0;

    int32 offset = take_digits(reader, 2, 2) * SECS_PER_HOUR;

    for (int unit = SECS_PER_MINUTE; unit > 0; unit /= SECS_PER_MINUTE)
    {
        if (!take(reader, ':') && !at_digit(reader))
            break;

        int amount = take_digits(reader, 2, 2);

        reader->failed |= amount > 59;
        offset += amount * unit;
    }
    return sign * offset;
}

bool
offset_parse(const char *text, size_t length, int32 *offset)
{
    DateReader reader = {text, text + length};

    *offset = take_offset(&reader);
    return length > 0 && is_finished(&reader) && abs(*offset) <= CALENDAR_MAX_OFFSET;
}

static int32
take_nanos(DateReader *reader)
{
    int32 nanos = 0;

    for (int i = 0; i < 9; i++)
        nanos = nanos * 10 + take_digits(reader, 0, 1);
    return nanos;
}

/* Whether another field follows, with the separator or else straight away. */
static bool
continues(DateReader *reader, int separator)
{
    return take(reader, separator) || at_digit(reader);
}

static void
take_time(DateReader *reader, CivilTime *civil)
{
    bool is_compact = count_digits(*reader) > 2;

    civil->hour = take_digits(reader, 1, 2);
    if (!continues(reader, ':'))
        return;
    civil->minute = take_digits(reader, 1 + is_compact, 2);
    if (!continues(reader, ':'))
        return;
    civil->second = take_digits(reader, 1 + is_compact, 2);
    if (take(reader, '.') || take(reader, ','))
    {
        reader->failed |= !at_digit(reader);
        civil->nanos = take_nanos(reader);
    }
}

static int64
take_year(DateReader *reader)
{
    int sign = take_sign(reader);

    return sign == 0 ? take_digits(reader, 4, 4) : sign * take_digits(reader, 4, 9);
}

/* The day within a week or a quarter. */
static int
take_day(DateReader *reader, int most_digits)
{
    return continues(reader, '-') ? take_digits(reader, 1, most_digits) : 1;
}

static void
take_date(DateReader *reader, CivilTime *civil)
{
    civil->year = take_year(reader);

    bool has_dash = take(reader, '-');

    if (take(reader, 'W'))
    {
        int week = take_digits(reader, 1, 2);

        reader->failed |= !civil_set_week(civil, week, take_day(reader, 1));
    }
    else if (take(reader, 'Q'))
    {
        int quarter = take_digits(reader, 1, 1);

        reader->failed |= !civil_set_quarter(civil, quarter, take_day(reader, 2));
    }
    else if (count_digits(*reader) == 3)
        reader->failed |= !civil_set_ordinal_day(civil, take_digits(reader, 3, 3));
    else if (has_dash || at_digit(reader))
    {
        civil->month = take_digits(reader, 2 - has_dash, 2);
        if (continues(reader, '-'))
            civil->day = take_digits(reader, 2 - has_dash, 2);
    }
}

typedef enum ZoneReading
{
    ZONE_READ,
    ZONE_IGNORED, /* the name is unknown, or disagrees with the offset */
    ZONE_FAILED
} ZoneReading;

/* Reads an offset, a name in brackets, both or neither, and places the civil time there. */
static ZoneReading
take_zone(DateReader *reader, CivilTime civil, DateTime *result)
{
    const char *start = reader->next;

    civil.offset = take_offset(reader);

    bool has_offset = reader->next > start;

    if (!datetime_from_civil(&civil, result))
        return ZONE_FAILED;
    if (!take(reader, '['))
        return is_finished(reader) ? ZONE_READ : ZONE_FAILED;
    if (reader->failed || reader->end[-1] != ']')
        return ZONE_FAILED;

    TimeZone zone = time_zone_find(reader->next, reader->end - reader->next - 1);

    if (!has_offset)
        return zone != NULL && datetime_place(result, zone, NULL) ? ZONE_READ : ZONE_FAILED;
    if (zone == NULL || time_zone_offset(zone, result->seconds) != result->offset)
        return ZONE_IGNORED;
    result->zone = zone;
    return ZONE_READ;
}

bool
iso8601_parse(const char *text, size_t length, int parts, DateTime *result)
{
    DateReader reader = {text, text + length};
    CivilTime civil = {1970, 1, 1};

    if (parts & CLOCK_DATE)
        take_date(&reader, &civil);
    if (parts & CLOCK_TIME && (take(&reader, 'T') || !(parts & CLOCK_DATE)))
        take_time(&reader, &civil);
    if (!(parts & CLOCK_OFFSET))
        return is_finished(&reader) && datetime_from_civil(&civil, result);
    return take_zone(&reader, civil, result) == ZONE_READ &&
           (parts & CLOCK_DATE || result->zone == NULL);
}

bool
datetime_parse(const char *text, size_t length, DateTime *result)
{
    DateReader reader = {text, text + length};
    CivilTime civil = {take_year(&reader), .day = 1};

    reader.failed |= !take(&reader, '-');
    civil.month = take_digits(&reader, 2, 2);
    if (take(&reader, '-'))
        civil.day = take_digits(&reader, 2, 2);
    else
        reader.failed |= reader.next != reader.end;
    if (!take(&reader, 'T'))
        return is_finished(&reader) && datetime_from_civil(&civil, result);
    civil.hour = take_digits(&reader, 2, 2);
    reader.failed |= !take(&reader, ':');
    civil.minute = take_digits(&reader, 2, 2);
    if (take(&reader, ':'))
    {
        civil.second = take_digits(&reader, 2, 2);
        civil.nanos = take(&reader, '.') ? take_nanos(&reader) : 0;
    }
    return take_zone(&reader, civil, result) != ZONE_FAILED;
}

typedef struct DurationUnit
{
    char letter;
    Duration one;
} DurationUnit;

static const DurationUnit date_units[] = {
    {'Y', {MONTHS_PER_YEAR}}, {'M', {1}}, {'W', {0, 7}}, {'D', {0, 1}}, {0}};
static const DurationUnit time_units[] = {
    {'H', {0, 0, SECS_PER_HOUR}}, {'M', {0, 0, SECS_PER_MINUTE}}, {'S', {0, 0, 1}}, {0}};

static int64
take_whole(DateReader *reader, int sign)
{
    int64 whole = 0;

    reader->failed |= !at_digit(reader);
    while (at_digit(reader) && !reader->failed)
        reader->failed = pg_mul_s64_overflow(whole, 10, &whole) ||
                         pg_add_s64_overflow(whole, sign * take_digits(reader, 1, 1), &whole);
    return whole;
}

/* Adds amounts such as "1Y-2.5M", whose units must come in order. Returns whether it met any. */
static bool
take_amounts(DateReader *reader, const DurationUnit *unit, Duration *sum)
{
    const char *start = reader->next;

    while (!reader->failed && reader->next < reader->end && pg_ascii_toupper(*reader->next) != 'T')
    {
        int sign = take_sign(reader) < 0 ? -1 : 1;
        int64 whole = take_whole(reader, sign);
        int32 nanos = take(reader, '.') || take(reader, ',') ? take_nanos(reader) : 0;
        Duration amount;
        Duration fraction;

        while (unit->letter != '\0' && !take(reader, unit->letter))
            unit++;
        reader->failed |= unit->letter == '\0' || !duration_multiply(unit->one, whole, &amount) ||
                          !duration_scale(unit->one, nanos, NANOS_PER_SECOND, &fraction) ||
                          !duration_add(*sum, amount, 1, sum) ||
                          !duration_add(*sum, fraction, sign, sum);
        unit++;
    }
    return reader->next > start;
}

/* The form that looks like a date and a time. */
static bool
parse_calendar_duration(DateReader reader, Duration *result)
{
    CivilTime civil = {0};

    if (count_digits(reader) > 0)
    {
        civil.year = take_digits(&reader, 4, 4);
        take(&reader, '-');
        civil.month = take_digits(&reader, 2, 2);
        take(&reader, '-');
        civil.day = take_digits(&reader, 2, 2);
    }
    if (take(&reader, 'T'))
    {
        reader.failed |= reader.end - reader.next < 4;
        take_time(&reader, &civil);
    }
    return is_finished(&reader) && civil.month <= MONTHS_PER_YEAR && civil.day <= 31 &&
           civil.hour <= 24 && civil.minute <= 60 && civil.second <= 60 &&
           duration_make(civil.year * MONTHS_PER_YEAR + civil.month, civil.day,
                         civil.hour * SECS_PER_HOUR + civil.minute * SECS_PER_MINUTE + civil.second,
                         civil.nanos, result);
}

static bool
parse_unit_duration(DateReader reader, Duration *result)
{
    *result = (Duration){0};

    bool has_any = take_amounts(&reader, date_units, result);

    if (take(&reader, 'T'))
        has_any = take_amounts(&reader, time_units, result);
    return has_any && is_finished(&reader);
}

bool
duration_parse(const char *text, size_t length, Duration *result)
{
    DateReader reader = {text, text + length};
    int sign = take_sign(&reader) < 0 ? -1 : 1;

    return take(&reader, 'P') && reader.next < reader.end &&
           (parse_unit_duration(reader, result) || parse_calendar_duration(reader, result)) &&
           duration_multiply(*result, sign, result);
}
