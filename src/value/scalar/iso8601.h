/* iso8601.h: dates, times and durations as text. */
#ifndef VALUE_ISO8601_H
#define VALUE_ISO8601_H

#include "lib/stringinfo.h"

#include "value/scalar/duration.h"

/*
 * Reads as Gremlin's datetime() does: a date, a year and month, or a date with a time and perhaps
 * an offset. What is missing is midnight and UTC. A zone in brackets is kept if the server knows it
 * and it agrees with the offset.
 */
extern bool datetime_parse(const char *text, size_t length, DateTime *result);

/*
 * Reads any form of the parts, which are CLOCK_ flags: with or without separators, cut short, by
 * week, quarter or day of the year. A time of day after a date may be missing, and so may a zone,
 * which is then UTC.
 */
extern bool iso8601_parse(const char *text, size_t length, int parts, DateTime *result);

/* "Z", "+01:00" and the like. */
extern bool offset_parse(const char *text, size_t length, int32 *offset);

/* Such as "P1Y2M3.5D", "-PT1H" or "P0001-02-03T04:05". */
extern bool duration_parse(const char *text, size_t length, Duration *result);

typedef enum TimeStyle
{
    TIME_STYLE_JAVA,   /* 12:30, 12:30:05.500 */
    TIME_STYLE_EXACT,  /* 12:30:00, 12:30:05.500 */
    TIME_STYLE_TRIMMED /* 12:30:00, 12:30:05.5 */
} TimeStyle;

/* With CLOCK_OFFSET, a named zone follows in brackets. */
extern void iso8601_print(StringInfo out, DateTime datetime, int parts, TimeStyle style);
extern void offset_print(StringInfo out, int32 offset);

/* Each part has its own sign, as in "P1M-2DT-0.5S". */
extern void duration_print(StringInfo out, Duration duration);

#endif
