/* side_effect.h: the named values that steps such as aggregate() build and cap() reads. */
#ifndef GREMLIN_SIDE_EFFECT_H
#define GREMLIN_SIDE_EFFECT_H

#include "gremlin/exec/run.h"

/* All of it lies in the run's memory. */
typedef struct SideEffect
{
    Run *run;
    Value value;
    Value reducer;      /* the Operator token of withSideEffect(), or null */
    bool supplied;      /* by withSideEffect() */
    bool shared_as_map; /* a step relies on value staying the map that it is */

    /* If not NULL, gives the value from state, in the current memory context. */
    Value (*read)(struct SideEffect *side_effect);
    void *state;
    ValueSet *members; /* if not NULL, the distinct items of the list that read gives */

    int last_writer;   /* the least number of a stage that adds to it; zero if none is known to */
    Value final_value; /* what read gave after that stage had finished; null until then */
} SideEffect;

/* The side effect with this key, which is made with a copy of initial if it is new. */
extern SideEffect *side_effect_declare(Run *run, Value key, Value initial);

/* Worked out in the current memory context, or once for all if no stage can add to it any more. */
extern Value side_effect_value(SideEffect *side_effect);

#endif
