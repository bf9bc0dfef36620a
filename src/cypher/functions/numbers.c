/* numbers.c: the mathematical functions. */
#include "graticule.h"

#include "common/pg_prng.h"

#include "base/text.h"
#include "cypher/functions/function.h"
#include "cypher/values/arithmetic.h"
#include "value/property/number.h"
#include "value/scalar/decimal.h"

static double
cotangent(double angle)
{
    return 1 / tan(angle);
}

static double
haversine(double angle)
{
    return (1 - cos(angle)) / 2;
}

static double
to_degrees(double angle)
{
    return angle * (180 / M_PI);
}

static double
to_radians(double angle)
{
    return angle * (M_PI / 180);
}

/* A tie goes up. */
static double
round_to_whole(double number)
{
    return isfinite(number) ? floor(number) + (number - floor(number) >= 0.5) : number;
}

static Value
apply_real(const FunctionCall *call)
{
    return value_double(call->function->real(number_to_double(call->arguments[0])));
}

static Value
absolute(const FunctionCall *call)
{
    Value number = call->arguments[0];

    if (number.type != VALUE_LONG)
        return value_double(fabs(number_to_double(number)));
    return number.integer < 0 ? cypher_negate(number) : number;
}

static Value
sign(const FunctionCall *call)
{
    double number = number_to_double(call->arguments[0]);

    return value_long((number > 0) - (number < 0));
}

static Value
is_nan(const FunctionCall *call)
{
    return value_boolean(value_is_nan(call->arguments[0]));
}

static Value
angle_of(const FunctionCall *call)
{
    return value_double(
        atan2(number_to_double(call->arguments[0]), number_to_double(call->arguments[1])));
}

static Value
apply_operator(const FunctionCall *call)
{
    return cypher_calculate((char) call->function->variant, call->arguments[0], call->arguments[1]);
}

typedef enum Rounding
{
    ROUND_UP,
    ROUND_DOWN,
    ROUND_CEILING,
    ROUND_FLOOR,
    ROUND_HALF_UP,
    ROUND_HALF_DOWN,
    ROUND_HALF_EVEN
} Rounding;

static Rounding
rounding_named(Value name)
{
    static const char *const names[] = {"UP",      "DOWN",      "CEILING",  "FLOOR",
                                        "HALF_UP", "HALF_DOWN", "HALF_EVEN"};

    for (size_t i = 0; i < lengthof(names); i++)
        if (value_is_text(name, names[i]))
            return i;
    cypher_fail(ARGUMENT_ERROR(InvalidArgumentValue), "unknown rounding mode \"%s\"",
                text_excerpt(name.string, name.length));
}

/* No double has more digits after the point. */
#define MOST_DECIMALS 400

/* Rounds the shortest decimal that reads back as the number, so 2.675 goes to 2.68. */
static double
round_decimal(double number, int scale, Rounding mode)
{
    Numeric exact = decimal_from_double(fabs(number));
    Numeric down = decimal_truncate(exact, scale);
    Numeric unit = decimal_from_scaled(1, scale);
    Numeric rest = decimal_subtract(exact, down);
    int half = decimal_compare(decimal_add(rest, rest), unit);
    const char *digits = decimal_to_cstring(down);
    bool goes_up[] = {
        [ROUND_UP] = true,
        [ROUND_CEILING] = number > 0,
        [ROUND_FLOOR] = number<0, [ROUND_HALF_UP] = half >= 0, [ROUND_HALF_DOWN] = half> 0,
        [ROUND_HALF_EVEN] = half > 0 || (half == 0 && digits[strlen(digits) - 1] % 2 == 1),
    };
    double rounded =
        decimal_to_double(goes_up[mode] && decimal_sign(rest) > 0 ? decimal_add(down, unit) : down);

    return number < 0 ? 0 - rounded : rounded;
}

/* A tie goes away from zero, but to a whole number with no mode it goes up. */
static Value
round_number(const FunctionCall *call)
{
    double number = number_to_double(call->arguments[0]);
    int64 scale = call->count > 1 ? call->arguments[1].integer : 0;
    Rounding mode = call->count > 2 ? rounding_named(call->arguments[2]) : ROUND_HALF_UP;

    if (scale < 0)
        cypher_fail(ARGUMENT_ERROR(NumberOutOfRange), "round() cannot take a negative precision");
    if (!isfinite(number) || (scale == 0 && call->count < 3))
        return apply_real(call);
    return value_double(round_decimal(number, Min(scale, MOST_DECIMALS), mode));
}

static Value
constant(const FunctionCall *call)
{
    return value_double(call->function->variant ? M_PI : M_E);
}

static Value
random_number(const FunctionCall *call)
{
    return value_double(pg_prng_double(&pg_global_prng_state));
}

#define OF_REAL(function) apply_real, TYPE_FLOAT, 1, {TYPE_NUMBER}, .real = (function)

const FunctionDef cypher_number_functions[] = {
    {"abs", absolute, TYPE_NUMBER, 1, {TYPE_NUMBER}},
    {"sign", sign, TYPE_INTEGER, 1, {TYPE_NUMBER}},
    {"isNaN", is_nan, TYPE_BOOLEAN, 1, {TYPE_NUMBER}},
    {"round",
     round_number,
     TYPE_FLOAT,
     1,
     {TYPE_NUMBER, TYPE_INTEGER, TYPE_STRING},
     .real = round_to_whole},
    {"atan2", angle_of, TYPE_FLOAT, 2, {TYPE_NUMBER, TYPE_NUMBER}},
    {"power", apply_operator, TYPE_FLOAT, 2, {TYPE_NUMBER, TYPE_NUMBER}, .variant = '^'},
    {"mod", apply_operator, TYPE_NUMBER, 2, {TYPE_NUMBER, TYPE_NUMBER}, .variant = '%'},
    {"e", constant, TYPE_FLOAT},
    {"pi", constant, TYPE_FLOAT, .variant = true},
    {"rand", random_number, TYPE_FLOAT, .flags = FUNCTION_VOLATILE},
    {"ceil", OF_REAL(ceil)},
    {"ceiling", OF_REAL(ceil)},
    {"floor", OF_REAL(floor)},
    {"sqrt", OF_REAL(sqrt)},
    {"exp", OF_REAL(exp)},
    {"log", OF_REAL(log)},
    {"ln", OF_REAL(log)},
    {"log10", OF_REAL(log10)},
    {"sin", OF_REAL(sin)},
    {"cos", OF_REAL(cos)},
    {"tan", OF_REAL(tan)},
    {"cot", OF_REAL(cotangent)},
    {"asin", OF_REAL(asin)},
    {"acos", OF_REAL(acos)},
    {"atan", OF_REAL(atan)},
    {"haversin", OF_REAL(haversine)},
    {"degrees", OF_REAL(to_degrees)},
    {"radians", OF_REAL(to_radians)},
    {NULL},
};
