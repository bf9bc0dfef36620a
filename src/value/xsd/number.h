/* number.h: XSD's numbers, with XPath's promotion and arithmetic. */
#ifndef XSD_NUMBER_H
#define XSD_NUMBER_H

#include "utils/numeric.h"

#include "base/powers_of_ten.h"
#include "value/property/number.h"
#include "value/rdf/rdf_term.h"
#include "value/term.h"

/* An operation works in the later of its operands' types. */
typedef enum NumberType
{
    NUMBER_INTEGER,
    NUMBER_DECIMAL,
    NUMBER_FLOAT,
    NUMBER_DOUBLE
} NumberType;

/* An exact number is big if that is set, and otherwise digits / 10^scale, with scale up to 18. */
typedef struct XsdNumber
{
    NumberType type;
    int scale;
    union
    {
        int64 digits;
        double real; /* of a float or a double */
    };
    Numeric big;
} XsdNumber;

typedef enum Rounding
{
    ROUNDING_FLOOR,
    ROUNDING_CEILING,
    ROUNDING_NEAREST, /* halves go up */
    ROUNDING_TRUNCATE
} Rounding;

static inline bool
xsd_is_numeric(RdfDatatype datatype)
{
    return datatype >= XSD_DOUBLE && datatype <= XSD_UNSIGNED_BYTE;
}

static inline XsdNumber
xsd_integer(int64 value)
{
    return (XsdNumber){.type = NUMBER_INTEGER, .digits = value};
}

static inline XsdNumber
xsd_decimal(int64 digits, int scale)
{
    return (XsdNumber){.type = NUMBER_DECIMAL, .digits = digits, .scale = scale};
}

static inline XsdNumber
xsd_double(double value)
{
    return (XsdNumber){.type = NUMBER_DOUBLE, .real = value};
}

static inline bool
xsd_number_is_real(const XsdNumber *number)
{
    return number->type >= NUMBER_FLOAT;
}

static inline bool
term_is_inline_number(TermId id)
{
    return term_tag(id) >= TAG_INTEGER;
}

/* The value of an id for which term_is_inline_number holds. */
static inline XsdNumber
xsd_number_of_id(TermId id)
{
    switch (term_tag(id))
    {
        case TAG_INTEGER:
            return xsd_integer(term_integer(id));
        case TAG_DECIMAL:
            return xsd_decimal(term_decimal_millionths(id), TERM_DECIMAL_MAX_SCALE);
        case TAG_FLOAT:
            return (XsdNumber){.type = NUMBER_FLOAT, .real = term_float(id)};
        default:
            return xsd_double(term_double(id));
    }
}

/* Spelling (xsd_number_text.c). */

/* False if the spelling is not one of the numeric datatype's, or its value is out of range. */
extern bool xsd_number_parse(RdfText spelling, RdfDatatype datatype, XsdNumber *number);

/* As XPath casts a number to a string: 1, 1.5 and 1.0E6. In the current memory context. */
extern RdfText xsd_number_print(const XsdNumber *number);

/* The same into XSD_INLINE_LENGTH bytes, except that a fixed-point number keeps its scale. */
extern RdfText xsd_real_spell(double value, bool single, char *buffer);
extern RdfText xsd_fixed_spell(int64 digits, int scale, char *buffer);

extern RdfDatatype xsd_number_datatype(const XsdNumber *number);

/* Arithmetic (xsd_number.c). What returns bool is false on overflow and division by zero. */

/* An exact number from a Numeric; false if that is NULL. */
extern bool xsd_number_from_numeric(Numeric value, NumberType type, XsdNumber *number);

/* Drops the zeros that end the fraction of an exact number that is not big. */
extern XsdNumber xsd_number_trim(XsdNumber number);

extern bool xsd_number_calculate(Arithmetic operation, const XsdNumber *a, const XsdNumber *b,
                                 XsdNumber *result);

/* In the common type, as SPARQL's operators compare. */
extern Comparison xsd_number_compare(const XsdNumber *a, const XsdNumber *b);

/* A transitive order, which promotion does not give. NaN comes first. */
extern int xsd_number_order(const XsdNumber *a, const XsdNumber *b);

/* -1, 0 or 1; NaN gives 0. */
extern int xsd_number_sign(const XsdNumber *number);

extern XsdNumber xsd_number_negate(const XsdNumber *number);
extern bool xsd_number_round(const XsdNumber *number, Rounding rounding, XsdNumber *result);
extern double xsd_number_to_double(const XsdNumber *number);

/* XPath's cast. NaN and the infinities have no exact value. */
extern bool xsd_number_cast(const XsdNumber *number, NumberType type, XsdNumber *result);

#endif
