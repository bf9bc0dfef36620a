/* profile.h: counts and times the work of stages. */
#ifndef GREMLIN_PROFILE_H
#define GREMLIN_PROFILE_H

#include "engine/profiler.h"

typedef struct StageProfile
{
    int64 traversers; /* that it was given */
    double elements;  /* the sum of their bulks */
    double milliseconds;
} StageProfile;

#endif
