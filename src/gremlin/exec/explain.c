/* explain.c: writes the lines of gremlin_explain. */
#include "graticule.h"

#include "engine/profiler.h"
#include "gremlin/exec/explain.h"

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
        profiler_indent(line, depth, "> ", stage == pipeline->first);
        appendStringInfoString(line, stage_text(stage));
        if (note != NULL)
            appendStringInfo(line, "  [%s]", note);
        if (stage->profile != NULL)
            appendStringInfo(line, "  (traversers=" INT64_FORMAT " count=%.0f time=%.3f ms)",
                             stage->next->profile->traversers, stage->next->profile->elements,
                             stage->profile->milliseconds);
        lines = lappend(lines, line->data);
        foreach (cell, stage->step->def->explain_plan ? stage->step->def->explain_plan(stage) : NIL)
        {
            line = makeStringInfo();
            profiler_indent(line, depth + 1, "> ", foreach_current_index(cell) == 0);
            appendStringInfoString(line, lfirst(cell));
            lines = lappend(lines, line->data);
        }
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
