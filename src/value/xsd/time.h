/* time.h: XSD's dates, times and durations, to the nanosecond. */
#ifndef XSD_TIME_H
#define XSD_TIME_H

#include "value/property/value.h"
#include "value/rdf/rdf_term.h"
#include "value/scalar/calendar.h"

/* The instant at which a date, a time or a part of a date starts. Without a zone it is as in UTC.
 */
typedef struct XsdMoment
{
    DateTime start;
    bool has_zone;
} XsdMoment;

/* Months and seconds never have opposite signs, and nanos has the sign of seconds. */
typedef struct XsdDuration
{
    int64 months;
    int64 seconds;
    int32 nanos;
} XsdDuration;

#define XSD_MAX_ZONE_OFFSET (14 * SECS_PER_HOUR)

/* The fields that a datatype's spelling has. */
#define MOMENT_YEAR 1
#define MOMENT_MONTH 2
#define MOMENT_DAY 4
#define MOMENT_TIME 8

static inline bool
xsd_is_moment(RdfDatatype datatype)
{
    return datatype >= XSD_DATE_TIME && datatype <= XSD_G_DAY;
}

static inline bool
xsd_is_duration(RdfDatatype datatype)
{
    return datatype >= XSD_DURATION && datatype <= XSD_DAY_TIME_DURATION;
}

/* Moments (xsd_moment.c). What returns bool is false for a bad spelling or a result out of range.
 */

extern int xsd_moment_fields(RdfDatatype datatype);
extern bool xsd_moment_parse(RdfText spelling, RdfDatatype datatype, XsdMoment *moment);
extern RdfText xsd_moment_print(XsdMoment moment, RdfDatatype datatype);

/* "Z", "-05:00", or nothing for a moment without a zone. */
extern RdfText xsd_zone_print(XsdMoment moment);

/* Drops the fields that a datatype lacks. */
extern bool xsd_moment_narrow(XsdMoment *moment, RdfDatatype datatype);

/*
 * Compares two moments of one datatype. A dateTime without a zone is in UTC, since SPARQL's
 * operators assume a zone. The other types follow XSD, where it may be in any: the result is
 * COMPARISON_NONE when that matters.
 */
extern Comparison xsd_moment_compare(XsdMoment a, XsdMoment b, RdfDatatype datatype);

extern bool xsd_moment_add(XsdMoment *moment, XsdDuration duration, RdfDatatype datatype);
extern bool xsd_moment_difference(XsdMoment a, XsdMoment b, XsdDuration *difference);

/* Durations (xsd_duration.c). */

/* Carries between nanos and seconds. False if too long, or if months and seconds pull apart. */
extern bool xsd_duration_make(int64 months, int64 seconds, int64 nanos, XsdDuration *duration);

extern bool xsd_duration_parse(RdfText spelling, RdfDatatype datatype, XsdDuration *duration);
extern RdfText xsd_duration_print(XsdDuration duration, RdfDatatype datatype);

/* COMPARISON_NONE when the answer depends on which months are meant, as for P1M and P30D. */
extern Comparison xsd_duration_compare(XsdDuration a, XsdDuration b);

static inline XsdDuration
xsd_duration_negate(XsdDuration duration)
{
    return (XsdDuration){-duration.months, -duration.seconds, -duration.nanos};
}

/* Shared by the two files: a reader that moves along a text, and the fraction of a second. */
extern bool xsd_take_character(RdfText *rest, char expected);
extern int xsd_take_digits(RdfText *rest, int64 *value);
extern bool xsd_take_fraction(RdfText *rest, int32 *nanos);
extern void xsd_append_fraction(StringInfo out, int32 nanos);

#endif
