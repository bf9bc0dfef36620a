/* hold.h: holds on to traversers after the stage that was given them has returned. */
#ifndef GREMLIN_HOLD_H
#define GREMLIN_HOLD_H

#include "gremlin/exec/stage.h"

/* Copies traversers, with as much of their past as history asks. Shared pasts stay shared. */
typedef struct Keeper
{
    Stage *stage;
    int history;          /* HISTORY_ flags */
    bool lasting;         /* its copies may outlive the child traversal that the stage is in */
    MemoryContext memory; /* made when first needed */
    uint64 id;

    /* If not NULL, a traverser that outlives the copies, so that its past need not be copied. */
    const Traverser *start;
} Keeper;

/* A value that lasts as long as the copies. */
extern Value keeper_value(Keeper *keeper, Value value);

/* Traversers in the order of their arrival. Zeroed but for its first two members, it is empty. */
typedef struct Hold
{
    Keeper *keeper;
    bool merges; /* equal traversers become one, with the sum of their bulks */
    Traverser *items;
    int64 count;
    int64 capacity;
    struct HoldSlot *slots;
    uint32 slot_count;
} Hold;

/* With a keeper of its own, for what follows the stage. */
extern Hold hold_make(Stage *stage, bool merges);

/* True if the traverser is the new last item, false if it was merged into another. */
extern bool hold_add(Hold *hold, Traverser *traverser);

/* Forgets the items, and leaves the keeper's copies. */
extern void hold_empty(Hold *hold);

/* Forgets the items and frees the keeper's copies. */
extern void hold_clear(Hold *hold);

/* Pushes each item to a stage, until it wants no more, which is returned. */
extern bool hold_push_all(Hold *hold, Stage *target);

/* Passes each item on from the keeper's stage, then clears. Returns whether more is wanted. */
extern bool hold_release(Hold *hold);

#endif
