/* duration.c: arithmetic on durations. */
#include "graticule.h"

#include <math.h>

#include "common/int.h"

#include "value/scalar/duration.h"

/* sum += amount * factor */
static bool
accumulate(int64 *sum, int64 amount, int64 factor)
{
    return !pg_mul_s64_overflow(amount, factor, &amount) && !pg_add_s64_overflow(*sum, amount, sum);
}

static bool
average_seconds(Duration duration, int64 *seconds)
{
    *seconds = duration.seconds;
    return accumulate(seconds, duration.days, SECS_PER_DAY) &&
           accumulate(seconds, duration.months, AVERAGE_MONTH_SECONDS);
}

bool
duration_make(int64 months, int64 days, int64 seconds, int64 nanos, Duration *result)
{
    int64 length;

    *result = (Duration){months, days, seconds, floor_modulo(nanos, NANOS_PER_SECOND)};
    return accumulate(&result->seconds, floor_divide(nanos, NANOS_PER_SECOND), 1) &&
           average_seconds(*result, &length);
}

static bool
fits(double number)
{
    return !isnan(number) && FLOAT8_FITS_IN_INT64(number);
}

bool
duration_approximate(double months, double days, double seconds, double nanos, Duration *result)
{
    double spare =
        (months - trunc(months)) * AVERAGE_MONTH_SECONDS + (days - trunc(days)) * SECS_PER_DAY;
    double whole_days =
        trunc(days + (months - trunc(months)) * AVERAGE_MONTH_SECONDS / SECS_PER_DAY);

    spare -= (whole_days - trunc(days)) * SECS_PER_DAY;

    /* Rounding undoes the error in a binary fraction such as 1.001. */
    double fractions = rint((spare + (seconds - trunc(seconds))) * NANOS_PER_SECOND);
    double carried = trunc(nanos / NANOS_PER_SECOND);

    seconds = trunc(seconds) + carried;
    nanos = trunc(fractions + fmod(nanos, NANOS_PER_SECOND));
    return fits(months) && fits(whole_days) && fits(seconds) && fits(nanos) &&
           duration_make((int64) months, (int64) whole_days, (int64) seconds, (int64) nanos,
                         result);
}

static bool
add_multiple(Duration sum, Duration duration, int64 factor, Duration *result)
{
    /* The nanoseconds are multiplied in two halves, each of which fits. */
    sum.nanos += duration.nanos * (factor % NANOS_PER_SECOND);
    return accumulate(&sum.months, duration.months, factor) &&
           accumulate(&sum.days, duration.days, factor) &&
           accumulate(&sum.seconds, duration.seconds, factor) &&
           accumulate(&sum.seconds, duration.nanos, factor / NANOS_PER_SECOND) &&
           duration_make(sum.months, sum.days, sum.seconds, sum.nanos, result);
}

bool
duration_add(Duration left, Duration right, int sign, Duration *result)
{
    return add_multiple(left, right, sign, result);
}

bool
duration_multiply(Duration duration, int64 factor, Duration *result)
{
    return add_multiple((Duration){0}, duration, factor, result);
}

bool
duration_scale(Duration duration, double numerator, double denominator, Duration *result)
{
    return duration_approximate((double) duration.months * numerator / denominator,
                                (double) duration.days * numerator / denominator,
                                (double) duration.seconds * numerator / denominator,
                                (double) duration.nanos * numerator / denominator, result);
}

int
duration_compare(Duration left, Duration right)
{
    int64 a[] = {0, left.nanos, left.months, left.days};
    int64 b[] = {0, right.nanos, right.months, right.days};

    average_seconds(left, &a[0]);
    average_seconds(right, &b[0]);
    for (size_t i = 0; i < lengthof(a); i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}
