/* explain.c: writes the lines of a plan. */
#include "graticule.h"

#include <math.h>

#include "engine/explain.h"

static void
describe(StringInfo line, const Operator *step)
{
    const char *note = step->class->note != NULL ? step->class->note(step) : NULL;

    appendStringInfoString(line, step->class->name);
    if (step->detail != NULL)
        appendStringInfoString(line, step->detail);
    if (note != NULL)
        appendStringInfo(line, " [%s]", note);
    if (step->engine->optimize)
        appendStringInfo(line, "  (estimate=%.0f)", ceil(step->estimate));
    if (step->engine->profiler != NULL)
        appendStringInfo(line, "  (rows=%lld time=%.3f ms)", (long long) step->rows,
                         step->milliseconds);
}

static List *
explain_chain(List *lines, const Operator *last, int depth)
{
    List *shown = NIL;
    StringInfoData line;
    ListCell *cell;

    check_stack_depth();
    for (const Operator *step = last; step != NULL; step = step->input)
        if (step->class->name != NULL && !step->is_idle)
            shown = lappend(shown, unconstify(Operator *, step));
    initStringInfo(&line);
    for (int i = list_length(shown) - 1; i >= 0; i--)
    {
        const Operator *step = list_nth(shown, i);

        query_tick();
        resetStringInfo(&line);
        profiler_indent(&line, depth, "-> ", step == llast(shown));
        describe(&line, step);
        lines = lappend(lines, pstrdup(line.data));
        foreach (cell, step->branches)
            lines = explain_chain(lines, lfirst(cell), depth + 1);
    }
    pfree(line.data);
    return lines;
}

List *
explain_operators(List *lines, const Operator *last)
{
    return explain_chain(lines, last, 0);
}
