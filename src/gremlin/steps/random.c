/* random.c: Java's linear congruential generator. */
#include "graticule.h"

#include <math.h>

#include "common/pg_prng.h"

#include "gremlin/steps/random.h"

#define MULTIPLIER UINT64CONST(0x5DEECE66D)
#define STATE_BITS 48

Random
random_start(const Run *run)
{
    return (Random){value_is_null(run->seed) ? pg_prng_uint64(&pg_global_prng_state)
                                             : run->seed.integer ^ MULTIPLIER};
}

static int64
random_bits(Random *random, int count)
{
    random->state = (random->state * MULTIPLIER + 11) & ((UINT64CONST(1) << STATE_BITS) - 1);
    return random->state >> (STATE_BITS - count);
}

double
random_fraction(Random *random)
{
    int64 high = random_bits(random, 26);

    return ldexp((high << 27) + random_bits(random, 27), -53);
}

int32
random_below(Random *random, int32 bound)
{
    int64 drawn = random_bits(random, 31);

    if ((bound & (bound - 1)) == 0)
        return drawn * bound >> 31;
    while (drawn - drawn % bound + bound - 1 > PG_INT32_MAX)
        drawn = random_bits(random, 31);
    return drawn % bound;
}
