/* where.h: lets a hop see that the stage after it passes only one value. */
#ifndef GREMLIN_WHERE_H
#define GREMLIN_WHERE_H

#include "gremlin/stage.h"

/* Whether the stage is where(eq(label)), or the labelled end of a where() traversal. */
extern bool where_has_target(const Stage *stage);

/* The value that it will want of what comes of this traverser. False if that is not known. */
extern bool where_target(const Stage *stage, const Traverser *traverser, Value *target);

#endif
