/* inline.c: decides which literals sit in an id, and spells them again. */
#include "graticule.h"

#include "common/int.h"

#include "value/xsd/inline.h"

static const RdfDatatype width_datatypes[] = {
    [WIDTH_UNBOUNDED] = XSD_INTEGER, [WIDTH_BYTE] = XSD_BYTE, [WIDTH_SHORT] = XSD_SHORT,
    [WIDTH_INT] = XSD_INT,           [WIDTH_LONG] = XSD_LONG,
};

/* The id of a number with the scale that it has, which may be more than it needs. */
static TermId
number_id(const XsdNumber *number, IntegerWidth width)
{
    int64 millionths;

    if (number->big != NULL)
        return TERM_NONE;
    switch (number->type)
    {
        case NUMBER_INTEGER:
            return term_from_integer(number->digits, width);
        case NUMBER_DECIMAL:
            if (number->scale > TERM_DECIMAL_MAX_SCALE ||
                pg_mul_s64_overflow(number->digits,
                                    powers_of_ten[TERM_DECIMAL_MAX_SCALE - number->scale],
                                    &millionths))
                return TERM_NONE;
            return term_from_decimal(millionths, number->scale);
        case NUMBER_FLOAT:
            return term_from_float((float) number->real);
        default:
            return term_from_double(number->real);
    }
}

TermId
xsd_inline_number(const XsdNumber *number)
{
    XsdNumber trimmed = xsd_number_trim(*number);

    return number_id(&trimmed, WIDTH_UNBOUNDED);
}

TermId
xsd_inline_id(RdfText spelling, RdfDatatype datatype)
{
    IntegerWidth width = WIDTH_UNBOUNDED;
    char buffer[XSD_INLINE_LENGTH];
    XsdNumber number;
    TermId id = TERM_NONE;

    for (int i = 0; i < (int) lengthof(width_datatypes); i++)
        if (width_datatypes[i] == datatype)
            width = i;
    if (datatype == XSD_BOOLEAN)
        id = term_from_boolean(spelling.length == strlen("true"));
    else if (xsd_is_numeric(datatype) && spelling.length < XSD_INLINE_LENGTH &&
             xsd_number_parse(spelling, datatype, &number))
        id = number_id(&number, width);
    if (id == TERM_NONE)
        return TERM_NONE;

    RdfTerm again = xsd_inline_literal(id, buffer);
    return again.datatype == datatype && rdf_text_equal(again.text, spelling) ? id : TERM_NONE;
}

RdfDatatype
xsd_inline_datatype(TermId id)
{
    TermTag tag = term_tag(id);

    if (tag == TAG_INTEGER && term_integer_width(id) <= WIDTH_LONG)
        return width_datatypes[term_integer_width(id)];
    if (tag == TAG_DECIMAL && term_decimal_scale(id) <= TERM_DECIMAL_MAX_SCALE)
        return XSD_DECIMAL;
    if (tag == TAG_DOUBLE || tag == TAG_FLOAT)
        return tag == TAG_DOUBLE ? XSD_DOUBLE : XSD_FLOAT;
    if (tag != TAG_BOOLEAN)
        fail(ERRCODE_DATA_CORRUPTED, "term %llu is damaged", (unsigned long long) id);
    return XSD_BOOLEAN;
}

RdfTerm
xsd_inline_literal(TermId id, char *spelling)
{
    RdfDatatype datatype = xsd_inline_datatype(id);
    int scale = term_decimal_scale(id);

    switch (datatype)
    {
        case XSD_BOOLEAN:
            return rdf_literal(term_payload(id) ? RDF_TEXT("true") : RDF_TEXT("false"), datatype);
        case XSD_DOUBLE:
            return rdf_literal(xsd_real_spell(term_double(id), false, spelling), datatype);
        case XSD_FLOAT:
            return rdf_literal(xsd_real_spell(term_float(id), true, spelling), datatype);
        case XSD_DECIMAL:
        {
            int64 unit = powers_of_ten[TERM_DECIMAL_MAX_SCALE - scale];
            int64 digits = term_decimal_millionths(id) / unit;

            return rdf_literal(xsd_fixed_spell(digits, scale, spelling), datatype);
        }
        default:
            return rdf_literal(xsd_fixed_spell(term_integer(id), 0, spelling), datatype);
    }
}
