/* inject.c: inject(), which starts traversers at given values. */
#include "graticule.h"

#include "gremlin/exec/pipeline.h"
#include "gremlin/exec/traverser_set.h"
#include "gremlin/steps/steps.h"

typedef struct Injection
{
    TraverserSet held;
    bool done;
} Injection;

static void
inject_create(Stage *stage)
{
    STAGE_STATE(Injection, injection, stage);

    injection->held = traverser_set_make(stage, !stage->run->without_bulk);
}

/* The injected values come first, and equal ones come together. */
static bool
inject_once(Stage *stage)
{
    Injection *injection = stage->state;

    if (injection->done)
        return true;
    injection->done = true;
    for (int i = 0; i < stage->step->count; i++)
    {
        Traverser start = traverser_start(stage_argument(stage, i));

        traverser_set_add(&injection->held, &start);
    }
    return traverser_set_release(&injection->held);
}

static bool
inject_push(Stage *stage, Traverser *traverser)
{
    if (value_is_syntax(traverser->value, SYNTAX_SEED))
        return inject_once(stage);

    /* At the start of a child, the traverser that it was given is there already. */
    if (stage == stage->pipeline->first)
        return stage_pass(stage, traverser) && inject_once(stage);
    return inject_once(stage) && stage_pass(stage, traverser);
}

static void
inject_finish(Stage *stage)
{
    inject_once(stage);
}

const StepDef inject_steps[] = {
    {"inject", "v*", STEP_START | STEP_SIDE_EFFECT | STEP_NO_ALLOC, NULL, inject_create,
     inject_push, .finish = inject_finish},
    {0},
};
