/* math.c: XPath's math: functions, and its rounding to a number of digits. */
#include "graticule.h"

#include <math.h>

#include "sparql/functions/call.h"

#define MATH_NAMESPACE "http://www.w3.org/2005/xpath-functions/math#"

/* Of a decimal, after the point. */
#define MOST_DIGITS 16383

static double
power_of_ten(double exponent)
{
    return pow(10, exponent);
}

/* By variant. C's results at the edges, such as log(0) and pow(-1, INF), are those of XPath. */
static double (*const of_one[])(double) = {exp, power_of_ten, log,  log10, sqrt, sin,
                                           cos, tan,          asin, acos,  atan};
static double (*const of_two[])(double, double) = {pow, atan2};

static bool
compute_real(const Call *call, Operand *result)
{
    double given[2] = {0};

    for (int i = 0; i < call->count; i++)
    {
        if (call->arguments[i].type != OPERAND_NUMBER)
            return false;
        given[i] = xsd_number_to_double(&call->arguments[i].number);
    }
    return operand_set_number(result, xsd_double(call->count == 0 ? M_PI
                                                 : call->count == 1
                                                     ? of_one[call->variant](given[0])
                                                     : of_two[call->variant](given[0], given[1])));
}

/* Multiplies by a power of ten, exactly. */
static bool
shift_point(XsdNumber *number, int places)
{
    const char *power = places == 0  ? "1"
                        : places > 0 ? psprintf("1%0*d", places, 0)
                                     : psprintf("0.%0*d", -places, 1);
    XsdNumber factor;

    return xsd_number_parse(rdf_text(power), XSD_DECIMAL, &factor) &&
           xsd_number_calculate(ARITHMETIC_MULTIPLY, number, &factor, number);
}

/* A half has gone up to rounded. This takes it down instead, if that is the even side. */
static bool
prefer_even(const XsdNumber *exact, XsdNumber *rounded)
{
    XsdNumber half = xsd_decimal(5, 1);
    XsdNumber rise;
    XsdNumber halved;
    XsdNumber whole;

    if (!xsd_number_calculate(ARITHMETIC_SUBTRACT, rounded, exact, &rise) ||
        !xsd_number_calculate(ARITHMETIC_MULTIPLY, rounded, &half, &halved) ||
        !xsd_number_round(&halved, ROUNDING_FLOOR, &whole))
        return false;
    return xsd_number_order(&rise, &half) != 0 || xsd_number_order(&halved, &whole) == 0 ||
           xsd_number_round(exact, ROUNDING_FLOOR, rounded);
}

/* XPath rounds a float or a double at its exact value, so 35.425e0 goes down. */
static bool
round_to_digits(XsdNumber given, int digits, bool is_to_even, XsdNumber *rounded)
{
    XsdNumber exact = given;
    XsdNumber whole;

    if (xsd_number_is_real(&given) &&
        !xsd_number_parse(rdf_text(psprintf("%.350f", given.real)), XSD_DECIMAL, &exact))
        return false;
    if (!shift_point(&exact, digits) || !xsd_number_round(&exact, ROUNDING_NEAREST, &whole) ||
        (is_to_even && !prefer_even(&exact, &whole)) || !shift_point(&whole, -digits) ||
        !xsd_number_cast(&whole, given.type, rounded))
        return false;
    if (xsd_number_is_real(&given))
        rounded->real = copysign(rounded->real, given.real);
    return true;
}

static bool
compute_round(const Call *call, Operand *result)
{
    const Operand *arguments = call->arguments;
    XsdNumber rounded;

    if (arguments[0].type != OPERAND_NUMBER ||
        (call->count == 2 &&
         (arguments[1].type != OPERAND_NUMBER || arguments[1].number.type != NUMBER_INTEGER)))
        return false;

    XsdNumber given = arguments[0].number;
    double digits = call->count == 2 ? xsd_number_to_double(&arguments[1].number) : 0;

    if (digits >= MOST_DIGITS || (xsd_number_is_real(&given) && !isfinite(given.real)))
        return operand_set_number(result, given);
    if (digits == 0 && !call->variant)
        return xsd_number_round(&given, ROUNDING_NEAREST, &rounded) &&
               operand_set_number(result, rounded);
    return round_to_digits(given, (int) Max(digits, -MOST_DIGITS), call->variant, &rounded) &&
           operand_set_number(result, rounded);
}

const SparqlFunction math_functions[] = {
    {FN_NAMESPACE "round", 1, 2, compute_round, false},
    {FN_NAMESPACE "round-half-to-even", 1, 2, compute_round, true},
    {MATH_NAMESPACE "pi", 0, 0, compute_real},
    {MATH_NAMESPACE "exp", 1, 1, compute_real, 0},
    {MATH_NAMESPACE "exp10", 1, 1, compute_real, 1},
    {MATH_NAMESPACE "log", 1, 1, compute_real, 2},
    {MATH_NAMESPACE "log10", 1, 1, compute_real, 3},
    {MATH_NAMESPACE "sqrt", 1, 1, compute_real, 4},
    {MATH_NAMESPACE "sin", 1, 1, compute_real, 5},
    {MATH_NAMESPACE "cos", 1, 1, compute_real, 6},
    {MATH_NAMESPACE "tan", 1, 1, compute_real, 7},
    {MATH_NAMESPACE "asin", 1, 1, compute_real, 8},
    {MATH_NAMESPACE "acos", 1, 1, compute_real, 9},
    {MATH_NAMESPACE "atan", 1, 1, compute_real, 10},
    {MATH_NAMESPACE "pow", 2, 2, compute_real, 0},
    {MATH_NAMESPACE "atan2", 2, 2, compute_real, 1},
    {0},
};
