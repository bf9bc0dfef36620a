/* moment.c: reads, prints, compares and moves XSD's dates and times. */
#include "graticule.h"

#include "value/xsd/time.h"

#define MOMENT_DATE (MOMENT_YEAR | MOMENT_MONTH | MOMENT_DAY)

/* XSD fills missing fields from a leap year's longest month. */
#define REFERENCE_YEAR 1972
#define REFERENCE_MONTH 12

/* Past any field's range, yet safe to multiply by ten. */
#define DIGITS_CEILING INT64CONST(100000000000000000)

int
xsd_moment_fields(RdfDatatype datatype)
{
    static const uint8 fields[RDF_DATATYPE_COUNT] = {
        [XSD_DATE_TIME] = MOMENT_DATE | MOMENT_TIME,
        [XSD_DATE_TIME_STAMP] = MOMENT_DATE | MOMENT_TIME,
        [XSD_DATE] = MOMENT_DATE,
        [XSD_TIME] = MOMENT_TIME,
        [XSD_G_YEAR_MONTH] = MOMENT_YEAR | MOMENT_MONTH,
        [XSD_G_YEAR] = MOMENT_YEAR,
        [XSD_G_MONTH_DAY] = MOMENT_MONTH | MOMENT_DAY,
        [XSD_G_MONTH] = MOMENT_MONTH,
        [XSD_G_DAY] = MOMENT_DAY,
    };

    return fields[datatype];
}

bool
xsd_take_character(RdfText *rest, char expected)
{
    if (rest->length == 0 || rest->data[0] != expected)
        return false;
    *rest = rdf_text_after(*rest, 1);
    return true;
}

/* Returns how many digits there were. A huge value stops growing. */
int
xsd_take_digits(RdfText *rest, int64 *value)
{
    int count = 0;

    for (*value = 0; count < rest->length && isdigit((uint8) rest->data[count]); count++)
        *value = Min(*value * 10 + (rest->data[count] - '0'), DIGITS_CEILING);
    *rest = rdf_text_after(*rest, count);
    return count;
}

/* Takes a point and digits, if there is a point. Digits past the ninth are dropped. */
bool
xsd_take_fraction(RdfText *rest, int32 *nanos)
{
    *nanos = 0;
    if (!xsd_take_character(rest, '.'))
        return true;

    const char *digits = rest->data;
    int64 ignored;
    int count = xsd_take_digits(rest, &ignored);
    for (int i = 0; i < 9; i++)
        *nanos = *nanos * 10 + (i < count ? digits[i] - '0' : 0);
    return count > 0;
}

void
xsd_append_fraction(StringInfo out, int32 nanos)
{
    int width = 9;

    if (nanos == 0)
        return;
    for (; nanos % 10 == 0; width--)
        nanos /= 10;
    appendStringInfo(out, ".%0*d", width, nanos);
}

/* Takes two digits, after a separator unless that is zero. */
static bool
take_field(RdfText *rest, char separator, int *field)
{
    int64 value;

    if ((separator && !xsd_take_character(rest, separator)) || xsd_take_digits(rest, &value) != 2)
        return false;
    *field = (int) value;
    return true;
}

static bool
take_year(RdfText *rest, int64 *year)
{
    bool negative = xsd_take_character(rest, '-');
    const char *digits = rest->data;
    int count = xsd_take_digits(rest, year);

    *year = negative ? -*year : *year;
    return count == 4 || (count > 4 && digits[0] != '0');
}

/* A missing year or month leaves its hyphen behind, as in "--12-25" and "---25". */
static bool
take_date(RdfText *rest, int fields, CivilTime *civil)
{
    return (fields & MOMENT_YEAR ? take_year(rest, &civil->year) : xsd_take_character(rest, '-')) &&
           (fields & MOMENT_MONTH ? take_field(rest, '-', &civil->month)
                                  : !(fields & MOMENT_DAY) || xsd_take_character(rest, '-')) &&
           (!(fields & MOMENT_DAY) || take_field(rest, '-', &civil->day));
}

static bool
take_time(RdfText *rest, char separator, CivilTime *civil)
{
    return take_field(rest, separator, &civil->hour) && take_field(rest, ':', &civil->minute) &&
           take_field(rest, ':', &civil->second) && xsd_take_fraction(rest, &civil->nanos);
}

static bool
take_zone(RdfText *rest, int32 *offset)
{
    if (xsd_take_character(rest, 'Z'))
        return true;

    char sign = rest->data[0] == '-' ? '-' : '+';
    int hours;
    int minutes;
    if (!take_field(rest, sign, &hours) || !take_field(rest, ':', &minutes))
        return false;
    *offset = (hours * SECS_PER_HOUR + minutes * SECS_PER_MINUTE) * (sign == '-' ? -1 : 1);
    return minutes < MINS_PER_HOUR && abs(*offset) <= XSD_MAX_ZONE_OFFSET;
}

