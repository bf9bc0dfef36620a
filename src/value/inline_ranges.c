/* inline_ranges.c: turns the bounds of an interval into ids of each type of inline number. */
#include "graticule.h"

#include <math.h>

#include "value/inline_ranges.h"

/* Where doubles begin and cease to fit in an id. */
#define LEAST_INLINE_DOUBLE 0x1p-127
#define GREATEST_INLINE_DOUBLE 0x1.fffffffffffffp127

#define MILLION 1e6

static TermRange
fixed_range(TermTag tag, double low, double high)
{
    low = Max(ceil(low), TERM_INTEGER_MIN);
    high = Min(floor(high), TERM_INTEGER_MAX);
    if (low > high)
        return (TermRange){TERM_MAX, TERM_NONE};
    return (TermRange){term_from_fixed(tag, (int64) low, 0),
                       term_from_fixed(tag, (int64) high, TERM_VARIANT_MASK)};
}

/* direction is -1 for a lower bound and 1 for an upper one, which takes in both zeros. */
static TermId
double_bound(double bound, int direction)
{
    if (fabs(bound) < LEAST_INLINE_DOUBLE)
        return term_from_double(copysign(0, direction));
    return term_from_double(copysign(Min(fabs(bound), GREATEST_INLINE_DOUBLE), bound));
}

static TermId
float_bound(double bound, int direction)
{
    return term_from_float(nextafterf((float) bound, (float) direction * INFINITY));
}

int
inline_number_ranges(double low, double high, TermRange *ranges)
{
    const TermRange all[INLINE_RANGES_LIMIT] = {
        fixed_range(TAG_INTEGER, low, high),
        fixed_range(TAG_DECIMAL, low * MILLION, high * MILLION),
        {float_bound(low, -1), float_bound(high, 1)},
        {double_bound(low, -1), double_bound(high, 1)},
    };
    int count = 0;

    for (int i = 0; i < INLINE_RANGES_LIMIT; i++)
        if (all[i].first <= all[i].last)
            ranges[count++] = all[i];
    return count;
}
