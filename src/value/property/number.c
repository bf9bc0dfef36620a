/* number.c: arithmetic on Gremlin's eight number types. */
#include "graticule.h"

#include "common/int.h"
#include "utils/builtins.h"

#include "value/property/number.h"
#include "value/scalar/decimal.h"
#include "value/scalar/real.h"

/* What a quotient that does not end is given, in digits beyond the operands' and at least. */
#define QUOTIENT_DIGITS 10

static bool
is_big(ValueType type)
{
    return type == VALUE_BIG_INTEGER || type == VALUE_BIG_DECIMAL;
}

static bool
is_finite(Value number)
{
    return !value_is_real(number) || isfinite(number.real);
}

static bool
integer_fits(int64 integer, ValueType type)
{
    return type == VALUE_BYTE    ? integer == (int8) integer
           : type == VALUE_SHORT ? integer == (int16) integer
           : type == VALUE_INT   ? integer == (int32) integer
                                 : true;
}

/* The type in which two numbers are compared or combined. */
static ValueType
common_type(ValueType left, ValueType right)
{
    ValueType lesser = Min(left, right);
    ValueType greater = Max(left, right);

    if (greater >= VALUE_FLOAT && lesser == VALUE_BIG_INTEGER)
        return VALUE_BIG_DECIMAL;
    return greater == VALUE_FLOAT && lesser == VALUE_LONG ? VALUE_DOUBLE : greater;
}

double
number_to_double(Value number)
{
    if (value_is_integer(number))
        return (double) number.integer;
    return value_is_real(number) ? number.real : decimal_to_double(number.numeric);
}

static float
number_to_float(Value number)
{
    if (value_is_integer(number))
        return (float) number.integer;
    return value_is_real(number) ? (float) number.real : decimal_to_float(number.numeric);
}

Numeric
number_to_decimal(Value number)
{
    if (value_is_integer(number))
        return int64_to_numeric(number.integer);
    if (is_big(number.type))
        return number.numeric;

    /* Java goes by way of the printed form, so the zeros of 1.0 and 1.0E-5 count in the scale. */
    StringInfoData text;
    initStringInfo(&text);
    real_print_java(&text, number.real, number.type == VALUE_FLOAT);

    Numeric decimal = decimal_parse(text.data, text.len);

    pfree(text.data);
    return decimal;
}

/* Cuts off the fraction. False if the rest does not fit. */
static bool
whole_part(Value number, int64 *whole)
{
    if (is_big(number.type))
        return decimal_to_scaled(decimal_truncate(number.numeric, 0), 0, whole);
    if (value_is_integer(number))
        *whole = number.integer;
    else if (FLOAT8_FITS_IN_INT64(number.real))
        *whole = (int64) number.real;
    else
        return false;
    return true;
}

static Value
cast_to_real(Value number, ValueType type)
{
    if (type == VALUE_FLOAT)
        return value_float(number_to_float(number));

    /* 0.1f becomes 0.1, and not 0.10000000149. */
    if (number.type == VALUE_FLOAT && isfinite(number.real) && number.real != 0)
        return value_double(decimal_to_double(decimal_from_float((float) number.real)));
    return value_double(number_to_double(number));
}

Value
number_cast(Value number, ValueType type)
{
    Value result = {type};

    if (number.type == type)
        return number;
    if (!is_finite(number) && !value_is_real(result))
        fail(ERRCODE_DATA_EXCEPTION, "Can't convert %s to %s.",
             isnan(number.real) ? "NaN" : "floating point infinity", value_type_name(type));
    if (type == VALUE_BIG_DECIMAL)
        return value_big_decimal(number_to_decimal(number));
    if (type == VALUE_BIG_INTEGER)
        return value_big_integer(decimal_truncate(number_to_decimal(number), 0));

    if (value_is_real(result))
    {
        result = cast_to_real(number, type);
        if (is_finite(result) || !is_finite(number))
            return result;
    }
    else if (whole_part(number, &result.integer) && integer_fits(result.integer, type))
        return result;
    fail(ERRCODE_DATA_EXCEPTION, "Can't convert number of type %s to %s due to overflow.",
         value_type_name(number.type), value_type_name(type));
}

