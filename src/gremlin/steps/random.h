/* random.h: the random numbers of coin(), sample() and Order.shuffle. */
#ifndef GREMLIN_RANDOM_H
#define GREMLIN_RANDOM_H

#include "gremlin/exec/run.h"

/* The generator that Java specifies, so that SeedStrategy makes TinkerPop's choices. */
typedef struct Random
{
    uint64 state;
} Random;

extern Random random_start(const Run *run);

/* From 0 up to but not including 1, or bound. */
extern double random_fraction(Random *random);
extern int32 random_below(Random *random, int32 bound);

#endif
