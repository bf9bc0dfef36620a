/* profiler.c: a clock that is always charged to one account, and the indentation of plans. */
#include "graticule.h"

#include "portability/instr_time.h"

#include "engine/profiler.h"

struct Profiler
{
    double *charged;
    instr_time since;
};

Profiler *
profiler_create(void)
{
    return palloc0(sizeof(Profiler));
}

double *
profiler_charge(Profiler *profiler, double *milliseconds)
{
    double *before = profiler->charged;
    instr_time now;

    INSTR_TIME_SET_CURRENT(now);
    if (before != NULL)
    {
        instr_time elapsed = now;

        INSTR_TIME_SUBTRACT(elapsed, profiler->since);
        *before += INSTR_TIME_GET_MILLISEC(elapsed);
    }
    profiler->charged = milliseconds;
    profiler->since = now;
    return before;
}

void
profiler_indent(StringInfo line, int depth, const char *arrow, bool is_first)
{
    int arrow_length = depth > 0 && is_first ? strlen(arrow) : 0;

    appendStringInfoSpaces(line, depth * (2 + strlen(arrow)) - arrow_length);
    appendBinaryStringInfo(line, arrow, arrow_length);
}
