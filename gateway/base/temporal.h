/* temporal.h: dates, times and durations: ISO 8601 to the extension, and numbers to the drivers. */
#ifndef BASE_TEMPORAL_H
#define BASE_TEMPORAL_H

#include "base/text.h"

#define NANOS_PER_SECOND INT64_C(1000000000)
#define SECONDS_PER_DAY 86400

typedef enum MomentParts
{
    MOMENT_DATE = 1,
    MOMENT_TIME = 2,
    MOMENT_OFFSET = 4
} MomentParts;

/* A date and a time as a local clock shows them. */
typedef struct Moment
{
    int64_t year;
    int month;
    int day;
    int64_t nanos;  /* since midnight */
    int64_t offset; /* seconds ahead of UTC */
    Text zone;      /* its name, if it has one */
} Moment;

typedef struct Duration
{
    int64_t months;
    int64_t days;
    int64_t seconds;
    int64_t nanos; /* once parsed, from 0 to a second */
} Duration;

/* These read what the extension writes. The text must be terminated. */
extern Moment moment_parse(Text text, int parts);
extern Duration duration_parse(Text text);

/* In request memory. The extension checks the ranges. */
extern char *moment_format(const Moment *moment, int parts);
extern char *duration_format(Duration duration);

/* Of the date, since 1970. */
extern int64_t moment_days(const Moment *moment);
extern Moment moment_from_days(int64_t days);

/* Of the date and the time, since 1970 on the same clock. */
extern int64_t moment_seconds(const Moment *moment);
extern Moment moment_from_seconds(int64_t seconds, int64_t nanos);

#endif
