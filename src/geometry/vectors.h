/*
 * vectors.h: chooses at run time between plain loops and AVX2.
 *
 * Code for AVX2 stands within "#ifdef WITH_AVX2", in functions marked WITH_AVX2, and is called only
 * if avx2_applies(). It must give the results of the plain loop beside it.
 */
#ifndef GEOMETRY_VECTORS_H
#define GEOMETRY_VECTORS_H

#ifdef __x86_64__
#include <immintrin.h>

#include "base/settings.h"

#define WITH_AVX2 __attribute__((target("avx2,popcnt")))

/* The setting lets tests reach the plain loops. */
static inline bool
avx2_applies(void)
{
    return setting_fast_paths && __builtin_cpu_supports("avx2");
}
#endif

#endif
