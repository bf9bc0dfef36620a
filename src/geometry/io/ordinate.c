/* ordinate.c: prints ordinates with the digits that PostGIS gives them. */
#include "graticule.h"

#include "common/shortest_dec.h"
#include "utils/builtins.h"

#include "base/powers_of_ten.h"
#include "base/settings.h"
#include "geometry/io/formats.h"

/* Numbers between these are written without an exponent. */
#define SMALLEST_PLAIN 1e-8
#define LARGEST_PLAIN 1e15

/* The most that is written for a number: a sign, "0.", seven zeros and seventeen digits. */
#define MAX_ORDINATE_LENGTH 32

/*
 * Rounds a plain unsigned number in place, a tie going to the even digit, and drops zeros from the
 * end of its fraction. Returns the new length; there must be room for one more digit.
 */
static int
round_digits(char *text, int length, int decimals)
{
    char *point = memchr(text, '.', length);

    if (point == NULL || text + length - (point + 1) <= decimals)
        return length;

    char *cut = point + 1 + decimals;
    char last_kept = cut[decimals == 0 ? -2 : -1];
    bool carry = *cut > '5' || (*cut == '5' && (cut + 1 < text + length || last_kept % 2 == 1));

    for (ptrdiff_t i = cut - text - 1; carry && i >= 0; i--)
        if (text[i] != '.')
        {
            carry = text[i] == '9';
            text[i] = carry ? '0' : text[i] + 1;
        }
    while (cut[-1] == '0')
        cut--;
    length = (int) (cut - text) - (cut[-1] == '.');
    if (carry)
    {
        memmove(text + 1, text, length++);
        text[0] = '1';
    }
    return length;
}

/* Turns d.ddd with a negative exponent into 0.000dddd. */
static int
shift_right(char *text, int length, int places)
{
    if (length > 1)
        memmove(text + 1, text + 2, --length - 1);
    memmove(text + places + 1, text, length);
    memset(text, '0', places + 1);
    text[1] = '.';
    return length + places + 1;
}

#ifdef HAVE_INT128
/*
 * The shortest digits of a number from 1 to LARGEST_PLAIN, as the server's printer gives them but
 * sooner: in this range, 128 bits hold the arithmetic exactly.
 *
 * The fraction is scaled until the numbers that read back as this double span from 1 to 10 units.
 * So they include at most one multiple of ten, which is then the shortest, and the nearest unit.
 */
static int
print_usual(char *text, double magnitude)
{
    uint64 bits;

    memcpy(&bits, &magnitude, sizeof bits);

    int fraction_bits = 1075 - (int) (bits >> 52);
    uint64 one = UINT64CONST(1) << fraction_bits;
    uint64 fraction = bits & (one - 1);
    int length = pg_ulltoa_n((uint64) magnitude, text);

    if (fraction == 0)
        return length;

    uint64 scale = powers_of_ten[fraction_bits * 1233 / 4096 + 1]; /* by the logarithm of 2 */
    uint128 scaled = (uint128) fraction * scale;
    uint64 units = (uint64) ((scaled + scale / 2) >> fraction_bits) / 10 * 10;

    if (((uint128) units << fraction_bits) < scaled - scale / 2)
    {
        units = (uint64) (scaled >> fraction_bits);
        units += ((uint64) scaled & (one - 1)) + units % 2 > one / 2;
    }

    /* Adding the scale keeps the leading zeros, behind a 1 that the point replaces. */
    int point = length;

    length += pg_ulltoa_n(scale + units, text + point);
    text[point] = '.';
    while (text[length - 1] == '0')
        length--;
    return length;
}
#endif

/* The server's own printer has an exponent below 1e-4 and from 1e15, of two digits or more. */
static int
print_magnitude(char *text, double magnitude, int decimals)
{
#ifdef HAVE_INT128
    if (setting_fast_paths && magnitude >= 1 && magnitude < LARGEST_PLAIN)
        return round_digits(text, print_usual(text, magnitude), decimals);
#endif

    int length = double_to_shortest_decimal_buf(magnitude, text);

    if (magnitude >= 1e-4 && magnitude < LARGEST_PLAIN)
        return round_digits(text, length, decimals);

    const char *mark = strchr(text, 'e');

    if (mark == NULL)
        return length;

    int exponent = (int) strtol(mark + 1, NULL, 10);

    length = (int) (mark - text);
    if (magnitude > SMALLEST_PLAIN && exponent < 0)
        return round_digits(text, shift_right(text, length, -exponent), decimals);
    length = round_digits(text, length, decimals);
    return length + sprintf(text + length, "e%+d", exponent);
}

void
append_ordinate(StringInfo out, double value, int decimals)
{
    if (out->maxlen - out->len <= MAX_ORDINATE_LENGTH)
        enlargeStringInfo(out, MAX_ORDINATE_LENGTH);

    char *text = out->data + out->len;
    bool negative = value < 0;

    text[0] = '-';

    int length = negative + print_magnitude(text + negative, fabs(value), Max(decimals, 0));

    if (negative && length == 2 && text[1] == '0')
        text[--length - 1] = '0';
    text[length] = '\0';
    out->len += length;
}
