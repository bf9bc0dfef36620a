/* profile.c: the profile() step. */
#include "graticule.h"

#include "gremlin/exec/explain.h"
#include "gremlin/steps/steps.h"

static Value
stage_metrics(const Stage *stage)
{
    const StageProfile *output = stage->next->profile;
    ValueMap *counts = map_create(2);
    ValueMap *metrics = map_create(3);

    map_put(counts, value_cstring("traverserCount"), value_long(output->traversers));
    map_put(counts, value_cstring("elementCount"), value_long((int64) Min(output->elements, 9e18)));
    map_put(metrics, value_cstring("name"), value_cstring(stage_text(stage)));
    map_put(metrics, value_cstring("dur"), value_double(stage->profile->milliseconds));
    map_put(metrics, value_cstring("counts"), value_map(counts));
    return value_map(metrics);
}

/* Of the stages before this one, under the names that TinkerPop's metrics have. */
static Value
metrics_before(const Stage *last)
{
    ValueList *steps = value_list_create(4);
    ValueMap *whole = map_create(2);
    double total = 0;

    for (const Stage *stage = last->pipeline->first; stage != last; stage = stage->next)
        if (stage->step != NULL)
        {
            value_list_add(steps, stage_metrics(stage));
            total += stage->profile->milliseconds;
        }
    map_put(whole, value_cstring("dur"), value_double(total));
    map_put(whole, value_cstring("metrics"), value_list(steps));
    return value_map(whole);
}

static Value
read_metrics(SideEffect *side_effect)
{
    return metrics_before(side_effect->state);
}

static void
profile_create(Stage *stage)
{
    if (stage->step->count == 0)
        return;

    if (run_name(stage->run, stage_argument(stage, 0))->side_effect != NULL)
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "profile() needs a key that no other side effect has");

    SideEffect *side_effect =
        side_effect_declare(stage->run, stage_argument(stage, 0), value_null());
    side_effect->read = read_metrics;
    side_effect->state = stage;
    stage->finish = NULL;
}

static bool
profile_push(Stage *stage, Traverser *traverser)
{
    return stage->step->count == 0 || stage_pass(stage, traverser);
}

static void
profile_finish(Stage *stage)
{
    stage_emit_new(stage, metrics_before(stage));
}

const StepDef profile_steps[] = {
    {"profile", "s?", STEP_NO_ALLOC, NULL, profile_create, profile_push, .finish = profile_finish},
    {0},
};
