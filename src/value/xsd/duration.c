/* duration.c: reads, prints and compares XSD's durations. */
#include "graticule.h"

#include "common/int.h"

#include "value/xsd/time.h"

/* Either is longer than the calendar, and the sum of two cannot overflow. */
#define MAX_MONTHS INT64CONST(30000000000)
#define MAX_SECONDS INT64CONST(90000000000000000)

typedef struct Unit
{
    char letter;
    int size; /* in months or in seconds */
} Unit;

/* Each list ends with a zero. */
static const Unit month_units[] = {{'Y', MONTHS_PER_YEAR}, {'M', 1}, {0}};
static const Unit day_units[] = {{'D', SECS_PER_DAY}, {0}};
static const Unit time_units[] = {{'H', SECS_PER_HOUR}, {'M', SECS_PER_MINUTE}, {'S', 1}, {0}};

bool
xsd_duration_make(int64 months, int64 seconds, int64 nanos, XsdDuration *duration)
{
    if (seconds > 2 * MAX_SECONDS || seconds < -2 * MAX_SECONDS)
        return false;
    seconds += nanos / NANOS_PER_SECOND;
    nanos %= NANOS_PER_SECOND;
    if ((seconds > 0 && nanos < 0) || (seconds < 0 && nanos > 0))
    {
        int borrowed = seconds > 0 ? 1 : -1;

        seconds -= borrowed;
        nanos += borrowed * NANOS_PER_SECOND;
    }
    *duration = (XsdDuration){months, seconds, (int32) nanos};
    return llabs(months) <= MAX_MONTHS && llabs(seconds) <= MAX_SECONDS &&
           !(months > 0 && (seconds < 0 || nanos < 0)) &&
           !(months < 0 && (seconds > 0 || nanos > 0));
}

/* Adds to total the amounts that follow in these units, in order. Returns whether there was one. */
static bool
take_units(RdfText *rest, const Unit *units, int64 *total, int32 *nanos)
{
    const char *start = rest->data;

    for (; units->letter; units++)
    {
        RdfText ahead = *rest;
        int32 fraction = 0;
        int64 amount;

        if (xsd_take_digits(&ahead, &amount) == 0 ||
            (units->letter == 'S' && !xsd_take_fraction(&ahead, &fraction)) ||
            !xsd_take_character(&ahead, units->letter))
            continue;
        if (pg_mul_s64_overflow(amount, units->size, &amount) ||
            pg_add_s64_overflow(*total, amount, total))
            *total = PG_INT64_MAX;
        *nanos += fraction;
        *rest = ahead;
    }
    return rest->data > start;
}

bool
xsd_duration_parse(RdfText spelling, RdfDatatype datatype, XsdDuration *duration)
{
    int sign = xsd_take_character(&spelling, '-') ? -1 : 1;
    int64 months = 0;
    int64 seconds = 0;
    int32 nanos = 0;

    if (!xsd_take_character(&spelling, 'P') || spelling.length == 0)
        return false;
    if (datatype != XSD_DAY_TIME_DURATION)
        take_units(&spelling, month_units, &months, &nanos);
    if (datatype != XSD_YEAR_MONTH_DURATION)
    {
        take_units(&spelling, day_units, &seconds, &nanos);
        if (xsd_take_character(&spelling, 'T') &&
            !take_units(&spelling, time_units, &seconds, &nanos))
            return false;
    }
    return spelling.length == 0 &&
           xsd_duration_make(sign * months, sign * seconds, sign * nanos, duration);
}

/* Returns what is left of amount below the last unit. */
static int64
append_units(StringInfo out, const Unit *units, int64 amount, int32 nanos)
{
    for (; units->letter; amount %= units->size, units++)
    {
        int32 fraction = units->letter == 'S' ? nanos : 0;

        if (amount < units->size && fraction == 0)
            continue;
        appendStringInfo(out, "%lld", (long long) (amount / units->size));
        xsd_append_fraction(out, fraction);
        appendStringInfoChar(out, units->letter);
    }
    return amount;
}

RdfText
xsd_duration_print(XsdDuration duration, RdfDatatype datatype)
{
    StringInfoData out;

    if (duration.months == 0 && duration.seconds == 0 && duration.nanos == 0)
        return datatype == XSD_YEAR_MONTH_DURATION ? RDF_TEXT("P0M") : RDF_TEXT("PT0S");
    initStringInfo(&out);
    if (duration.months < 0 || duration.seconds < 0 || duration.nanos < 0)
    {
        appendStringInfoChar(&out, '-');
        duration = xsd_duration_negate(duration);
    }
    appendStringInfoChar(&out, 'P');
    append_units(&out, month_units, duration.months, 0);

    int64 seconds = append_units(&out, day_units, duration.seconds, 0);
    if (seconds > 0 || duration.nanos > 0)
    {
        appendStringInfoChar(&out, 'T');
        append_units(&out, time_units, seconds, duration.nanos);
    }
    return (RdfText){out.data, out.len};
}

/* Where a duration that starts with a month ends, in seconds. Months count from the year 0. */
static int64
seconds_after(int64 month, XsdDuration duration)
{
    month += duration.months;

    int within_year = (int) ((month % MONTHS_PER_YEAR + MONTHS_PER_YEAR) % MONTHS_PER_YEAR);
    int64 year = (month - within_year) / MONTHS_PER_YEAR;
    return calendar_day_number(year, within_year + 1, 1) * SECS_PER_DAY + duration.seconds;
}

Comparison
xsd_duration_compare(XsdDuration a, XsdDuration b)
{
    /* XSD's four starting months, from which the following ones are shortest and longest. */
    static const int starts[] = {1696 * 12 + 8, 1697 * 12 + 1, 1903 * 12 + 2, 1903 * 12 + 6};
    Comparison agreed = COMPARISON_NONE;

    for (size_t i = 0; i < lengthof(starts); i++)
    {
        XsdDuration gap;
        int64 seconds = seconds_after(starts[i], a) - seconds_after(starts[i], b);
        int64 lead = seconds;

        if (xsd_duration_make(0, seconds, a.nanos - b.nanos, &gap))
            lead = gap.seconds != 0 ? gap.seconds : gap.nanos;

        Comparison order = (lead > 0) - (lead < 0);
        if (i > 0 && order != agreed)
            return COMPARISON_NONE;
        agreed = order;
    }
    return agreed;
}
