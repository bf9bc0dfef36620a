/* key_sort.c: sorts by the bits that differ, which in term ids are few. */
#include "graticule.h"

#include "port/pg_bitutils.h"

#include "store/load/key_sort.h"

#define DIGIT_BITS 11
#define DIGIT_MASK ((1 << DIGIT_BITS) - 1)
#define KEYS_BETWEEN_CHECKS 65536

static void
sort_by_digit(KeyArray *array, int column, int shift)
{
    int64 places[DIGIT_MASK + 1] = {0};
    Key *from = array->keys;
    Key *to = array->scratch;
    int64 count = array->count;
    int64 total = 0;

    CHECK_FOR_INTERRUPTS();
    for (int64 i = 0; i < count; i++)
        places[from[i].part[column] >> shift & DIGIT_MASK]++;
    for (int digit = 0; digit <= DIGIT_MASK; digit++)
    {
        total += places[digit];
        places[digit] = total - places[digit];
    }
    for (int64 start = 0; start < count; start += KEYS_BETWEEN_CHECKS)
    {
        CHECK_FOR_INTERRUPTS();
        for (int64 i = start, end = Min(count, start + KEYS_BETWEEN_CHECKS); i < end; i++)
            to[places[from[i].part[column] >> shift & DIGIT_MASK]++] = from[i];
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
    {
        int shift = pg_rightmost_one_pos64(differing);

        sort_by_digit(array, column, shift);
        differing &= ~((uint64) DIGIT_MASK << shift);
    }
}

void
keys_sort(KeyArray *array)
{
    for (int column = FACT_COLUMNS - 1; column >= 0; column--)
        keys_sort_by(array, column);
}
