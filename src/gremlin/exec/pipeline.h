/* pipeline.h: the stages of one traversal, for the steps that run traversals of their own. */
#ifndef GREMLIN_PIPELINE_H
#define GREMLIN_PIPELINE_H

#include "gremlin/exec/stage.h"

typedef struct Pipeline
{
    Stage *first; /* the chain ends with a sink, which has no step */
    Stage *sink;
    Stage *parent; /* NULL for a statement's own */
    bool finishes; /* some stage has a finish function */

    /* While it runs for one traverser, as a child does, that traverser; else NULL. */
    Traverser *start;
} Pipeline;

/* sink is given the results, on a stage whose state is sink_state. */
extern Pipeline *pipeline_create(Run *run, Stage *parent, List *steps, StagePush sink,
                                 void *sink_state);

static inline bool
pipeline_push(Pipeline *pipeline, Traverser *traverser)
{
    return pipeline->first->push(pipeline->first, traverser);
}

extern void pipeline_finish(Pipeline *pipeline);
extern void pipeline_reset(Pipeline *pipeline);

/* Whether a stage runs the step with this name. Never true of a sink or a labelling stage. */
static inline bool
stage_is(const Stage *stage, const char *name)
{
    return step_is(stage->step, name);
}

/* Whether a stage only labels traversers, for the step before it. */
extern bool stage_is_labelling(const Stage *stage);

/* Whether a stage looks at nothing but bulks, so that the one before may just count its output. */
extern bool stage_only_counts(const Stage *stage);

/* Gives a label to the object that a traverser is at. The result lasts as long as the run. */
typedef struct Labeller Labeller;
extern Labeller *labeller_create(Run *run, List *names);
extern const Labels *labeller_add(Labeller *labeller, const Labels *present);

#endif