static Value
calculate_integers(Arithmetic operation, int64 left, int64 right, ValueType type)
{
    int64 result = 0;
    bool overflow;

    if (operation == ARITHMETIC_ADD)
        overflow = pg_add_s64_overflow(left, right, &result);
    else if (operation == ARITHMETIC_SUBTRACT)
        overflow = pg_sub_s64_overflow(left, right, &result);
    else if (operation == ARITHMETIC_MULTIPLY)
        overflow = pg_mul_s64_overflow(left, right, &result);
    else
    {
        overflow = left == PG_INT64_MIN && right == -1;
        result = overflow ? 0 : left / right;
    }
    if (overflow)
        fail(ERRCODE_DATA_EXCEPTION, "long overflow");
    while (!integer_fits(result, type))
        type++;
    return VALUE_OF(type, .integer = result);
}

/* The digits from the first that is not zero. */
static int
decimal_precision(Numeric number)
{
    const char *text = decimal_to_cstring(number);
    const char *digits = text + strspn(text, "-0.");

    return Max((int) strlen(digits) - (strchr(digits, '.') != NULL), 1);
}

/* Exact if the quotient ends, as BigDecimal's is, and else rounded as TinkerPop rounds it. */
static Numeric
divide_decimals(Numeric left, Numeric right)
{
    int scale = Max(Max(decimal_scale(left), decimal_scale(right)), QUOTIENT_DIGITS);
    int precision = Max(decimal_precision(left), decimal_precision(right)) + QUOTIENT_DIGITS;

    /* A divisor has under four factors of two or five for each of its digits. */
    Numeric quotient = decimal_divide(left, right, scale + 4 * decimal_precision(right));
    Numeric product = quotient ? decimal_multiply(quotient, right) : NULL;

    if (product == NULL)
        return NULL;
    if (decimal_compare(product, left) == 0)
        return decimal_round(quotient, Max(decimal_scale(decimal_trim(quotient)),
                                           decimal_scale(left) - decimal_scale(right)));

    int whole_digits = decimal_precision(quotient) - decimal_scale(quotient);

    return decimal_round(quotient, Min(scale, precision - whole_digits));
}

static Value
calculate_decimals(Arithmetic operation, Numeric left, Numeric right, ValueType type)
{
    Numeric result = operation == ARITHMETIC_ADD        ? decimal_add(left, right)
                     : operation == ARITHMETIC_SUBTRACT ? decimal_subtract(left, right)
                     : operation == ARITHMETIC_MULTIPLY ? decimal_multiply(left, right)
                     : type == VALUE_BIG_INTEGER        ? decimal_divide(left, right, 0)
                                                        : divide_decimals(left, right);

    if (result == NULL)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a %s may have at most %d digits before the point",
             value_type_name(type), DECIMAL_MAX_WHOLE_DIGITS);
    return VALUE_OF(type, .numeric = result);
}

Value
number_calculate(Arithmetic operation, Value left, Value right)
{
    if (unlikely(!value_is_number(left) || !value_is_number(right)))
    {
        Value other = value_is_number(left) || value_is_null(left) ? right : left;

        if (value_is_null(other) || value_is_number(other))
            return left;
        fail(ERRCODE_DATA_EXCEPTION, "%s cannot be cast to Number", value_type_name(other.type));
    }

    ValueType type = common_type(left.type, right.type);

    if (type == VALUE_FLOAT && is_finite(left) && is_finite(right))
    {
        /* A double holds enough digits that rounding twice gives the float's own answer. */
        Value result =
            value_float(real_calculate(operation, number_to_float(left), number_to_float(right)));

        if (!isinf(result.real))
            return result;
    }
    if (type == VALUE_FLOAT || type == VALUE_DOUBLE || !is_finite(left) || !is_finite(right))
    {
        double result = real_calculate(operation, number_to_double(left), number_to_double(right));

        return type == VALUE_FLOAT && isnan(result) ? value_float(result) : value_double(result);
    }
    if (operation == ARITHMETIC_DIVIDE && number_compare(right, value_int(0)) == 0)
        fail(ERRCODE_DATA_EXCEPTION, "division by zero");
    if (is_big(type))
        return calculate_decimals(operation, number_to_decimal(left), number_to_decimal(right),
                                  type);
    return calculate_integers(operation, left.integer, right.integer, type);
}

static int
compare_reals(double left, double right)
{
    if (isnan(left) || isnan(right))
        return (isnan(left) != 0) - (isnan(right) != 0);
    return (left > right) - (left < right);
}

