/* iso8601_print.c: prints dates, times and durations. */
#include "graticule.h"

#include "value/scalar/iso8601.h"

/* Zeros are dropped from the end in groups of this many digits. */
static void
print_fraction(StringInfo out, int32 nanos, int group)
{
    int divisor = group == 1 ? 10 : 1000;
    int digits = 9;

    if (nanos == 0)
        return;
    for (; nanos % divisor == 0; digits -= group)
        nanos /= divisor;
    appendStringInfo(out, ".%0*d", digits, nanos);
}

void
offset_print(StringInfo out, int32 offset)
{
    int size = abs(offset);

    if (offset == 0)
        appendStringInfoChar(out, 'Z');
    else
        appendStringInfo(out, "%c%02d:%02d", offset < 0 ? '-' : '+', size / SECS_PER_HOUR,
                         size % SECS_PER_HOUR / SECS_PER_MINUTE);
    if (size % SECS_PER_MINUTE != 0)
        appendStringInfo(out, ":%02d", size % SECS_PER_MINUTE);
}

void
iso8601_print(StringInfo out, DateTime datetime, int parts, TimeStyle style)
{
    CivilTime civil = datetime_to_civil(datetime);

    if (parts & CLOCK_DATE)
        appendStringInfo(out, "%s%04d-%02d-%02d%s",
                         civil.year < 0      ? "-"
                         : civil.year > 9999 ? "+"
                                             : "",
                         abs((int) civil.year), civil.month, civil.day,
                         parts & CLOCK_TIME ? "T" : "");
    if (parts & CLOCK_TIME)
    {
        appendStringInfo(out, "%02d:%02d", civil.hour, civil.minute);
        if (style != TIME_STYLE_JAVA || civil.second != 0 || civil.nanos != 0)
            appendStringInfo(out, ":%02d", civil.second);
        print_fraction(out, civil.nanos, style == TIME_STYLE_TRIMMED ? 1 : 3);
    }
    if (parts & CLOCK_OFFSET)
        offset_print(out, civil.offset);
    if (parts & CLOCK_OFFSET && datetime.zone != NULL)
        appendStringInfo(out, "[%s]", time_zone_name(datetime.zone));
}

static void
print_amount(StringInfo out, int64 amount, char unit)
{
    if (amount != 0)
        appendStringInfo(out, INT64_FORMAT "%c", amount, unit);
}

void
duration_print(StringInfo out, Duration duration)
{
    bool borrows = duration.seconds < 0 && duration.nanos > 0;
    int64 seconds = duration.seconds + borrows;
    int32 nanos = (int32) (borrows ? NANOS_PER_SECOND - duration.nanos : duration.nanos);
    bool is_zero = (duration.months | duration.days | seconds | nanos) == 0;

    appendStringInfoChar(out, 'P');
    print_amount(out, duration.months / MONTHS_PER_YEAR, 'Y');
    print_amount(out, duration.months % MONTHS_PER_YEAR, 'M');
    print_amount(out, duration.days, 'D');
    if (seconds != 0 || nanos != 0 || is_zero)
        appendStringInfoChar(out, 'T');
    print_amount(out, seconds / SECS_PER_HOUR, 'H');
    print_amount(out, seconds % SECS_PER_HOUR / SECS_PER_MINUTE, 'M');
    if (seconds % SECS_PER_MINUTE != 0 || nanos != 0 || is_zero)
    {
        appendStringInfo(out, "%s%d", duration.seconds < 0 ? "-" : "",
                         abs((int) (seconds % SECS_PER_MINUTE)));
        print_fraction(out, nanos, 1);
        appendStringInfoChar(out, 'S');
    }
}
