/* calendar.c: dates and times with an offset. */
#include "graticule.h"

#include "common/int.h"
#include "utils/datetime.h"

#include "value/scalar/calendar.h"

/* The calendar repeats itself, so the server's routines need to see only one cycle. */
#define CYCLE_YEARS 400
#define CYCLE_DAYS 146097

#define SERVER_EPOCH_SECONDS ((int64) (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * SECS_PER_DAY)

int
calendar_month_length(int64 year, int month)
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
        !is_between(civil->day, 1, calendar_month_length(civil->year, civil->month)) ||
        !is_between(civil->hour, 0, 23) || !is_between(civil->minute, 0, 59) ||
        !is_between(civil->second, 0, 59) || !is_between(civil->nanos, 0, NANOS_PER_SECOND - 1) ||
        !is_between(civil->offset, -CALENDAR_MAX_OFFSET, CALENDAR_MAX_OFFSET))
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

/* False unless the day is from 1 to limit. */
static bool
set_day_of_span(CivilTime *civil, int64 first_day, int64 day, int64 limit)
{
    if (!is_between(day, 1, limit))
        return false;

    CivilTime date = datetime_to_civil((DateTime){(first_day + day - 1) * SECS_PER_DAY});

    civil->year = date.year;
    civil->month = date.month;
    civil->day = date.day;
    return true;
}

int
calendar_weekday(int64 day_number)
{
    return (int) floor_modulo(day_number + 3, 7) + 1;
}

int64
calendar_first_monday(int64 year)
{
    int64 fourth = calendar_day_number(year, 1, 4);

    return fourth - calendar_weekday(fourth) + 1;
}

bool
civil_set_week(CivilTime *civil, int64 week, int64 day)
{
    int64 first = calendar_first_monday(civil->year);

    return is_between(week, 1, (calendar_first_monday(civil->year + 1) - first) / 7) &&
           set_day_of_span(civil, first + (week - 1) * 7, day, 7);
}

bool
civil_set_quarter(CivilTime *civil, int64 quarter, int64 day)
{
    if (!is_between(quarter, 1, 4))
        return false;

    int last_month = (int) quarter * 3;
    int64 first = calendar_day_number(civil->year, last_month - 2, 1);
    int64 last = calendar_day_number(civil->year, last_month,
                                     calendar_month_length(civil->year, last_month));

    return set_day_of_span(civil, first, day, last - first + 1);
}

bool
civil_set_ordinal_day(CivilTime *civil, int64 day)
{
    return set_day_of_span(civil, calendar_day_number(civil->year, 1, 1), day,
                           isleap(civil->year) ? 366 : 365);
}

bool
datetime_is_valid(DateTime datetime)
{
    int64 first = calendar_day_number(-CALENDAR_MAX_YEAR, 1, 1) * SECS_PER_DAY;
    int64 last = calendar_day_number(CALENDAR_MAX_YEAR + 1, 1, 1) * SECS_PER_DAY - 1;

    return is_between(datetime.nanos, 0, NANOS_PER_SECOND - 1) &&
           is_between(datetime.offset, -CALENDAR_MAX_OFFSET, CALENDAR_MAX_OFFSET) &&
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
datetime_move(DateTime *datetime, TimeZone zone, int32 offset)
{
    datetime->zone = zone;
    datetime->offset = zone != NULL ? time_zone_offset(zone, datetime->seconds) : offset;
    return datetime_is_valid(*datetime);
}

bool
datetime_place(DateTime *datetime, TimeZone zone, const int32 *offset)
{
    int64 local = datetime->seconds + datetime->offset;
    int32 chosen = zone != NULL ? time_zone_local_offset(zone, local, offset) : *offset;

    datetime->seconds = local - chosen;
    return datetime_move(datetime, zone, chosen);
}

/* Ends a change to what the clock shows. */
static bool
keep_zone(DateTime *datetime, TimeZone zone)
{
    int32 offset = datetime->offset;

    return datetime_place(datetime, zone, &offset);
}

bool
datetime_add_days(DateTime *datetime, int64 days)
{
    TimeZone zone = datetime->zone;

    datetime->zone = NULL;
    return !pg_mul_s64_overflow(days, SECS_PER_DAY, &days) && datetime_add(datetime, days, 0) &&
           keep_zone(datetime, zone);
}

bool
datetime_add(DateTime *datetime, int64 seconds, int64 nanos)
{
    int64 fraction = datetime->nanos + floor_modulo(nanos, NANOS_PER_SECOND);
    int64 carried = floor_divide(nanos, NANOS_PER_SECOND) + fraction / NANOS_PER_SECOND;

    datetime->nanos = (int32) (fraction % NANOS_PER_SECOND);
    return !pg_add_s64_overflow(datetime->seconds + carried, seconds, &datetime->seconds) &&
           datetime_move(datetime, datetime->zone, datetime->offset);
}

bool
datetime_add_months(DateTime *datetime, int64 months)
{
    CivilTime civil = datetime_to_civil(*datetime);
    TimeZone zone = datetime->zone;

    if (pg_add_s64_overflow(civil.year * MONTHS_PER_YEAR + civil.month - 1, months, &months))
        return false;
    civil.year = floor_divide(months, MONTHS_PER_YEAR);
    civil.month = (int) floor_modulo(months, MONTHS_PER_YEAR) + 1;
    civil.day = Min(civil.day, calendar_month_length(civil.year, civil.month));
    return datetime_from_civil(&civil, datetime) && keep_zone(datetime, zone);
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
