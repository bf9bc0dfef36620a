/* map.c: steps that move a traverser on to a constant, a child's results or a value's parts. */
#include "graticule.h"

#include "gremlin/steps/steps.h"

static Value
constant_map(Stage *stage, Value value)
{
    return stage_argument(stage, 0);
}

static bool
map_push(Stage *stage, Traverser *traverser)
{
    Child **children = stage->state;
    Value result;

    return !child_first(children[0], traverser, &result) || stage_emit(stage, traverser, result);
}

typedef struct Flattening
{
    Stage *stage;
    Traverser *parent;
    bool productive;
} Flattening;

/* The child's own path is left out of the result's. */
static bool
flatten(void *context, Traverser *result)
{
    Flattening *flattening = context;
    Traverser moved = traverser_extend(flattening->parent, result->value);

    flattening->productive = true;
    if (result->bulk != 1)
        moved.bulk = bulk_multiply(moved.bulk, result->bulk);
    return stage_pass(flattening->stage, &moved);
}

/* flatMap() is coalesce() of one child. */
static bool
coalesce_push(Stage *stage, Traverser *traverser)
{
    Child **children = stage->state;
    Flattening flattening = {stage, traverser};

    for (int i = 0; i < stage->step->count && !flattening.productive; i++)
        if (!child_each(children[i], traverser, flatten, &flattening))
            return false;
    return true;
}

static void
project_create(Stage *stage)
{
    STAGE_STATE(ByRing, ring, stage);
    ValueSet *keys = set_create(stage->step->count);

    for (int i = 0; i < stage->step->count; i++)
        if (!set_add(keys, stage_argument(stage, i)))
            fail(ERRCODE_INVALID_PARAMETER_VALUE, "keys must be unique in ProjectStep");
    *ring = by_ring_create(stage);
}

static bool
project_push(Stage *stage, Traverser *traverser)
{
    ByRing *ring = stage->state;
    ValueMap *map = map_create(stage->step->count);
    Value value;

    for (int i = 0; i < stage->step->count; i++)
        if (child_first(by_ring_at(*ring, i), traverser, &value))
            map_put(map, stage_argument(stage, i), value);
    return stage_emit(stage, traverser, value_map(map));
}

static bool
unfold_push(Stage *stage, Traverser *traverser)
{
    Value value = traverser->value;

    if (value_is_sequence(value))
        return stage_emit_all(stage, traverser, value.list);
    if (value_is_map(value))
        return stage_emit_all(stage, traverser, map_entries(value.map));
    return stage_emit(stage, traverser, value);
}

const StepDef map_steps[] = {
    {"coalesce", "t*", .create = stage_create_children, .push = coalesce_push},
    {"constant", "v", STEP_NO_ALLOC, .map = constant_map},
    {"flatMap", "t", .create = stage_create_children, .push = coalesce_push},
    {"map", "t", .create = stage_create_children, .push = map_push},
    {"project", "ss*", 0, "by", project_create, project_push},
    {"unfold", "", .push = unfold_push},
    {0},
};
