/* number_ranges.c: where among the ids the numbers of an interval lie, whatever their types. */
#include "graticule.h"

#include <math.h>

#include "sparql/source/number_ranges.h"

bool
interval_around(TermId id, NumberInterval *interval)
{
    double slack = 1e-15;
    double value;

    if (term_tag(id) == TAG_INTEGER)
        value = term_integer(id);
    else if (term_tag(id) == TAG_DECIMAL)
        value = term_decimal_millionths(id) / 1e6;
    else if (term_tag(id) == TAG_DOUBLE)
        value = term_double(id);
    else if (term_tag(id) == TAG_FLOAT && isfinite(term_float(id)))
    {
        value = term_float(id);
        slack = 1e-6;
    }
    else
        return false;
    *interval = (NumberInterval){value - fabs(value) * slack, value + fabs(value) * slack};
    return true;
}

static int64
clamp_to_inline(double value)
{
    return (int64) Max(Min(value, (double) TERM_INTEGER_MAX), (double) TERM_INTEGER_MIN);
}

static void
add_range(ObjectRanges *objects, TermRange range)
{
    if (range.first <= range.last)
        objects->ranges[objects->count++] = range;
}

static TermRange
fixed_range(TermTag tag, NumberInterval interval, double scale)
{
    return (TermRange){
        term_from_fixed(tag, clamp_to_inline(ceil(interval.low * scale)), 0),
        term_from_fixed(tag, clamp_to_inline(floor(interval.high * scale)), TERM_VARIANT_MASK)};
}

static TermRange
double_range(NumberInterval interval)
{
    TermRange all = term_tag_range(TAG_DOUBLE);
    TermId first = term_from_double(interval.low == 0 ? -0.0 : interval.low);
    TermId last = term_from_double(interval.high == 0 ? 0.0 : interval.high);

    return (TermRange){first != TERM_NONE ? first : all.first, last != TERM_NONE ? last : all.last};
}

ObjectRanges
interval_ranges(NumberInterval interval)
{
    ObjectRanges objects = {0};

    add_range(&objects, term_tag_range(TAG_NUMBER_LITERAL));
    add_range(&objects, (TermRange){term_make(TAG_VALUE, 0), term_tag_range(TAG_NUMBER).last});
    add_range(&objects, fixed_range(TAG_INTEGER, interval, 1));
    add_range(&objects, fixed_range(TAG_DECIMAL, interval, 1e6));
    add_range(&objects, term_tag_range(TAG_FLOAT));
    add_range(&objects, double_range(interval));
    return objects;
}
