/* casts.c: the XSD constructor functions, by XPath's rules for casting. */
#include "graticule.h"

#include "sparql/functions/call.h"

/* Forgets how a value was spelt, so that operand_text gives the canonical spelling. */
static void
forget_spelling(Operand *operand)
{
    if (operand->type == OPERAND_NUMBER)
        operand_set_number(operand, operand->number);
    else if (operand->type >= OPERAND_BOOLEAN)
        operand_set_value(operand, operand->type, operand->term.datatype);
}

static bool
is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

/* Reads a string as a value of the target type, in place. Other operands stay as they are. */
static Operand *
cast_source(const Call *call)
{
    Operand *source = &call->arguments[0];

    if (source->type != OPERAND_STRING)
        return source;

    RdfText text = source->term.text;
    while (text.length > 0 && is_space(text.data[0]))
        text = rdf_text_after(text, 1);
    while (text.length > 0 && is_space(text.data[text.length - 1]))
        text.length--;
    operand_set_term(source, rdf_literal(text, call->variant));
    return source;
}

static bool
cast_to_string(const Call *call, Operand *result)
{
    Operand *source = &call->arguments[0];

    forget_spelling(source);
    return source->type >= OPERAND_IRI && operand_set_string(result, operand_text(source));
}

static bool
cast_to_boolean(const Call *call, Operand *result)
{
    Operand *source = cast_source(call);

    return (source->type == OPERAND_BOOLEAN || source->type == OPERAND_NUMBER) &&
           operand_set_boolean(result, operand_truth(call->graph, source) == TRUTH_TRUE);
}

static bool
cast_to_number(const Call *call, Operand *result)
{
    RdfDatatype target = call->variant;
    NumberType type = target == XSD_DOUBLE    ? NUMBER_DOUBLE
                      : target == XSD_FLOAT   ? NUMBER_FLOAT
                      : target == XSD_DECIMAL ? NUMBER_DECIMAL
                                              : NUMBER_INTEGER;
    Operand *source = cast_source(call);
    XsdNumber number;

    if (source->type == OPERAND_BOOLEAN)
        operand_set_number(source, xsd_integer(source->boolean));
    if (source->type != OPERAND_NUMBER || !xsd_number_cast(&source->number, type, &number))
        return false;
    if (target == xsd_number_datatype(&number))
        return operand_set_number(result, number);

    /* Reading it again checks the range of a type derived from xsd:integer. */
    operand_set_term(result, rdf_literal(xsd_number_print(&number), target));
    return result->type == OPERAND_NUMBER;
}

static bool
cast_to_moment(const Call *call, Operand *result)
{
    RdfDatatype target = call->variant;
    Operand *source = cast_source(call);

    if (source->type != OPERAND_MOMENT)
        return false;

    /* A dateTime gives any type, and a date any but a time. */
    int has = xsd_moment_fields(source->term.datatype);
    XsdMoment moment = source->moment;
    bool is_allowed = has == xsd_moment_fields(target) || has == xsd_moment_fields(XSD_DATE_TIME) ||
                      (source->term.datatype == XSD_DATE && target != XSD_TIME);
    return is_allowed && (moment.has_zone || target != XSD_DATE_TIME_STAMP) &&
           xsd_moment_narrow(&moment, target) && operand_set_moment(result, moment, target);
}

static bool
cast_to_duration(const Call *call, Operand *result)
{
    Operand *source = cast_source(call);

    if (source->type != OPERAND_DURATION)
        return false;

    XsdDuration duration = source->duration;
    if (call->variant == XSD_YEAR_MONTH_DURATION)
        duration = (XsdDuration){.months = duration.months};
    else if (call->variant == XSD_DAY_TIME_DURATION)
        duration.months = 0;
    return operand_set_duration(result, duration, call->variant);
}

const SparqlFunction cast_functions[] = {
    {XSD_NAMESPACE "string", 1, 1, cast_to_string, XSD_STRING},
    {XSD_NAMESPACE "boolean", 1, 1, cast_to_boolean, XSD_BOOLEAN},
    {XSD_NAMESPACE "double", 1, 1, cast_to_number, XSD_DOUBLE},
    {XSD_NAMESPACE "float", 1, 1, cast_to_number, XSD_FLOAT},
    {XSD_NAMESPACE "decimal", 1, 1, cast_to_number, XSD_DECIMAL},
    {XSD_NAMESPACE "integer", 1, 1, cast_to_number, XSD_INTEGER},
    {XSD_NAMESPACE "long", 1, 1, cast_to_number, XSD_LONG},
    {XSD_NAMESPACE "int", 1, 1, cast_to_number, XSD_INT},
    {XSD_NAMESPACE "short", 1, 1, cast_to_number, XSD_SHORT},
    {XSD_NAMESPACE "byte", 1, 1, cast_to_number, XSD_BYTE},
    {XSD_NAMESPACE "nonNegativeInteger", 1, 1, cast_to_number, XSD_NON_NEGATIVE_INTEGER},
    {XSD_NAMESPACE "positiveInteger", 1, 1, cast_to_number, XSD_POSITIVE_INTEGER},
    {XSD_NAMESPACE "nonPositiveInteger", 1, 1, cast_to_number, XSD_NON_POSITIVE_INTEGER},
    {XSD_NAMESPACE "negativeInteger", 1, 1, cast_to_number, XSD_NEGATIVE_INTEGER},
    {XSD_NAMESPACE "unsignedLong", 1, 1, cast_to_number, XSD_UNSIGNED_LONG},
    {XSD_NAMESPACE "unsignedInt", 1, 1, cast_to_number, XSD_UNSIGNED_INT},
    {XSD_NAMESPACE "unsignedShort", 1, 1, cast_to_number, XSD_UNSIGNED_SHORT},
    {XSD_NAMESPACE "unsignedByte", 1, 1, cast_to_number, XSD_UNSIGNED_BYTE},
    {XSD_NAMESPACE "dateTime", 1, 1, cast_to_moment, XSD_DATE_TIME},
    {XSD_NAMESPACE "dateTimeStamp", 1, 1, cast_to_moment, XSD_DATE_TIME_STAMP},
    {XSD_NAMESPACE "date", 1, 1, cast_to_moment, XSD_DATE},
    {XSD_NAMESPACE "time", 1, 1, cast_to_moment, XSD_TIME},
    {XSD_NAMESPACE "gYearMonth", 1, 1, cast_to_moment, XSD_G_YEAR_MONTH},
    {XSD_NAMESPACE "gYear", 1, 1, cast_to_moment, XSD_G_YEAR},
    {XSD_NAMESPACE "gMonthDay", 1, 1, cast_to_moment, XSD_G_MONTH_DAY},
    {XSD_NAMESPACE "gMonth", 1, 1, cast_to_moment, XSD_G_MONTH},
    {XSD_NAMESPACE "gDay", 1, 1, cast_to_moment, XSD_G_DAY},
    {XSD_NAMESPACE "duration", 1, 1, cast_to_duration, XSD_DURATION},
    {XSD_NAMESPACE "yearMonthDuration", 1, 1, cast_to_duration, XSD_YEAR_MONTH_DURATION},
    {XSD_NAMESPACE "dayTimeDuration", 1, 1, cast_to_duration, XSD_DAY_TIME_DURATION},
    {0},
};
