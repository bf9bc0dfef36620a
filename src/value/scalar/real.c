/* real.c: floating-point numbers to and from their shortest decimal text. */
#include "graticule.h"

#include <math.h>

#include "common/shortest_dec.h"

#include "value/scalar/real.h"

/* Up to here the digits and the power of ten are both exact, so their quotient rounds right. */
#define EXACT_DOUBLE_DIGITS 15

RealDigits
real_digits(double number, bool single)
{
    RealDigits result = {.negative = signbit(number) != 0, .exponent = -1};
    char text[DOUBLE_SHORTEST_DECIMAL_LEN];
    bool in_fraction = false;
    const char *next = text;

    if (number == 0)
        return (RealDigits){result.negative, 0, 1, "0"};
    if (single)
        float_to_shortest_decimal_buf((float) fabs(number), text);
    else
        double_to_shortest_decimal_buf(fabs(number), text);

    for (; *next != '\0' && *next != 'e'; next++)
    {
        if (*next == '.')
            in_fraction = true;
        else if (*next == '0' && result.count == 0)
            result.exponent -= in_fraction;
        else
        {
            result.digits[result.count++] = *next;
            result.exponent += !in_fraction;
        }
    }
    if (*next == 'e')
        result.exponent += (int) strtol(next + 1, NULL, 10);
    while (result.digits[result.count - 1] == '0')
        result.digits[--result.count] = '\0';
    return result;
}

void
real_print_scientific(StringInfo out, const RealDigits *digits)
{
    appendStringInfo(out, "%s%c.%sE%d", digits->negative ? "-" : "", digits->digits[0],
                     digits->count > 1 ? digits->digits + 1 : "0", digits->exponent);
}

void
real_print_plain(StringInfo out, const RealDigits *digits)
{
    int last = Max(digits->count - 1, digits->exponent);

    if (digits->negative)
        appendStringInfoChar(out, '-');
    for (int i = Min(digits->exponent, 0); i <= last; i++)
    {
        appendStringInfoCharMacro(out, i >= 0 && i < digits->count ? digits->digits[i] : '0');
        if (i == digits->exponent && i < last)
            appendStringInfoChar(out, '.');
    }
}

void
real_print_java(StringInfo out, double number, bool single)
{
    if (!isfinite(number))
    {
        appendStringInfoString(out, isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
        return;
    }

    RealDigits digits = real_digits(number, single);

    if (digits.exponent < -3 || digits.exponent >= 7)
        real_print_scientific(out, &digits);
    else
    {
        real_print_plain(out, &digits);
        if (digits.count <= digits.exponent + 1)
            appendStringInfoString(out, ".0");
    }
}

static Size
skip_digits(const char *text, Size length, Size *position)
{
    Size start = *position;

    while (*position < length && text[*position] >= '0' && text[*position] <= '9')
        (*position)++;
    return *position - start;
}

static bool
skip_either(const char *text, Size length, Size *position, char one, char other)
{
    if (*position == length || (text[*position] != one && text[*position] != other))
        return false;
    (*position)++;
    return true;
}

bool
real_syntax_is_valid(const char *text, Size length)
{
    Size position = 0;

    skip_either(text, length, &position, '+', '-');
    Size digits = skip_digits(text, length, &position);
    if (skip_either(text, length, &position, '.', '.'))
        digits += skip_digits(text, length, &position);
    if (skip_either(text, length, &position, 'e', 'E'))
    {
        skip_either(text, length, &position, '+', '-');
        if (skip_digits(text, length, &position) == 0)
            return false;
    }
    return digits > 0 && position == length;
}

/* The short numbers without an exponent that make up most data files. */
static bool
parse_short(const char *text, Size length, double *number)
{
    int64 digits = 0;
    int64 divisor = 0;

    if (length > EXACT_DOUBLE_DIGITS)
        return false;
    for (Size i = text[0] == '-'; i < length; i++)
    {
        if (text[i] == '.')
            divisor = 1;
        else if (text[i] < '0' || text[i] > '9')
            return false;
        else
        {
            digits = digits * 10 + (text[i] - '0');
            divisor *= 10;
        }
    }
    *number = (text[0] == '-' ? -1.0 : 1.0) * (double) digits / (double) Max(divisor, 1);
    return true;
}

bool
real_parse(const char *text, Size length, bool single, double *number)
{
    if (!real_syntax_is_valid(text, length))
        return false;
    if (!single && parse_short(text, length, number))
        return true;

    char *terminated = pnstrdup(text, length);

    *number = single ? strtof(terminated, NULL) : strtod(terminated, NULL);
    pfree(terminated);
    return true;
}
