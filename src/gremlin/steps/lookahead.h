/* lookahead.h: what a stage may learn of the stages after it, so as to do less work for them. */
#ifndef GREMLIN_LOOKAHEAD_H
#define GREMLIN_LOOKAHEAD_H

#include "gremlin/exec/stage.h"

/* If above zero, a limit after the stage reads no more of its output than this. */
extern int64 stage_wanted(const Stage *stage);

/* Whether each by() of an order() stage has a result for a value. */
extern bool order_has_keys(const Stage *stage, Value value);

/* The label, if the stage is where(eq(label)) or the labelled end of a where() traversal. */
extern const Symbol *where_target_label(const Stage *stage);

/* The value that it will want of what comes of this traverser. False if that is not known. */
extern bool where_target(const Stage *stage, const Traverser *traverser, Value *target);

#endif
