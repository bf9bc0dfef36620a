/* grouping.h: the map that group(), groupCount() and tree() build, as a result or a side effect. */
#ifndef GREMLIN_GROUPING_H
#define GREMLIN_GROUPING_H

#include "gremlin/steps/effects.h"

/* Must come first in the stage's state. */
typedef struct Grouping
{
    Effect effect; /* its side_effect is NULL if the map is the step's result */
    Value map;     /* in that case the map so far, or null */
} Grouping;

extern bool grouping_is_side_effect(const Stage *stage);

/* For the step's create function. type is VALUE_MAP or VALUE_TREE. */
extern void grouping_start(Stage *stage, ValueType type);

/* The map so far, and where it lies. */
extern ValueMap *grouping_map(Stage *stage);
extern MemoryContext grouping_memory(Stage *stage);

/* What the step's push function ends with. */
extern bool grouping_pass(Stage *stage, Traverser *traverser);

extern void grouping_reset(Stage *stage);

#endif