static int
compare_as_decimals(Value left, Value right)
{
    /* Against NaN and the infinities, any finite number will do. */
    if (!is_finite(left) || !is_finite(right))
        return compare_reals(is_finite(left) ? 0 : left.real, is_finite(right) ? 0 : right.real);

    Numeric a = number_to_decimal(left);
    Numeric b = number_to_decimal(right);
    int order = decimal_compare(a, b);

    if (!is_big(left.type))
        pfree(a);
    if (!is_big(right.type))
        pfree(b);
    return order;
}

int
number_compare(Value left, Value right)
{
    ValueType type = common_type(left.type, right.type);

    if (type == VALUE_DOUBLE)
        return compare_reals(number_to_double(left), number_to_double(right));
    if (type == VALUE_FLOAT)
        return compare_reals(number_to_float(left), number_to_float(right));
    if (is_big(type))
        return compare_as_decimals(left, right);
    return (left.integer > right.integer) - (left.integer < right.integer);
}

static Value
promote(Value number, ValueType type)
{
    if (type == VALUE_DOUBLE)
        return value_double(number_to_double(number));
    return is_finite(number) ? number_cast(number, type) : number;
}

static bool
has_natural_order(Value value)
{
    return VALUE_TYPE_IN(value, VALUE_BOOLEAN, VALUE_UUID) || value.type == VALUE_TOKEN;
}

/* sign is -1 for the lesser and 1 for the greater. */
static Value
extreme(Value left, Value right, int sign)
{
    if (value_is_null(left) || value_is_null(right))
        return value_is_null(left) ? right : left;
    if (value_is_nan(left) || value_is_nan(right))
        return value_is_nan(left) ? right : left;
    if (value_is_number(left) && value_is_number(right))
        return promote(number_compare(left, right) * sign >= 0 ? left : right,
                       common_type(left.type, right.type));
    if (!has_natural_order(left) || left.type != right.type)
        fail(ERRCODE_DATA_EXCEPTION, "%s cannot be cast to %s", value_type_name(right.type),
             has_natural_order(left) ? value_type_name(left.type) : "Comparable");
    return (int) value_compare(left, right, NULL) == sign ? left : right;
}

Value
value_minimum(Value left, Value right)
{
    return extreme(left, right, -1);
}

Value
value_maximum(Value left, Value right)
{
    return extreme(left, right, 1);
}

/* False if it is malformed. *fits tells whether an int64 holds it. */
static bool
parse_integer(const char *text, Size length, int64 *integer, bool *fits)
{
    Size first = length > 0 && (text[0] == '-' || text[0] == '+');
    int sign = first > 0 && text[0] == '-' ? -1 : 1;

    *integer = 0;
    *fits = true;
    for (Size i = first; i < length; i++)
    {
        if (text[i] < '0' || text[i] > '9')
            return false;
        *fits = *fits && !pg_mul_s64_overflow(*integer, 10, integer) &&
                !pg_add_s64_overflow(*integer, sign * (text[i] - '0'), integer);
    }
    return length > first;
}

static bool
parse_real(const char *text, Size length, Value *number)
{
    Value word = value_string(text, length);

    if (real_parse(text, length, number->type == VALUE_FLOAT, &number->real))
        return true;
    if (value_is_text(word, "NaN"))
        number->real = NAN;
    else if (value_is_text(word, "Infinity") || value_is_text(word, "+Infinity"))
        number->real = INFINITY;
    else if (value_is_text(word, "-Infinity"))
        number->real = -INFINITY;
    else
        return false;
    return true;
}

bool
number_parse(const char *text, Size length, ValueType type, Value *number)
{
    bool fits = false;

    *number = VALUE_OF(type);
    if (value_is_real(*number))
        return parse_real(text, length, number);
    if (type != VALUE_BIG_DECIMAL && !parse_integer(text, length, &number->integer, &fits))
        return false;
    if (!is_big(type))
        return fits && integer_fits(number->integer, type);
    number->numeric = decimal_parse(text, length);
    return number->numeric != NULL;
}

bool
uuid_parse(const char *text, Size length, Value *uuid)
{
    static const char form[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    char digits[2 * UUID_LEN];
    int count = 0;
    pg_uuid_t bytes;

    if (length != strlen(form))
        return false;
    for (Size i = 0; i < length; i++)
    {
        if (form[i] == '-' ? text[i] != '-' : !isxdigit((uint8) text[i]))
            return false;
        if (form[i] != '-')
            digits[count++] = text[i];
    }
    hex_decode(digits, sizeof digits, (char *) bytes.data);
    *uuid = value_uuid(&bytes);
    return true;
}
