/* calendar.c: dates and times with an offset. */
#include "graticule.h"

#include "common/int.h"
#include "utils/datetime.h"

#include "value/scalar/calendar.h"

/* The calendar repeats itself, so the server's routines need to see only one cycle. */
#define CYCLE_YEARS 400
#define CYCLE_DAYS 146097

#define MAX_OFFSET (18 * SECS_PER_HOUR)
#define SERVER_EPOCH_SECONDS ((int64) (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * SECS_PER_DAY)

static int64
floor_divide(int64 dividend, int64 divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

static int64
floor_modulo(int64 dividend, int64 divisor)
{
    return (dividend % divisor + divisor) % divisor;
}

static int
month_length(int64 year, int month)
{
    return day_tab[isleap(year)][month - 1];
}

int64
calendar_day_number(int64 year, int month, int day)
{
    return floor_divide(year, CYCLE_YEARS) * CYCLE_DAYS +
           date2j((int) floor_modulo(year, CYCLE_YEARS), month, day) - UNIX_EPOCH_JDATE;
}

static bool
is_between(int64 number, int64 least, int64 greatest)
{
    return number >= least && number <= greatest;
}

bool
datetime_from_civil(const CivilTime *civil, DateTime *result)
{
    if (!is_between(civil->year, -CALENDAR_MAX_YEAR, CALENDAR_MAX_YEAR) ||
        !is_between(civil->month, 1, MONTHS_PER_YEAR) ||
        !is_between(civil->day, 1, month_length(civil->year, civil->month)) ||
        !is_between(civil->hour, 0, 23) || !is_between(civil->minute, 0, 59) ||
        !is_between(civil->second, 0, 59) || !is_between(civil->nanos, 0, NANOS_PER_SECOND - 1) ||
        !is_between(civil->offset, -MAX_OFFSET, MAX_OFFSET))
        return false;

    int64 local = calendar_day_number(civil->year, civil->month, civil->day) * SECS_PER_DAY +
                  civil->hour * SECS_PER_HOUR + civil->minute * SECS_PER_MINUTE + civil->second;

    *result = (DateTime){local - civil->offset, civil->nanos, civil->offset};
    return true;
}

CivilTime
datetime_to_civil(DateTime datetime)
{
    int64 local = datetime.seconds + datetime.offset;
    int64 days = floor_divide(local, SECS_PER_DAY);
    int second = (int) floor_modulo(local, SECS_PER_DAY);
    int year;
    CivilTime civil = {.hour = second / SECS_PER_HOUR,
                       .minute = second % SECS_PER_HOUR / SECS_PER_MINUTE,
                       .second = second % SECS_PER_MINUTE,
                       .nanos = datetime.nanos,
                       .offset = datetime.offset};

    j2date((int) floor_modulo(days, CYCLE_DAYS) + UNIX_EPOCH_JDATE, &year, &civil.month,
           &civil.day);
    civil.year = year + floor_divide(days, CYCLE_DAYS) * CYCLE_YEARS;
    return civil;
}

bool
datetime_is_valid(DateTime datetime)
{
    int64 first = calendar_day_number(-CALENDAR_MAX_YEAR, 1, 1) * SECS_PER_DAY;
    int64 last = calendar_day_number(CALENDAR_MAX_YEAR + 1, 1, 1) * SECS_PER_DAY - 1;

    return is_between(datetime.nanos, 0, NANOS_PER_SECOND - 1) &&
           is_between(datetime.offset, -MAX_OFFSET, MAX_OFFSET) &&
           is_between(datetime.seconds, first - datetime.offset, last - datetime.offset);
}

int
datetime_compare(DateTime left, DateTime right)
{
    if (left.seconds != right.seconds)
        return left.seconds < right.seconds ? -1 : 1;
    return (left.nanos > right.nanos) - (left.nanos < right.nanos);
}

bool
datetime_add(DateTime *datetime, int64 seconds, int64 nanos)
{
    int64 fraction = datetime->nanos + floor_modulo(nanos, NANOS_PER_SECOND);
    int64 carried = floor_divide(nanos, NANOS_PER_SECOND) + fraction / NANOS_PER_SECOND;

    datetime->nanos = (int32) (fraction % NANOS_PER_SECOND);
    return !pg_add_s64_overflow(datetime->seconds + carried, seconds, &datetime->seconds) &&
           datetime_is_valid(*datetime);
}

bool
datetime_add_months(DateTime *datetime, int64 months)
{
    CivilTime civil = datetime_to_civil(*datetime);

    if (pg_add_s64_overflow(civil.year * MONTHS_PER_YEAR + civil.month - 1, months, &months))
        return false;
    civil.year = floor_divide(months, MONTHS_PER_YEAR);
    civil.month = (int) floor_modulo(months, MONTHS_PER_YEAR) + 1;
    civil.day = Min(civil.day, month_length(civil.year, civil.month));
    return datetime_from_civil(&civil, datetime);
}

DateTime
datetime_from_timestamp(TimestampTz timestamp)
{
    return (DateTime){floor_divide(timestamp, USECS_PER_SEC) + SERVER_EPOCH_SECONDS,
                      (int32) floor_modulo(timestamp, USECS_PER_SEC) * 1000, 0};
}

bool
datetime_to_timestamp(DateTime datetime, TimestampTz *result)
{
    return !pg_mul_s64_overflow(datetime.seconds - SERVER_EPOCH_SECONDS, USECS_PER_SEC, result) &&
           !pg_add_s64_overflow(*result, datetime.nanos / 1000, result) &&
           IS_VALID_TIMESTAMP(*result);
}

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
    return reader->next < reader->end && is_between(*reader->next, '0', '9');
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

static void
take_time(DateReader *reader, CivilTime *civil)
{
    civil->hour = take_digits(reader, 2, 2);
    reader->failed |= !take(reader, ':');
    civil->minute = take_digits(reader, 2, 2);
    if (take(reader, ':'))
    {
        civil->second = take_digits(reader, 2, 2);
        if (take(reader, '.'))
        {
            for (int i = 0; i < 9; i++)
                civil->nanos = civil->nanos * 10 + take_digits(reader, 0, 1);
        }
    }
    civil->offset = take_offset(reader);
}

bool
datetime_parse(const char *text, size_t length, DateTime *result)
{
    DateReader reader = {text, text + length, false};
    CivilTime civil = {.day = 1};
    int sign = take_sign(&reader);

    civil.year = sign == 0 ? take_digits(&reader, 4, 4) : sign * take_digits(&reader, 4, 9);
    reader.failed |= !take(&reader, '-');
    civil.month = take_digits(&reader, 2, 2);
    if (take(&reader, '-'))
    {
        civil.day = take_digits(&reader, 2, 2);
        if (take(&reader, 'T'))
            take_time(&reader, &civil);
    }
    return !reader.failed && reader.next == reader.end && datetime_from_civil(&civil, result);
}

static void
print_offset(StringInfo out, int32 offset)
{
    int size = abs(offset);

    if (offset == 0)
        appendStringInfoChar(out, 'Z');
    else
        appendStringInfo(out, "%c%02d:%02d", offset < 0 ? '-' : '+', size / SECS_PER_HOUR,
                         size % SECS_PER_HOUR / SECS_PER_MINUTE);
    if (size % SECS_PER_MINUTE != 0)
        appendStringInfo(out, ":%02d", size % SECS_PER_MINUTE);
}

void
datetime_print(StringInfo out, DateTime datetime, bool always_seconds)
{
    CivilTime civil = datetime_to_civil(datetime);

    if (!is_between(civil.year, 0, 9999))
        appendStringInfoChar(out, civil.year < 0 ? '-' : '+');
    appendStringInfo(out, "%04d-%02d-%02dT%02d:%02d", abs((int) civil.year), civil.month, civil.day,
                     civil.hour, civil.minute);
    if (always_seconds || civil.second != 0 || civil.nanos != 0)
        appendStringInfo(out, ":%02d", civil.second);
    if (civil.nanos != 0)
    {
        int digits = 9;

        for (; civil.nanos % 1000 == 0; digits -= 3)
            civil.nanos /= 1000;
        appendStringInfo(out, ".%0*d", digits, civil.nanos);
    }
    print_offset(out, civil.offset);
}
