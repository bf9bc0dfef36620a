/* inline_ranges.h: where among the ids the inline numbers of an interval lie, in all their types.
 */
#ifndef VALUE_INLINE_RANGES_H
#define VALUE_INLINE_RANGES_H

#include "value/term.h"

#define INLINE_RANGES_LIMIT 4

/*
 * Fills ranges, ascending, and returns how many. They may hold other numbers too. The bounds may be
 * infinite but not NaN, and must already allow for the rounding in the caller's comparisons.
 */
extern int inline_number_ranges(double low, double high, TermRange *ranges);

#endif
