/* filter.c: steps that pass or drop each traverser by a test. */
#include "graticule.h"

#include "gremlin/steps/steps.h"
#include "utils/timestamp.h"

static void
is_create(Stage *stage)
{
    Value operand = stage_argument(stage, 0);

    stage->state = value_is_predicate(operand) ? operand.opaque : predicate_equal(operand);
}

static bool
is_filter(Stage *stage, Traverser *traverser)
{
    return predicate_test(stage->state, traverser->value, &stage->run->terms);
}

static bool
and_filter(Stage *stage, Traverser *traverser)
{
    Child **children = stage->state;

    for (int i = 0; i < stage->step->count; i++)
        if (!child_test(children[i], traverser))
            return false;
    return true;
}

static bool
or_filter(Stage *stage, Traverser *traverser)
{
    Child **children = stage->state;

    for (int i = 0; i < stage->step->count; i++)
        if (child_test(children[i], traverser))
            return true;
    return false;
}

static bool
not_filter(Stage *stage, Traverser *traverser)
{
    return !or_filter(stage, traverser);
}

static bool
identity_push(Stage *stage, Traverser *traverser)
{
    return stage_pass(stage, traverser);
}

static bool
discard_push(Stage *stage, Traverser *traverser)
{
    return true;
}

static void
time_limit_create(Stage *stage)
{
    stage->state = palloc0(sizeof(TimestampTz));
}

static bool
time_limit_push(Stage *stage, Traverser *traverser)
{
    TimestampTz *began = stage->state;
    TimestampTz now = GetCurrentTimestamp();

    if (*began == 0)
        *began = now;
    return (now - *began) / 1000 < stage_argument(stage, 0).integer && stage_pass(stage, traverser);
}

static void
time_limit_reset(Stage *stage)
{
    *(TimestampTz *) stage->state = 0;
}

const StepDef filter_steps[] = {
    {"and", "t*", STEP_FILTER, .create = stage_create_children, .filter = and_filter},
    {"discard", "", STEP_NO_ALLOC, .push = discard_push},
    {"filter", "p|t", STEP_FILTER, .create = stage_create_children, .filter = and_filter},
    {"identity", "", STEP_FILTER | STEP_NO_ALLOC, .push = identity_push},
    {"is", "p|v", STEP_FILTER, .create = is_create, .filter = is_filter},
    {"not", "t", STEP_FILTER, .create = stage_create_children, .filter = not_filter},
    {"or", "t*", STEP_FILTER, .create = stage_create_children, .filter = or_filter},
    {"start", "", STEP_FILTER | STEP_NO_ALLOC | STEP_INTERNAL, .push = identity_push},
    {"timeLimit", "i", STEP_SIDE_EFFECT | STEP_NO_ALLOC, .create = time_limit_create,
     .push = time_limit_push, .reset = time_limit_reset},
    {0},
};
