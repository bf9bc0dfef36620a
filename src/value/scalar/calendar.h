/*
 * calendar.h: dates and times with an offset, in the proleptic Gregorian calendar with a year 0.
 * Java and XSD allow years and digits that the server's timestamp does not hold.
 */
#ifndef VALUE_CALENDAR_H
#define VALUE_CALENDAR_H

#include "datatype/timestamp.h"
#include "lib/stringinfo.h"

#define CALENDAR_MAX_YEAR 999999999 /* and its negative is the first */
#define NANOS_PER_SECOND 1000000000

typedef struct DateTime
{
    int64 seconds; /* since 1970-01-01T00:00Z */
    int32 nanos;   /* 0 to 999,999,999 */
    int32 offset;  /* seconds east of UTC */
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

/* Days since 1970-01-01. */
extern int64 calendar_day_number(int64 year, int month, int day);

/* False if a field is out of its range. Offsets reach 18 hours. */
extern bool datetime_from_civil(const CivilTime *civil, DateTime *result);
extern CivilTime datetime_to_civil(DateTime datetime);

/* Whether the year, the nanoseconds and the offset are in range. */
extern bool datetime_is_valid(DateTime datetime);

/* Orders instants; offsets do not count. */
extern int datetime_compare(DateTime left, DateTime right);

/* These return false if the result is out of range. Either amount may be negative. */
extern bool datetime_add(DateTime *datetime, int64 seconds, int64 nanos);
extern bool datetime_add_months(DateTime *datetime, int64 months); /* Jan 31 + 1 is Feb 28 */

/* In UTC. The timestamp must be finite. */
extern DateTime datetime_from_timestamp(TimestampTz timestamp);

/* Rounds down to microseconds. False if the server's range does not hold it. */
extern bool datetime_to_timestamp(DateTime datetime, TimestampTz *result);

/*
 * Reads ISO 8601 as Gremlin's datetime() does: a date, a year and month, or a date with a time
 * and perhaps an offset. What is missing is midnight and UTC.
 */
extern bool datetime_parse(const char *text, size_t length, DateTime *result);

/* Prints ISO 8601. Java's toString() leaves out seconds that are zero. */
extern void datetime_print(StringInfo out, DateTime datetime, bool always_seconds);

#endif
