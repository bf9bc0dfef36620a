/* engine.c: the variables and the memory of one query. */
#include "graticule.h"

#include "storage/fd.h"
#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "base/settings.h"
#include "engine/engine.h"

typedef struct Renewal
{
    bool (*renew)(void *state);
    void *state;
} Renewal;

Engine *
engine_create(Source *source, int width, bool optimize)
{
    Engine *engine = palloc(sizeof(Engine));

    *engine = (Engine){.source = source,
                       .context = CurrentMemoryContext,
                       .optimize = optimize,
                       .width = width + 1,
                       .origin = width};
    return engine;
}

void
engine_close(Engine *engine)
{
    ListCell *cell;

    foreach (cell, engine->files)
        FileClose(lfirst_int(cell));
    engine->is_reusable &= engine->files == NIL;
    engine->files = NIL;
}

void
engine_add_renewal(Engine *engine, bool (*renew)(void *state), void *state)
{
    if (!engine->is_reusable)
        return;

    Renewal *renewal = palloc(sizeof(Renewal));

    *renewal = (Renewal){renew, state};
    engine->renewals = lappend(engine->renewals, renewal);
}

bool
engine_renew(Engine *engine)
{
    for (int i = 0; i < list_length(engine->renewals); i++)
    {
        const Renewal *renewal = list_nth(engine->renewals, i);

        if (!renewal->renew(renewal->state))
            return false;
    }
    return true;
}

Variable
engine_add_variable(Engine *engine)
{
    return engine->width++;
}

bool
engine_has_room(const Engine *engine, double more)
{
    return more < MaxAllocSize &&
           MemoryContextMemAllocated(engine->context, true) + more < setting_memory_limit * 512.0;
}

TermId *
engine_borrow_row(Engine *engine)
{
    TermId *row;

    if (engine->borrowed < list_length(engine->rows))
        return list_nth(engine->rows, engine->borrowed++);
    memory_limit_reserve(engine->width * sizeof(TermId));
    row = palloc0(engine->width * sizeof(TermId));
    foreach_variable (variable, engine->parameters)
        row[variable] = engine->parameter_values[variable];
    engine->rows = lappend(engine->rows, row);
    engine->borrowed++;
    return row;
}

void
engine_return_row(Engine *engine, const VariableSet *variables)
{
    TermId *row = list_nth(engine->rows, --engine->borrowed);

    foreach_variable (variable, variables)
        if (!bms_is_member(variable, engine->parameters))
            row[variable] = TERM_NONE;
}
