/* radix.c: reads octal and hexadecimal digits. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "gremlin/parse/radix.h"
#include "value/property/number.h"
#include "value/scalar/decimal.h"

#define DIGITS_AT_ONCE 15 /* as many hexadecimal ones as always fit a Long */

bool
radix_parse(const char *digits, int radix, bool negative, Value *number)
{
    const char *allowed = radix == 16 ? "0123456789abcdefABCDEF" : "01234567";
    Value big = value_big_integer(int64_to_numeric(0));

    if (*digits == '\0' || digits[strspn(digits, allowed)] != '\0')
        return false;
    for (int count; (count = strnlen(digits, DIGITS_AT_ONCE)) > 0; digits += count)
    {
        int64 part = strtoll(pnstrdup(digits, count), NULL, radix);
        int64 shift = INT64CONST(1) << count * (radix == 16 ? 4 : 3);

        query_tick();
        big = number_calculate(ARITHMETIC_MULTIPLY, big, value_long(shift));
        big = number_calculate(ARITHMETIC_ADD, big, value_long(negative ? -part : part));
    }
    *number =
        decimal_to_scaled(big.numeric, 0, &number->integer) ? value_whole(number->integer) : big;
    return true;
}
