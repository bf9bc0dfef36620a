/* number.c: arithmetic on XSD's numbers, in machine words while they fit. */
#include "graticule.h"

#include "common/int.h"

#include "value/scalar/decimal.h"
#include "value/xsd/number.h"

#define MAX_SMALL_SCALE 18

/* A quotient is cut off after this many digits, or as many as its dividend has. */
#define DIVISION_SCALE 18

/* Integers up to this are doubles, so dividing one by a power of ten rounds only once. */
#define MAX_EXACT_DOUBLE (INT64CONST(1) << 53)

static Numeric
to_numeric(const XsdNumber *number)
{
    return number->big != NULL ? number->big : decimal_from_scaled(number->digits, number->scale);
}

bool
xsd_number_from_numeric(Numeric value, NumberType type, XsdNumber *number)
{
    if (value == NULL)
        return false;
    value = decimal_trim(value);

    int scale = decimal_scale(value);
    int64 digits;
    if (scale <= MAX_SMALL_SCALE && decimal_to_scaled(value, scale, &digits))
        *number = (XsdNumber){.type = type, .digits = digits, .scale = scale};
    else
        *number = (XsdNumber){.type = type, .big = value};
    return true;
}

XsdNumber
xsd_number_trim(XsdNumber number)
{
    for (; number.scale > 0 && number.digits % 10 == 0; number.scale--)
        number.digits /= 10;
    return number;
}

double
xsd_number_to_double(const XsdNumber *number)
{
    if (xsd_number_is_real(number))
        return number->real;
    if (number->big == NULL && (number->scale == 0 || (number->digits >= -MAX_EXACT_DOUBLE &&
                                                       number->digits <= MAX_EXACT_DOUBLE)))
        return (double) number->digits / (double) powers_of_ten[number->scale];
    return decimal_to_double(to_numeric(number));
}

/* The number as a float or a double. */
static double
to_real(const XsdNumber *number, NumberType type)
{
    if (type == NUMBER_DOUBLE)
        return xsd_number_to_double(number);
    if (xsd_number_is_real(number))
        return (float) number->real;
    if (number->big == NULL && number->scale == 0)
        return (float) number->digits;
    return decimal_to_float(to_numeric(number));
}

/* Gives two exact numbers one scale, unless that takes more than a word. */
static bool
align(const XsdNumber *a, const XsdNumber *b, int64 *left, int64 *right)
{
    int scale = Max(a->scale, b->scale);

    return a->big == NULL && b->big == NULL &&
           !pg_mul_s64_overflow(a->digits, powers_of_ten[scale - a->scale], left) &&
           !pg_mul_s64_overflow(b->digits, powers_of_ten[scale - b->scale], right);
}

/* Succeeds when the quotient ends within a word. */
static bool
divide_small(int64 left, int64 right, XsdNumber *result)
{
    if (right == 0 || left == PG_INT64_MIN)
        return false;
    for (result->scale = 0; left % right != 0; result->scale++)
        if (result->scale == MAX_SMALL_SCALE || pg_mul_s64_overflow(left, 10, &left))
            return false;
    result->digits = left / right;
    return true;
}

static bool
calculate_small(Arithmetic operation, const XsdNumber *a, const XsdNumber *b, XsdNumber *result)
{
    int64 left;
    int64 right;

    if (operation == ARITHMETIC_MULTIPLY)
    {
        result->scale = a->scale + b->scale;
        return a->big == NULL && b->big == NULL && result->scale <= MAX_SMALL_SCALE &&
               !pg_mul_s64_overflow(a->digits, b->digits, &result->digits);
    }
    if (!align(a, b, &left, &right))
        return false;
    result->scale = Max(a->scale, b->scale);
    if (operation == ARITHMETIC_ADD)
        return !pg_add_s64_overflow(left, right, &result->digits);
    if (operation == ARITHMETIC_SUBTRACT)
        return !pg_sub_s64_overflow(left, right, &result->digits);
    return divide_small(left, right, result);
}

static Numeric
calculate_big(Arithmetic operation, Numeric a, Numeric b)
{
    switch (operation)
    {
        case ARITHMETIC_ADD:
            return decimal_add(a, b);
        case ARITHMETIC_SUBTRACT:
            return decimal_subtract(a, b);
        case ARITHMETIC_MULTIPLY:
            return decimal_multiply(a, b);
        default:
            return decimal_divide(a, b, Max(DIVISION_SCALE, decimal_scale(decimal_trim(a))));
    }
}

bool
xsd_number_calculate(Arithmetic operation, const XsdNumber *a, const XsdNumber *b,
                     XsdNumber *result)
{
    XsdNumber value = {.type = Max(a->type, b->type)};

    if (operation == ARITHMETIC_DIVIDE)
        value.type = Max(value.type, NUMBER_DECIMAL);
    if (xsd_number_is_real(&value))
    {
        /* A double has digits enough that rounding twice gives the float operation's result. */
        value.real = real_calculate(operation, to_real(a, value.type), to_real(b, value.type));
        value.real = to_real(&value, value.type);
    }
    else if (!calculate_small(operation, a, b, &value))
        return xsd_number_from_numeric(calculate_big(operation, to_numeric(a), to_numeric(b)),
                                       value.type, result);
    *result = value;
    return true;
}

