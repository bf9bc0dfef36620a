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
    effect->held = traverser_set_make(stage, true);
    effect->holds = !stage_is(stage->next, "cap") && !stage_is(stage->next, "discard");
}

bool
effect_hold(Effect *effect, Traverser *traverser)
{
    if (effect->holds)
        traverser_set_add(&effect->held, traverser);
    return true;
}

void
effect_finish(Stage *stage)
{
    if (stage->pipeline->parent == NULL)
        stage->run->last_finished = stage->number;
    traverser_set_release(&((Effect *) stage->state)->held);
}

void
effect_reset(Stage *stage)
{
    traverser_set_clear(&((Effect *) stage->state)->held);
}