/* Sets the fields that are not among those kept. */
static bool
from_fields(CivilTime civil, int kept, DateTime *start)
{
    if (!(kept & MOMENT_YEAR))
        civil.year = REFERENCE_YEAR;
    if (!(kept & MOMENT_MONTH))
        civil.month = kept & MOMENT_YEAR ? 1 : REFERENCE_MONTH;
    if (!(kept & MOMENT_DAY))
        civil.day = 1;
    if (!(kept & MOMENT_TIME))
        civil.hour = civil.minute = civil.second = civil.nanos = 0;
    return datetime_from_civil(&civil, start);
}

bool
xsd_moment_parse(RdfText spelling, RdfDatatype datatype, XsdMoment *moment)
{
    int fields = xsd_moment_fields(datatype);
    bool has_date = fields & MOMENT_DATE;
    CivilTime civil = {0};

    if ((has_date && !take_date(&spelling, fields, &civil)) ||
        ((fields & MOMENT_TIME) && !take_time(&spelling, has_date ? 'T' : 0, &civil)))
        return false;
    moment->has_zone = spelling.length > 0;
    if (moment->has_zone ? !take_zone(&spelling, &civil.offset) : datatype == XSD_DATE_TIME_STAMP)
        return false;

    bool ends_day =
        civil.hour == HOURS_PER_DAY && civil.minute == 0 && civil.second == 0 && civil.nanos == 0;
    if (ends_day)
        civil.hour = 0;
    return spelling.length == 0 && from_fields(civil, fields, &moment->start) &&
           (!ends_day || !has_date || datetime_add(&moment->start, SECS_PER_DAY, 0));
}

RdfText
xsd_zone_print(XsdMoment moment)
{
    int minutes = abs(moment.start.offset) / SECS_PER_MINUTE;

    if (minutes == 0)
        return rdf_text(moment.has_zone ? "Z" : "");
    return rdf_text(psprintf("%c%02d:%02d", moment.start.offset < 0 ? '-' : '+',
                             minutes / MINS_PER_HOUR, minutes % MINS_PER_HOUR));
}

RdfText
xsd_moment_print(XsdMoment moment, RdfDatatype datatype)
{
    int fields = xsd_moment_fields(datatype);
    CivilTime civil = datetime_to_civil(moment.start);
    StringInfoData out;

    initStringInfo(&out);
    if (fields & MOMENT_YEAR)
        appendStringInfo(&out, "%s%04d", civil.year < 0 ? "-" : "", abs((int) civil.year));
    else if (fields & MOMENT_DATE)
        appendStringInfoString(&out, fields & MOMENT_MONTH ? "-" : "--");
    if (fields & MOMENT_MONTH)
        appendStringInfo(&out, "-%02d", civil.month);
    if (fields & MOMENT_DAY)
        appendStringInfo(&out, "-%02d", civil.day);
    if (fields & MOMENT_TIME)
    {
        appendStringInfo(&out, "%s%02d:%02d:%02d", fields & MOMENT_DATE ? "T" : "", civil.hour,
                         civil.minute, civil.second);
        xsd_append_fraction(&out, civil.nanos);
    }
    appendStringInfoString(&out, xsd_zone_print(moment).data);
    return (RdfText){out.data, out.len};
}

bool
xsd_moment_narrow(XsdMoment *moment, RdfDatatype datatype)
{
    return from_fields(datetime_to_civil(moment->start), xsd_moment_fields(datatype),
                       &moment->start);
}

static Comparison
compare_shifted(DateTime a, int shift, DateTime b)
{
    a.seconds += shift;

    int order = datetime_compare(a, b);
    return (order > 0) - (order < 0);
}

Comparison
xsd_moment_compare(XsdMoment a, XsdMoment b, RdfDatatype datatype)
{
    if (a.has_zone == b.has_zone || xsd_moment_fields(datatype) == (MOMENT_DATE | MOMENT_TIME))
        return compare_shifted(a.start, 0, b.start);

    Comparison earliest = compare_shifted(a.start, -XSD_MAX_ZONE_OFFSET, b.start);
    return earliest == compare_shifted(a.start, XSD_MAX_ZONE_OFFSET, b.start) ? earliest
                                                                              : COMPARISON_NONE;
}

bool
xsd_moment_add(XsdMoment *moment, XsdDuration duration, RdfDatatype datatype)
{
    return datetime_add_months(&moment->start, duration.months) &&
           datetime_add(&moment->start, duration.seconds, duration.nanos) &&
           xsd_moment_narrow(moment, datatype);
}

bool
xsd_moment_difference(XsdMoment a, XsdMoment b, XsdDuration *difference)
{
    return xsd_duration_make(0, a.start.seconds - b.start.seconds, a.start.nanos - b.start.nanos,
                             difference);
}
