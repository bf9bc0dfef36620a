/*
 * calendar.h: dates and times with an offset, in the proleptic Gregorian calendar with a year 0.
 * Java and XSD allow years and digits that the server's timestamp does not hold.
 */
#ifndef VALUE_CALENDAR_H
#define VALUE_CALENDAR_H

#include "datatype/timestamp.h"

#include "value/scalar/time_zone.h"

#define CALENDAR_MAX_YEAR 999999999 /* and its negative is the first */
#define CALENDAR_MAX_OFFSET (18 * SECS_PER_HOUR)
#define NANOS_PER_SECOND 1000000000

/* The parts of a DateTime that a type has. Without them it is 1970-01-01, midnight and UTC. */
#define CLOCK_DATE 1
#define CLOCK_TIME 2
#define CLOCK_OFFSET 4

typedef struct DateTime
{
    int64 seconds; /* since 1970-01-01T00:00Z */
    int32 nanos;   /* 0 to 999,999,999 */
    int32 offset;  /* seconds east of UTC */
    TimeZone zone; /* that the offset comes from, or NULL */
} DateTime;

/* What a clock at the offset shows. */
typedef struct CivilTime
{
    int64 year;
    int month;
    int day;
    int hour;
    int minute;
    int second;
    int32 nanos;
    int32 offset;
} CivilTime;

static inline int64
floor_divide(int64 dividend, int64 divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

static inline int64
floor_modulo(int64 dividend, int64 divisor)
{
    return (dividend % divisor + divisor) % divisor;
}

/* Days since 1970-01-01. */
extern int64 calendar_day_number(int64 year, int month, int day);
extern int calendar_month_length(int64 year, int month);

/* From 1 for Monday to 7. */
extern int calendar_weekday(int64 day_number);

/* The number of the day on which ISO 8601's first week of a year starts. */
extern int64 calendar_first_monday(int64 year);

/* These set the date within the civil time's year. False if the year has no such day. */
extern bool civil_set_week(CivilTime *civil, int64 week, int64 day);
extern bool civil_set_quarter(CivilTime *civil, int64 quarter, int64 day);
extern bool civil_set_ordinal_day(CivilTime *civil, int64 day);

/* False if a field is out of its range. Offsets reach 18 hours. */
extern bool datetime_from_civil(const CivilTime *civil, DateTime *result);
extern CivilTime datetime_to_civil(DateTime datetime);

/* Whether the year, the nanoseconds and the offset are in range. */
extern bool datetime_is_valid(DateTime datetime);

/* Orders instants; offsets do not count. */
extern int datetime_compare(DateTime left, DateTime right);

/* The next five return false if the result is out of range. */

/* The same instant in a zone, or with a NULL zone at the offset. */
extern bool datetime_move(DateTime *datetime, TimeZone zone, int32 offset);

/* The same time on the clock there. With a zone, offset is as for time_zone_local_offset. */
extern bool datetime_place(DateTime *datetime, TimeZone zone, const int32 *offset);

/* Amounts may be negative. Days and months keep the time on the clock when a zone's offset moves.
 */
extern bool datetime_add(DateTime *datetime, int64 seconds, int64 nanos);
extern bool datetime_add_days(DateTime *datetime, int64 days);
extern bool datetime_add_months(DateTime *datetime, int64 months); /* Jan 31 + 1 is Feb 28 */

/* In UTC. The timestamp must be finite. */
extern DateTime datetime_from_timestamp(TimestampTz timestamp);

/* Rounds down to microseconds. False if the server's range does not hold it. */
extern bool datetime_to_timestamp(DateTime datetime, TimestampTz *result);

#endif
