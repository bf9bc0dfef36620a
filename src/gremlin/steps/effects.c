/* effects.c: holds traversers back until a side effect has all that they add. */
#include "graticule.h"

#include "gremlin/exec/pipeline.h"
#include "gremlin/steps/effects.h"

void
effect_start(Effect *effect, Stage *stage, Value initial)
{
    effect->side_effect = side_effect_declare(stage->run, stage_argument(stage, 0), initial);
    if (effect->side_effect->last_writer == 0)
        effect->side_effect->last_writer = stage->number;
    effect->hold = hold_make(stage, true);
    effect->holds = !stage_is(stage->next, "cap") && !stage_is(stage->next, "discard");
}

bool
effect_hold(Effect *effect, Traverser *traverser)
{
    if (effect->holds)
        hold_add(&effect->hold, traverser);
    return true;
}

void
effect_finish(Stage *stage)
{
    if (stage->pipeline->parent == NULL)
        stage->run->last_finished = stage->number;
    hold_release(&((Effect *) stage->state)->hold);
}

void
effect_reset(Stage *stage)
{
    hold_clear(&((Effect *) stage->state)->hold);
}
