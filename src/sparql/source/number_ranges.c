/* number_ranges.c: where among the ids the numbers of an interval lie, whatever their types. */
#include "graticule.h"

#include <math.h>

#include "sparql/source/number_ranges.h"
#include "value/inline_ranges.h"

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

ObjectRanges
interval_ranges(NumberInterval interval)
{
    ObjectRanges objects = {2,
                            {term_tag_range(TAG_NUMBER_LITERAL),
                             {term_make(TAG_VALUE, 0), term_tag_range(TAG_NUMBER).last}}};

    objects.count +=
        inline_number_ranges(interval.low, interval.high, objects.ranges + objects.count);
    return objects;
}
