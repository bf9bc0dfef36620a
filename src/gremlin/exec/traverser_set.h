/* traverser_set.h: holds on to traversers after the stage that was given them has returned. */
#ifndef GREMLIN_TRAVERSER_SET_H
#define GREMLIN_TRAVERSER_SET_H

#include "gremlin/exec/stage.h"

/* Copies traversers, with as much of their past as history asks. Shared pasts stay shared. */
typedef struct TraverserArena
{
    Stage *stage;
    int history;          /* HISTORY_ flags */
    bool lasting;         /* its copies may outlive the child traversal that the stage is in */
    MemoryContext memory; /* made when first needed */
    uint64 id;

    /* If not NULL, a traverser that outlives the copies, so that its past need not be copied. */
    const Traverser *start;
} TraverserArena;

/* A value that lasts as long as the copies. */
extern Value arena_value(TraverserArena *arena, Value value);

/* Traversers in the order of their arrival. Zeroed but for its first two members, it is empty. */
typedef struct TraverserSet
{
    TraverserArena *arena;
    bool merges; /* equal traversers become one, with the sum of their bulks */
    Traverser *items;
    int64 count;
    int64 capacity;
    HashIndex index; /* of the items that others may merge into */
} TraverserSet;

/* With an arena of its own, for what follows the stage. */
extern TraverserSet traverser_set_make(Stage *stage, bool merges);

/* True if the traverser is the new last item, false if it was merged into another. */
extern bool traverser_set_add(TraverserSet *set, Traverser *traverser);

/* Forgets the items, and leaves the arena's copies. */
extern void traverser_set_empty(TraverserSet *set);

/* Forgets the items and frees the arena's copies. */
extern void traverser_set_clear(TraverserSet *set);

/* Pushes each item to a stage, until it wants no more, which is returned. */
extern bool traverser_set_push_all(TraverserSet *set, Stage *target);

/* Passes each item on from the arena's stage, then clears. Returns whether more is wanted. */
extern bool traverser_set_release(TraverserSet *set);

#endif
