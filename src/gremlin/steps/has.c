/* has.c: has() and its kin. */
#include "graticule.h"

#include "gremlin/access/condition.h"
#include "gremlin/steps/steps.h"

static void
has_create(Stage *stage)
{
    stage->state = condition_create(stage->run, stage->step);
}

static bool
has_push(Stage *stage, Traverser *traverser)
{
    Condition *condition = stage->state;

    return !(condition->assured || condition_test(condition, traverser->value)) ||
           stage_pass(stage, traverser);
}

static bool
has_not_filter(Stage *stage, Traverser *traverser)
{
    return !condition_test(stage->state, traverser->value);
}

Condition *
stage_condition(const Stage *stage)
{
    return stage->step != NULL && stage->step->def->push == has_push ? stage->state : NULL;
}

const StepDef has_steps[] = {
    {"has", "n|np|nv|Tp|Tv|nnp|nnv", STEP_FILTER, .create = has_create, .push = has_push},
    {"hasId", "p|vv*", STEP_FILTER, .create = has_create, .push = has_push},
    {"hasKey", "p|nn*", STEP_FILTER, .create = has_create, .push = has_push},
    {"hasLabel", "p|nn*", STEP_FILTER, .create = has_create, .push = has_push},
    {"hasNot", "n", STEP_FILTER, .create = has_create, .filter = has_not_filter},
    {"hasValue", "p|vv*", STEP_FILTER, .create = has_create, .push = has_push},
    {0},
};
