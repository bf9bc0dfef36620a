/* profile.c: times stages. */
#include "graticule.h"

#include "portability/instr_time.h"

#include "gremlin/exec/profile.h"

struct Profiler
{
    StageProfile *charged;
    instr_time since;
};

Profiler *
profiler_create(void)
{
    return palloc0(sizeof(Profiler));
}

StageProfile *
profiler_enter(Profiler *profiler, StageProfile *profile)
{
    StageProfile *before = profiler->charged;
    instr_time now;

    INSTR_TIME_SET_CURRENT(now);
    if (before != NULL)
    {
        instr_time elapsed = now;

        INSTR_TIME_SUBTRACT(elapsed, profiler->since);
        before->milliseconds += INSTR_TIME_GET_MILLISEC(elapsed);
    }
    profiler->charged = profile;
    profiler->since = now;
    return before;
}
