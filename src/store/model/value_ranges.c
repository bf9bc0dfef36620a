/* value_ranges.c: where in the order of term ids a property graph keeps given values. */
#include "graticule.h"

#include <float.h>

#include "store/model/temporal_terms.h"
#include "store/model/value_terms.h"
#include "value/inline_ranges.h"
#include "value/property/number.h"
#include "value/scalar/decimal.h"

static void
add_range(TermRanges *ranges, TermRange range)
{
    if (range.first <= range.last && range.first != TERM_NONE)
        ranges->ranges[ranges->count++] = range;
}

/*
 * Numbers of different types are rounded to be compared, so a bound moves outwards by more than
 * that rounding: a float's if it is one, else a double's.
 */
static double
widen(const Value *bound, int direction)
{
    if (bound == NULL)
        return direction * INFINITY;

    double number = number_to_double(*bound);
    double error = bound->type == VALUE_FLOAT ? FLT_EPSILON : 4 * DBL_EPSILON;

    return isinf(number) ? number : number + direction * fabs(number) * error;
}

static void
add_inline_numbers(TermRanges *ranges, const Value *low_bound, const Value *high_bound)
{
    ranges->count += inline_number_ranges(widen(low_bound, -1), widen(high_bound, 1),
                                          ranges->ranges + ranges->count);
}

static TermRanges
moment_ranges(ValueType type, const Value *low, const Value *high)
{
    static const ValueType in_id_order[] = {VALUE_DATE, VALUE_LOCAL_TIME, VALUE_LOCAL_DATETIME,
                                            VALUE_DATETIME};
    TermRanges ranges = {1, {term_tag_range(TAG_VALUE)}};

    for (size_t i = 0; i < lengthof(in_id_order); i++)
        if (in_id_order[i] == type ||
            (value_has_date(VALUE_OF(type)) && value_has_date(VALUE_OF(in_id_order[i]))))
            add_range(&ranges, moment_term_range(in_id_order[i], low ? low->datetime : NULL,
                                                 high ? high->datetime : NULL));
    return ranges;
}

TermRanges
value_ranges_between(const Value *low, const Value *high)
{
    Value sample = low ? *low : *high;
    Value other = high ? *high : *low;
    TermRanges ranges = {0};

    if (value_is_number(sample))
    {
        if (value_is_number(other) && !value_is_nan(sample) && !value_is_nan(other))
        {
            add_range(&ranges, term_tag_range(TAG_VALUE));
            add_range(&ranges, term_tag_range(TAG_NUMBER));
            add_inline_numbers(&ranges, low, high);
        }
        return ranges;
    }
    if (value_is_moment(sample))
        return value_is_moment(other) ? moment_ranges(sample.type, low, high) : ranges;

    /* The dictionary numbers its terms as they come, so only the type narrows. */
    add_range(&ranges, term_tag_range(sample.type == VALUE_STRING     ? TAG_STRING
                                      : sample.type == VALUE_BOOLEAN  ? TAG_BOOLEAN
                                      : sample.type == VALUE_GEOMETRY ? TAG_GEOMETRY
                                                                      : TAG_VALUE));
    return ranges;
}

/* The term of a whole number in the dictionary as the given type, if it can have that type. */
static TermId
whole_term(Graph *graph, Value whole, ValueType type)
{
    int64 integer;

    if (type == VALUE_LONG && whole.type == VALUE_BIG_INTEGER &&
        !decimal_to_scaled(whole.numeric, 0, &integer))
        return TERM_NONE;

    TermId term = value_term_find(graph, number_cast(whole, type));

    return term_tag(term) == TAG_NUMBER ? term : TERM_NONE;
}

static TermRanges
integer_ranges(Graph *graph, Value whole)
{
    TermRanges ranges = {0};

    add_range(&ranges, term_tag_range(TAG_VALUE));
    if (!value_is_integer(whole) || term_from_integer(whole.integer, WIDTH_LONG) == TERM_NONE)
    {
        TermId as_long = whole_term(graph, whole, VALUE_LONG);
        TermId as_big = whole_term(graph, whole, VALUE_BIG_INTEGER);

        add_range(&ranges, (TermRange){Min(as_long, as_big), Min(as_long, as_big)});
        add_range(&ranges, (TermRange){Max(as_long, as_big), Max(as_long, as_big)});
    }
    add_inline_numbers(&ranges, &whole, &whole);
    return ranges;
}

/* A value may have many equal forms: by width, by offset, or by the order and forms of members. */
static bool
has_one_form(Value value)
{
    if (value.type != VALUE_LIST)
        return !value_is_number(value) && !value_has_date(value) && value.type != VALUE_TIME &&
               !VALUE_TYPE_IN(value, VALUE_SET, VALUE_ENTRY);
    for (int i = 0; i < value.list->count; i++)
        if (value.list->items[i].type == VALUE_LIST || !has_one_form(value.list->items[i]))
            return false;
    return true;
}

TermRanges
value_ranges_equal(Graph *graph, Value value)
{
    /* A larger BigInteger may equal a Double that is in the dictionary too. */
    if (value_is_integer(value) ||
        (value.type == VALUE_BIG_INTEGER && term_from_double(number_to_double(value)) != TERM_NONE))
        return integer_ranges(graph, value);

    if (!has_one_form(value))
        return value_ranges_between(&value, &value);

    TermId term = value_term_find(graph, value);
    TermRanges ranges = {0};

    add_range(&ranges, (TermRange){term, term});
    return ranges;
}
