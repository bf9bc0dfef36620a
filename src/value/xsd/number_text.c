/* number_text.c: reads and prints the spellings of XSD's numbers. */
#include "graticule.h"

#include "utils/builtins.h"

#include "value/scalar/decimal.h"
#include "value/scalar/real.h"
#include "value/xsd/inline.h"
#include "value/xsd/number.h"

/* So many digits always fit an int64. */
#define SMALL_DIGITS 18

/* XPath prints a real with an exponent outside this range of them. */
#define MIN_PLAIN_EXPONENT (-6)
#define MAX_PLAIN_EXPONENT 5

#define NO_MINIMUM (-HUGE_VAL)
#define NO_MAXIMUM HUGE_VAL

/* Each type's values lie in [first, past). As powers of two, the bounds are exact. */
static const struct
{
    double first;
    double past;
} integer_ranges[] = {
    [XSD_LONG] = {-0x1p63, 0x1p63},
    [XSD_INT] = {-0x1p31, 0x1p31},
    [XSD_SHORT] = {-0x1p15, 0x1p15},
    [XSD_BYTE] = {-0x1p7, 0x1p7},
    [XSD_NON_NEGATIVE_INTEGER] = {0, NO_MAXIMUM},
    [XSD_POSITIVE_INTEGER] = {1, NO_MAXIMUM},
    [XSD_NON_POSITIVE_INTEGER] = {NO_MINIMUM, 1},
    [XSD_NEGATIVE_INTEGER] = {NO_MINIMUM, 0},
    [XSD_UNSIGNED_LONG] = {0, 0x1p64},
    [XSD_UNSIGNED_INT] = {0, 0x1p32},
    [XSD_UNSIGNED_SHORT] = {0, 0x1p16},
    [XSD_UNSIGNED_BYTE] = {0, 0x1p8},
};

static bool
is_below(const XsdNumber *integer, double bound)
{
    if (isinf(bound))
        return bound > 0;
    if (integer->big == NULL)
        return bound >= 0x1p63 || integer->digits < (int64) bound;

    /* A big integer is beyond an int64, so only the bound of unsignedLong can lie past it. */
    if (decimal_sign(integer->big) < 0 || bound < 0x1p64)
        return decimal_sign(integer->big) < 0;

    Numeric root = decimal_from_scaled((int64) sqrt(bound), 0);
    return decimal_compare(integer->big, decimal_multiply(root, root)) < 0;
}

static bool
parse_exact(RdfText spelling, NumberType type, XsdNumber *number)
{
    bool negative = spelling.length > 0 && spelling.data[0] == '-';
    bool after_point = false;
    int count = 0;

    *number = (XsdNumber){.type = type};
    for (int i = negative || (spelling.length > 0 && spelling.data[0] == '+'); i < spelling.length;
         i++)
    {
        char c = spelling.data[i];

        if (c == '.' && !after_point && type == NUMBER_DECIMAL)
            after_point = true;
        else if (c < '0' || c > '9')
            return false;
        else if (++count <= SMALL_DIGITS)
        {
            number->digits = number->digits * 10 + (negative ? '0' - c : c - '0');
            number->scale += after_point;
        }
    }
    if (count > SMALL_DIGITS)
        return xsd_number_from_numeric(decimal_parse(spelling.data, spelling.length), type, number);
    return count > 0;
}

static bool
parse_real(RdfText spelling, NumberType type, XsdNumber *number)
{
    static const struct
    {
        const char *name;
        double value;
    } named[] = {{"INF", HUGE_VAL}, {"+INF", HUGE_VAL}, {"-INF", -HUGE_VAL}, {"NaN", NAN}};

    *number = (XsdNumber){.type = type};
    if (real_parse(spelling.data, spelling.length, type == NUMBER_FLOAT, &number->real))
        return true;
    for (size_t i = 0; i < lengthof(named); i++)
        if (rdf_text_equal(spelling, rdf_text(named[i].name)))
        {
            number->real = named[i].value;
            return true;
        }
    return false;
}

bool
xsd_number_parse(RdfText spelling, RdfDatatype datatype, XsdNumber *number)
{
    switch (datatype)
    {
        case XSD_DOUBLE:
            return parse_real(spelling, NUMBER_DOUBLE, number);
        case XSD_FLOAT:
            return parse_real(spelling, NUMBER_FLOAT, number);
        case XSD_DECIMAL:
            return parse_exact(spelling, NUMBER_DECIMAL, number);
        case XSD_INTEGER:
            return parse_exact(spelling, NUMBER_INTEGER, number);
        default:
            return parse_exact(spelling, NUMBER_INTEGER, number) &&
                   !is_below(number, integer_ranges[datatype].first) &&
                   is_below(number, integer_ranges[datatype].past);
    }
}

RdfText
xsd_real_spell(double value, bool single, char *buffer)
{
    if (isnan(value))
        return RDF_TEXT("NaN");
    if (isinf(value))
        return value > 0 ? RDF_TEXT("INF") : RDF_TEXT("-INF");

    /* The buffer has room for any real, so the StringInfo never tries to grow it. */
    StringInfoData out = {.data = buffer, .maxlen = XSD_INLINE_LENGTH};
    RealDigits digits = real_digits(value, single);
    if (digits.exponent >= MIN_PLAIN_EXPONENT && digits.exponent <= MAX_PLAIN_EXPONENT)
        real_print_plain(&out, &digits);
    else
        real_print_scientific(&out, &digits);
    return (RdfText){buffer, out.len};
}

RdfText
xsd_fixed_spell(int64 digits, int scale, char *buffer)
{
    if (scale == 0)
        return (RdfText){buffer, pg_lltoa(digits, buffer)};

    uint64 magnitude = digits < 0 ? -(uint64) digits : (uint64) digits;
    char *end = buffer;
    if (digits < 0)
        *end++ = '-';
    end += pg_ulltoa_n(magnitude / powers_of_ten[scale], end);

    /* The leading 1 keeps the fraction's zeros, and then gives way to the point. */
    int length = pg_ulltoa_n(magnitude % powers_of_ten[scale] + powers_of_ten[scale], end);
    *end = '.';
    return (RdfText){buffer, (int) (end - buffer) + length};
}

RdfText
xsd_number_print(const XsdNumber *number)
{
    if (number->big != NULL)
        return rdf_text(decimal_to_cstring(number->big));

    char *buffer = palloc(XSD_INLINE_LENGTH);
    if (xsd_number_is_real(number))
        return xsd_real_spell(number->real, number->type == NUMBER_FLOAT, buffer);

    XsdNumber trimmed = xsd_number_trim(*number);
    return xsd_fixed_spell(trimmed.digits, trimmed.scale, buffer);
}

RdfDatatype
xsd_number_datatype(const XsdNumber *number)
{
    static const RdfDatatype datatypes[] = {XSD_INTEGER, XSD_DECIMAL, XSD_FLOAT, XSD_DOUBLE};

    return datatypes[number->type];
}
