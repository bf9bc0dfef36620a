/* profile.c: times stages, and writes the lines of gremlin_explain. */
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

char *
stage_text(const Stage *stage)
{
    return step_to_cstring(stage->step->written != NULL ? stage->step->written : stage->step);
}

static List *
explain_stages(List *lines, const Pipeline *pipeline, int depth)
{
    check_stack_depth();
    for (Stage *stage = pipeline->first; stage != NULL; stage = stage->next)
    {
        if (stage->step == NULL)
            continue;

        StringInfo line = makeStringInfo();
        const char *note =
            stage->step->def->explain == NULL ? NULL : stage->step->def->explain(stage);
        ListCell *cell;

        query_tick();
        appendStringInfoSpaces(line, Max(4 * depth - 2, 0));
        if (depth > 0)
            appendStringInfoString(line, stage == pipeline->first ? "> " : "  ");
        appendStringInfoString(line, stage_text(stage));
        if (note != NULL)
            appendStringInfo(line, "  [%s]", note);
        if (stage->profile != NULL)
            appendStringInfo(line, "  (traversers=" INT64_FORMAT " count=%.0f time=%.3f ms)",
                             stage->next->profile->traversers, stage->next->profile->elements,
                             stage->profile->milliseconds);
        lines = lappend(lines, line->data);
        foreach (cell, stage->children)
            lines = explain_stages(lines, lfirst(cell), depth + 1);
    }
    return lines;
}

List *
pipeline_explain(const Pipeline *pipeline)
{
    return explain_stages(NIL, pipeline, 0);
}
