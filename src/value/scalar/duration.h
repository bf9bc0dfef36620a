/* duration.h: an amount of time as months, days and seconds, none of which turns into another. */
#ifndef VALUE_DURATION_H
#define VALUE_DURATION_H

#include "value/scalar/calendar.h"

/* A month's share of the calendar's 400 years. */
#define AVERAGE_MONTH_SECONDS 2629746

/* The parts may differ in sign. The whole, at average lengths, fits in 64 bits of seconds. */
typedef struct Duration
{
    int64 months;
    int64 days;
    int64 seconds;
    int64 nanos; /* 0 to 999,999,999 */
} Duration;

/* Whatever returns bool here is false if the result is out of range. */

/* Carries nanos into seconds. */
extern bool duration_make(int64 months, int64 days, int64 seconds, int64 nanos, Duration *result);

/* The fraction of a month goes to days, at the average month, and that of a day to seconds. */
extern bool duration_approximate(double months, double days, double seconds, double nanos,
                                 Duration *result);

/* sign is 1 to add and -1 to subtract. */
extern bool duration_add(Duration left, Duration right, int sign, Duration *result);
extern bool duration_multiply(Duration duration, int64 factor, Duration *result);

/* Multiplies by numerator / denominator. */
extern bool duration_scale(Duration duration, double numerator, double denominator,
                           Duration *result);

/* By average length, and then by parts, so that only the same durations are equal. */
extern int duration_compare(Duration left, Duration right);

#endif
