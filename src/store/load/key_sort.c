/* key_sort.c: sorts by the bits that differ, which in term ids are few. */
#include "graticule.h"

#include "port/pg_bitutils.h"

#include "store/load/key_sort.h"

#define DIGIT_BITS 11
#define DIGIT_MASK ((1 << DIGIT_BITS) - 1)
#define KEYS_BETWEEN_CHECKS 65536

/* Ids differ in a few low bits and a few high ones, so a digit joins several stretches of bits. */
#define DIGIT_FIELDS 3

typedef struct Digit
{
    int shifts[DIGIT_FIELDS];
    uint64 masks[DIGIT_FIELDS]; /* after the shift */
} Digit;

/* Takes the lowest of the bits. */
static Digit
take_digit(uint64 *bits)
{
    Digit digit = {0};

    for (int i = 0, used = 0; i < DIGIT_FIELDS && used < DIGIT_BITS && *bits != 0; i++)
    {
        int start = pg_rightmost_one_pos64(*bits);
        uint64 field = *bits >> start & DIGIT_MASK >> used;

        digit.shifts[i] = start - used;
        digit.masks[i] = field << used;
        *bits ^= field << start;
        used += pg_leftmost_one_pos64(field) + 1;
    }
    return digit;
}

static inline uint64
digit_of(Digit digit, uint64 number)
{
    return (number >> digit.shifts[0] & digit.masks[0]) |
           (number >> digit.shifts[1] & digit.masks[1]) |
           (number >> digit.shifts[2] & digit.masks[2]);
}

static void
sort_by_digit(KeyArray *array, int column, Digit digit)
{
    int64 places[DIGIT_MASK + 1] = {0};
    Key *from = array->keys;
    Key *to = array->scratch;
    int64 count = array->count;
    int64 total = 0;

    CHECK_FOR_INTERRUPTS();
    for (int64 i = 0; i < count; i++)
        places[digit_of(digit, from[i].part[column])]++;
    for (int value = 0; value <= DIGIT_MASK; value++)
    {
        total += places[value];
        places[value] = total - places[value];
    }
    for (int64 start = 0; start < count; start += KEYS_BETWEEN_CHECKS)
    {
        CHECK_FOR_INTERRUPTS();
        for (int64 i = start, end = Min(count, start + KEYS_BETWEEN_CHECKS); i < end; i++)
        {
            Key *place = &to[places[digit_of(digit, from[i].part[column])]++];

            *place = from[i];
            /* The processor does not foresee writes to so many places. */
            __builtin_prefetch((const char *) place + 96, 1);
        }
    }
    array->keys = to;
    array->scratch = from;
}

void
keys_sort_by(KeyArray *array, int column)
{
    const Key *keys = array->keys;
    uint64 differing = 0;
    bool sorted = true;

    for (int64 i = 1; i < array->count; i++)
    {
        differing |= keys[i].part[column] ^ keys[i - 1].part[column];
        sorted &= keys[i].part[column] >= keys[i - 1].part[column];
    }
    while (!sorted && differing != 0)
        sort_by_digit(array, column, take_digit(&differing));
}

void
keys_sort(KeyArray *array)
{
    for (int column = FACT_COLUMNS - 1; column >= 0; column--)
        keys_sort_by(array, column);
}
