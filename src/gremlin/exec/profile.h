/* profile.h: counts and times the work of stages, and describes pipelines. */
#ifndef GREMLIN_PROFILE_H
#define GREMLIN_PROFILE_H

#include "gremlin/exec/pipeline.h"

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

/* Its step as it was written, with the names of its variables. */
extern char *stage_text(const Stage *stage);

/* Lines of text, one for each step, with what was measured if anything was. */
extern List *pipeline_explain(const Pipeline *pipeline);

#endif
