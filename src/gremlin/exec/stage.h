/*
 * stage.h: how steps run.
 *
 * A step is a row in a table (step_def.h). For each call it becomes a stage, and traversers are
 * pushed from stage to stage, depth first. That is the order in which TinkerPop's lazy evaluation
 * does its work, so side effects and writes happen in the same order, and limit() stops the work at
 * once.
 *
 * Whatever a stage allocates while it is given a traverser may be freed when it returns. What
 * must last longer is copied into stage_memory(), or into the run's.
 */
#ifndef GREMLIN_STAGE_H
#define GREMLIN_STAGE_H

#include "base/memory_limit.h"
#include "gremlin/exec/bind.h"
#include "gremlin/exec/traverser.h"
#include "gremlin/parse/step_def.h"

typedef struct StageProfile
{
    int64 traversers; /* that it was given */
    double elements;  /* the sum of their bulks */
    double milliseconds;
} StageProfile;

struct Stage
{
    StagePush push; /* create may set this, finish, reset and no_alloc, which start as the row's */
    Stage *next;
    void *state;      /* the step's own */
    const Step *step; /* with its variables bound */
    Run *run;
    void (*finish)(Stage *stage);
    void (*reset)(Stage *stage);
    bool no_alloc;

    /* The rest is the evaluator's. */
    struct Pipeline *pipeline;
    int number;     /* see Run */
    List *children; /* Pipelines */
    StagePush guarded;
    MemoryContext scratch;
    MemoryContext memory;
    int64 calls;
    StageProfile *profile;
};

/* Declares a zeroed state for the stage, in its create function. */
#define STAGE_STATE(Type, variable, stage) Type *variable = (stage)->state = palloc0(sizeof(Type))

#define stage_argument(stage, position) ((stage)->step->arguments[position])

/* Each of these returns whether more is wanted, which a push function returns in turn. */

static inline bool
stage_pass(Stage *stage, Traverser *traverser)
{
    return stage->next->push(stage->next, traverser);
}

/* Moves a traverser on to value. */
static inline bool
stage_emit(Stage *stage, Traverser *parent, Value value)
{
    Traverser moved = traverser_extend(parent, value);

    return stage_pass(stage, &moved);
}

/* Moves a traverser on to each of the values. */
extern bool stage_emit_all(Stage *stage, Traverser *parent, const ValueList *values);

/* Starts a new traverser, as a reducing barrier does. */
extern bool stage_emit_new(Stage *stage, Value value);

/* Lasts until the stage is reset. */
extern MemoryContext stage_memory(Stage *stage);

/* A deep copy in stage_memory(). */
extern Value stage_keep(Stage *stage, Value value);

#endif
