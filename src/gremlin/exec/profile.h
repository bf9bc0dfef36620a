/* profile.h: counts and times the work of stages. */
#ifndef GREMLIN_PROFILE_H
#define GREMLIN_PROFILE_H

typedef struct StageProfile
{
    int64 traversers; /* that it was given */
    double elements;  /* the sum of their bulks */
    double milliseconds;
} StageProfile;

typedef struct Profiler Profiler;

extern Profiler *profiler_create(void);

/* Charges the time from now on to profile. Returns the one that was charged until now. */
extern StageProfile *profiler_enter(Profiler *profiler, StageProfile *profile);

#endif
