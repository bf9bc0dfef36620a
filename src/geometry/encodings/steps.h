/* steps.h: ordinates as whole units, for the formats that write the step from each to the next. */
#ifndef GEOMETRY_STEPS_H
#define GEOMETRY_STEPS_H

#include <math.h>

/* Raises 22023 unless any step between two results fits in 64 bits. */
static inline int64
to_units(double ordinate, double scale)
{
    if (!(fabs(ordinate * scale) < 0x1p62))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "the coordinate %g cannot be written with so many decimals", ordinate);
    return llround(ordinate * scale);
}

/* Puts the sign in the lowest bit, so that small numbers of either sign are short. */
static inline uint64
zigzag(int64 number)
{
    return (uint64) number << 1 ^ (number < 0 ? PG_UINT64_MAX : 0);
}

static inline int64
unzigzag(uint64 bits)
{
    return (int64) (bits >> 1 ^ (bits & 1 ? PG_UINT64_MAX : 0));
}

#endif
