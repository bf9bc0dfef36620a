/* twkb.h: the header of Tiny WKB, which its reader and writer share. */
#ifndef GEOMETRY_TWKB_H
#define GEOMETRY_TWKB_H

#include "geometry/encodings/steps.h"
#include "geometry/geometry.h"

#define TWKB_MAX_DECIMALS 7

/* The second byte. The first has the type, and above it the decimals of X and Y. */
#define TWKB_BOX 1
#define TWKB_SIZE 2
#define TWKB_IDS 4
#define TWKB_AXES                                                                                  \
    8 /* a third byte has the axes, and then three bits each for Z's and M's decimals */
#define TWKB_EMPTY 16

typedef struct TwkbPrecision
{
    int xy, z, m; /* decimals */
} TwkbPrecision;

static inline double
twkb_scale(TwkbPrecision precision, Axes axes, int position)
{
    return pow(10, position < 2                         ? precision.xy
                   : position == 2 && axes_have_z(axes) ? precision.z
                                                        : precision.m);
}

#endif