static Comparison
compare_reals(double a, double b)
{
    return isunordered(a, b) ? COMPARISON_NONE : (a > b) - (a < b);
}

Comparison
xsd_number_compare(const XsdNumber *a, const XsdNumber *b)
{
    NumberType type = Max(a->type, b->type);
    int64 left;
    int64 right;

    if (type >= NUMBER_FLOAT)
        return compare_reals(to_real(a, type), to_real(b, type));
    if (align(a, b, &left, &right))
        return (left > right) - (left < right);

    int order = decimal_compare(to_numeric(a), to_numeric(b));
    return (order > 0) - (order < 0);
}

int
xsd_number_order(const XsdNumber *a, const XsdNumber *b)
{
    double left = xsd_number_to_double(a);
    double right = xsd_number_to_double(b);

    if (isunordered(left, right))
        return (isnan(right) != 0) - (isnan(left) != 0);
    if (left != right)
        return compare_reals(left, right);
    if (xsd_number_is_real(a) && xsd_number_is_real(b))
        return 0;

    /* Among numbers that round to one double, that double stands for its shortest decimal. */
    XsdNumber exact_a = xsd_number_is_real(a) ? xsd_double(left) : *a;
    XsdNumber exact_b = xsd_number_is_real(b) ? xsd_double(right) : *b;
    bool a_is_finite = xsd_number_cast(&exact_a, NUMBER_DECIMAL, &exact_a);
    bool b_is_finite = xsd_number_cast(&exact_b, NUMBER_DECIMAL, &exact_b);
    if (!a_is_finite || !b_is_finite)
        return (b_is_finite - a_is_finite) * (left > 0 ? 1 : -1);
    return xsd_number_compare(&exact_a, &exact_b);
}

int
xsd_number_sign(const XsdNumber *number)
{
    if (xsd_number_is_real(number))
        return (number->real > 0) - (number->real < 0);
    if (number->big != NULL)
        return decimal_sign(number->big);
    return (number->digits > 0) - (number->digits < 0);
}

XsdNumber
xsd_number_negate(const XsdNumber *number)
{
    XsdNumber result = *number;

    if (xsd_number_is_real(number))
        result.real = -number->real;
    else if (number->big == NULL && number->digits != PG_INT64_MIN)
        result.digits = -number->digits;
    else
        xsd_number_from_numeric(decimal_negate(to_numeric(number)), number->type, &result);
    return result;
}

static double
round_real(double value, Rounding rounding)
{
    switch (rounding)
    {
        case ROUNDING_FLOOR:
            return floor(value);
        case ROUNDING_CEILING:
            return ceil(value);
        case ROUNDING_NEAREST:
            return copysign(value - floor(value) >= 0.5 ? ceil(value) : floor(value), value);
        default:
            return trunc(value);
    }
}

static int64
round_small(const XsdNumber *number, Rounding rounding)
{
    int64 unit = powers_of_ten[number->scale];
    int64 whole = number->digits / unit;
    int64 fraction = number->digits % unit;

    switch (rounding)
    {
        case ROUNDING_FLOOR:
            return whole - (fraction < 0);
        case ROUNDING_CEILING:
            return whole + (fraction > 0);
        case ROUNDING_NEAREST:
            return whole + (2 * fraction >= unit) - (2 * fraction < -unit);
        default:
            return whole;
    }
}

static Numeric
round_big(Numeric value, Rounding rounding)
{
    switch (rounding)
    {
        case ROUNDING_FLOOR:
            return decimal_floor(value);
        case ROUNDING_CEILING:
            return decimal_ceiling(value);
        case ROUNDING_NEAREST:
            value = decimal_add(value, decimal_from_scaled(5, 1));
            return value == NULL ? NULL : decimal_floor(value);
        default:
            return decimal_truncate(value, 0);
    }
}

bool
xsd_number_round(const XsdNumber *number, Rounding rounding, XsdNumber *result)
{
    if (number->big != NULL)
        return xsd_number_from_numeric(round_big(number->big, rounding), number->type, result);
    if (xsd_number_is_real(number))
        *result = (XsdNumber){.type = number->type, .real = round_real(number->real, rounding)};
    else
        *result = (XsdNumber){.type = number->type, .digits = round_small(number, rounding)};
    return true;
}

bool
xsd_number_cast(const XsdNumber *number, NumberType type, XsdNumber *result)
{
    XsdNumber value = *number;

    if (type >= NUMBER_FLOAT)
        value = xsd_double(to_real(number, type));
    else if (xsd_number_is_real(number))
    {
        if (!isfinite(number->real))
            return false;
        xsd_number_from_numeric(number->type == NUMBER_FLOAT ? decimal_from_float(number->real)
                                                             : decimal_from_double(number->real),
                                NUMBER_DECIMAL, &value);
    }
    if (type == NUMBER_INTEGER && !xsd_number_round(&value, ROUNDING_TRUNCATE, &value))
        return false;
    value.type = type;
    *result = value;
    return true;
}
