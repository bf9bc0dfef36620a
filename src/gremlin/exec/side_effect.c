/* side_effect.c: declares and reads side effects. */
#include "graticule.h"

#include "gremlin/exec/bind.h"
#include "gremlin/exec/side_effect.h"
#include "gremlin/exec/values.h"

SideEffect *
side_effect_declare(Run *run, Value key, Value initial)
{
    Symbol *name = run_name(run, key);

    if (name->side_effect == NULL)
    {
        name->side_effect = MemoryContextAllocZero(run->memory, sizeof(SideEffect));
        name->side_effect->run = run;
        name->side_effect->value = value_copy_to(run->memory, initial);
    }
    return name->side_effect;
}

Value
side_effect_value(SideEffect *side_effect)
{
    Run *run = side_effect->run;

    if (side_effect->read == NULL)
        return side_effect->value;
    if (run->last_finished == 0 || side_effect->last_writer < run->last_finished)
        return side_effect->read(side_effect);
    if (value_is_null(side_effect->final_value))
    {
        MemoryContext caller = MemoryContextSwitchTo(run->memory);

        side_effect->final_value = side_effect->read(side_effect);
        MemoryContextSwitchTo(caller);
    }
    return side_effect->final_value;
}
