/* effects.h: for steps that finish adding to a side effect before they let any traverser go on. */
#ifndef GREMLIN_EFFECTS_H
#define GREMLIN_EFFECTS_H

#include "gremlin/exec/side_effect.h"
#include "gremlin/exec/traverser_set.h"

/* Must come first in the stage's state. */
typedef struct Effect
{
    SideEffect *side_effect;
    TraverserSet held;
    bool holds; /* false if the next stage ignores its input */
} Effect;

/* Declares the side effect that the step's first argument names. */
extern void effect_start(Effect *effect, Stage *stage, Value initial);

/* Always true, for a push function to return. */
extern bool effect_hold(Effect *effect, Traverser *traverser);

extern void effect_finish(Stage *stage);
extern void effect_reset(Stage *stage);

#endif
