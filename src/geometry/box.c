/* box.c: rounds boxes outwards and orders them along a space-filling curve. */
#include "graticule.h"

#include "geometry/box.h"

/* Maps floats to integers in the same order. */
static inline uint32
ordered_bits(float value)
{
    uint32 bits = isnan(value) || value == 0 ? 0 : float_bits(value);

    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

/*
 * The curve is walked from the top bit down by a machine whose state is how the current square is
 * turned: bit 0 swaps the axes and bit 1 flips both. The table takes four steps at a time, from a
 * state and four bits of each axis to eight bits of the key and the next state.
 */
static uint16 hilbert_steps[4 << 8];

static void
fill_hilbert_steps(void)
{
    for (uint32 entry = 0; entry < lengthof(hilbert_steps); entry++)
    {
        uint32 state = entry >> 8;
        uint32 digits = 0;

        for (int bit = 3; bit >= 0; bit--)
        {
            uint32 x = ((entry >> (state & 1 ? bit : bit + 4)) ^ (state >> 1)) & 1;
            uint32 y = ((entry >> (state & 1 ? bit + 4 : bit)) ^ (state >> 1)) & 1;

            digits = digits << 2 | ((3 * x) ^ y);
            if (y == 0)
                state ^= x ? 3 : 1;
        }
        hilbert_steps[entry] = state << 8 | digits;
    }
}

uint64
hilbert_key(uint32 x, uint32 y)
{
    uint32 step = 0;
    uint64 key = 0;

    if (unlikely(hilbert_steps[1] == 0))
        fill_hilbert_steps();
    for (int shift = 28; shift >= 0; shift -= 4)
    {
        step = hilbert_steps[(step & 0x300) | (x >> shift & 15) << 4 | (y >> shift & 15)];
        key = key << 8 | (step & 0xFF);
    }
    return key;
}

uint64
box_hilbert_key(FloatBox box)
{
    return hilbert_key(ordered_bits(box.xmin / 2 + box.xmax / 2),
                       ordered_bits(box.ymin / 2 + box.ymax / 2));
}
