/* times.c: SPARQL's functions on dates and times. */
#include "graticule.h"

#include "access/xact.h"

#include "sparql/functions/call.h"

typedef enum Field
{
    FIELD_YEAR,
    FIELD_MONTH,
    FIELD_DAY,
    FIELD_HOURS,
    FIELD_MINUTES,
    FIELD_SECONDS
} Field;

static bool
compute_now(const Call *call, Operand *result)
{
    XsdMoment now = {datetime_from_timestamp(GetCurrentStatementStartTimestamp()), true};

    return operand_set_moment(result, now, XSD_DATE_TIME);
}

static bool
compute_field(const Call *call, Operand *result)
{
    static const int needs[] = {MOMENT_YEAR, MOMENT_MONTH, MOMENT_DAY,
                                MOMENT_TIME, MOMENT_TIME,  MOMENT_TIME};
    const Operand *argument = &call->arguments[0];

    if (argument->type != OPERAND_MOMENT ||
        !(xsd_moment_fields(argument->term.datatype) & needs[call->variant]))
        return false;

    CivilTime civil = datetime_to_civil(argument->moment.start);
    if (call->variant == FIELD_SECONDS)
        return operand_set_number(
            result, xsd_decimal((int64) civil.second * NANOS_PER_SECOND + civil.nanos, 9));

    int64 values[] = {civil.year, civil.month, civil.day, civil.hour, civil.minute};
    return operand_set_number(result, xsd_integer(values[call->variant]));
}

static bool
compute_timezone(const Call *call, Operand *result)
{
    const Operand *argument = &call->arguments[0];

    return argument->type == OPERAND_MOMENT && argument->moment.has_zone &&
           operand_set_duration(result, (XsdDuration){.seconds = argument->moment.start.offset},
                                XSD_DAY_TIME_DURATION);
}

static bool
compute_tz(const Call *call, Operand *result)
{
    return call->arguments[0].type == OPERAND_MOMENT &&
           operand_set_string(result, xsd_zone_print(call->arguments[0].moment));
}

/* XPath's adjust-dateTime-to-timezone and its kin. A moment without a zone keeps its clock. */
static bool
compute_adjust(const Call *call, Operand *result)
{
    if (call->arguments[0].type != OPERAND_MOMENT || call->arguments[1].type != OPERAND_DURATION)
        return false;

    RdfDatatype datatype = call->arguments[0].term.datatype;
    XsdMoment moment = call->arguments[0].moment;
    XsdDuration zone = call->arguments[1].duration;
    if (zone.months != 0 || zone.nanos != 0 || zone.seconds % SECS_PER_MINUTE != 0 ||
        llabs(zone.seconds) > XSD_MAX_ZONE_OFFSET)
        return false;
    if (!moment.has_zone)
        moment.start.seconds -= zone.seconds;
    moment.start.offset = (int32) zone.seconds;
    moment.has_zone = true;
    return xsd_moment_narrow(&moment, datatype) && operand_set_moment(result, moment, datatype);
}

const SparqlFunction time_functions[] = {
    {"NOW", 0, 0, compute_now},
    {"YEAR", 1, 1, compute_field, FIELD_YEAR},
    {"MONTH", 1, 1, compute_field, FIELD_MONTH},
    {"DAY", 1, 1, compute_field, FIELD_DAY},
    {"HOURS", 1, 1, compute_field, FIELD_HOURS},
    {"MINUTES", 1, 1, compute_field, FIELD_MINUTES},
    {"SECONDS", 1, 1, compute_field, FIELD_SECONDS},
    {"TIMEZONE", 1, 1, compute_timezone},
    {"TZ", 1, 1, compute_tz},
    {"ADJUST", 2, 2, compute_adjust},
    {0},
};
