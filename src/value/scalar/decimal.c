/* decimal.c: exact numbers of any size, on the server's numeric. */
#include "graticule.h"

#include "common/int.h"
#include "common/shortest_dec.h"
#include "utils/builtins.h"

#include "value/scalar/decimal.h"
#include "value/scalar/real.h"

static Numeric
call_unary(PGFunction function, Numeric number)
{
    return DatumGetNumeric(DirectFunctionCall1(function, NumericGetDatum(number)));
}

static Numeric
call_binary(PGFunction function, Numeric number, Datum argument)
{
    return DatumGetNumeric(DirectFunctionCall2(function, NumericGetDatum(number), argument));
}

static Numeric
from_valid_text(const char *text)
{
    return DatumGetNumeric(DirectFunctionCall3(numeric_in, CStringGetDatum(text),
                                               ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));
}

/* The server would raise an error for a number that does not fit. */
static bool
fits(const char *text)
{
    const char *digits = text + strspn(text, "+-0");
    int64 whole = strcspn(digits, ".eE");
    int64 fraction = digits[whole] == '.' ? strcspn(digits + whole + 1, "eE") : 0;
    const char *mark = strpbrk(digits, "eE");
    int64 exponent = mark ? strtoi64(mark + 1, NULL, 10) : 0;

    return exponent <= DECIMAL_MAX_WHOLE_DIGITS - whole && exponent >= fraction - DECIMAL_MAX_SCALE;
}

Numeric
decimal_parse(const char *text, Size length)
{
    if (!real_syntax_is_valid(text, length))
        return NULL;

    char *terminated = pnstrdup(text, length);
    Numeric number = fits(terminated) ? from_valid_text(terminated) : NULL;

    pfree(terminated);
    return number;
}

char *
decimal_to_cstring(Numeric number)
{
    return DatumGetCString(DirectFunctionCall1(numeric_out, NumericGetDatum(number)));
}

Numeric
decimal_from_scaled(int64 unscaled, int scale)
{
    char text[48];

    if (scale == 0)
        return int64_to_numeric(unscaled);
    snprintf(text, sizeof text, INT64_FORMAT "e%d", unscaled, -scale);
    return from_valid_text(text);
}

bool
decimal_to_scaled(Numeric number, int scale, int64 *unscaled)
{
    char *text = decimal_to_cstring(number);
    int sign = text[0] == '-' ? -1 : 1;
    const char *next = text + (sign < 0);
    int64 places = (int64) strcspn(next, ".") + scale;
    bool overflow = false;

    *unscaled = 0;
    for (; places > 0 && !overflow; places--)
    {
        next += *next == '.';
        int digit = *next == '\0' ? 0 : *next++ - '0';

        overflow = pg_mul_s64_overflow(*unscaled, 10, unscaled) ||
                   pg_add_s64_overflow(*unscaled, sign * digit, unscaled);
    }

    bool exact = !overflow && next[strspn(next, ".0")] == '\0';

    pfree(text);
    return exact;
}

Numeric
decimal_from_double(double number)
{
    char text[DOUBLE_SHORTEST_DECIMAL_LEN];

    double_to_shortest_decimal_buf(number, text);
    return from_valid_text(text);
}

Numeric
decimal_from_float(float number)
{
    char text[FLOAT_SHORTEST_DECIMAL_LEN];

    float_to_shortest_decimal_buf(number, text);
    return from_valid_text(text);
}

static double
to_real(Numeric number, bool single)
{
    char *text = decimal_to_cstring(number);
    double real = single ? strtof(text, NULL) : strtod(text, NULL);

    pfree(text);
    return real;
}

double
decimal_to_double(Numeric number)
{
    return to_real(number, false);
}

float
decimal_to_float(Numeric number)
{
    return (float) to_real(number, true);
}

int
decimal_scale(Numeric number)
{
    return DatumGetInt32(DirectFunctionCall1(numeric_scale, NumericGetDatum(number)));
}

int
decimal_sign(Numeric number)
{
    Numeric zero = int64_to_numeric(0);
    int sign = decimal_compare(number, zero);

    pfree(zero);
    return sign;
}

int
decimal_compare(Numeric left, Numeric right)
{
    return DatumGetInt32(
        DirectFunctionCall2(numeric_cmp, NumericGetDatum(left), NumericGetDatum(right)));
}

Numeric
decimal_add(Numeric left, Numeric right)
{
    bool failed = false;

    return numeric_add_opt_error(left, right, &failed);
}

Numeric
decimal_subtract(Numeric left, Numeric right)
{
    bool failed = false;

    return numeric_sub_opt_error(left, right, &failed);
}

Numeric
decimal_multiply(Numeric left, Numeric right)
{
    bool failed = false;

    return numeric_mul_opt_error(left, right, &failed);
}

Numeric
decimal_divide(Numeric left, Numeric right, int scale)
{
    scale = Min(scale, DECIMAL_MAX_SCALE);

    /* Only integer division lets the caller choose the digits, so shift the point around it. */
    Numeric shifted = decimal_multiply(left, from_valid_text(psprintf("1e%d", scale)));

    if (shifted == NULL || decimal_sign(right) == 0 ||
        (Size) decimal_scale(right) + strcspn(decimal_to_cstring(shifted), ".") >
            DECIMAL_MAX_WHOLE_DIGITS)
        return NULL;
    return decimal_multiply(call_binary(numeric_div_trunc, shifted, NumericGetDatum(right)),
                            decimal_from_scaled(1, scale));
}

Numeric
decimal_negate(Numeric number)
{
    return call_unary(numeric_uminus, number);
}

Numeric
decimal_floor(Numeric number)
{
    return call_unary(numeric_floor, number);
}

Numeric
decimal_ceiling(Numeric number)
{
    return call_unary(numeric_ceil, number);
}

Numeric
decimal_truncate(Numeric number, int scale)
{
    return call_binary(numeric_trunc, number, Int32GetDatum(scale));
}

Numeric
decimal_round(Numeric number, int scale)
{
    return call_binary(numeric_round, number, Int32GetDatum(scale));
}

Numeric
decimal_trim(Numeric number)
{
    return call_unary(numeric_trim_scale, number);
}
