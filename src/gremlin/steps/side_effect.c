/* side_effect.c: aggregate(), cap(), sideEffect(), fail() and sacks. */
#include "graticule.h"

#include "base/text.h"
#include "gremlin/exec/combine.h"
#include "gremlin/steps/effects.h"
#include "gremlin/steps/steps.h"

/* Distinct values, each with how often it has come. */
typedef struct Bag
{
    ValueMap *counts;
    bool repeats;
} Bag;

static void
bag_add(Bag *bag, MemoryContext memory, Value value, int64 count)
{
    Value *slot = map_slot_in(bag->counts, memory, value);

    *slot = value_long(value_is_null(*slot) ? count : bulk_add(slot->integer, count));
    bag->repeats |= slot->integer > 1;
}

static Value
bag_list(const Bag *bag)
{
    if (!bag->repeats)
        return value_list(&bag->counts->keys.members);

    ValueList *items = value_list_create(map_count(bag->counts));
    for (int i = 0; i < map_count(bag->counts); i++)
        list_add_times(items, map_key(bag->counts, i), bag->counts->values[i].integer);
    return value_list(items);
}

static Value
read_bag(SideEffect *side_effect)
{
    Value list = bag_list(side_effect->state);

    list.length = 1; /* which marks what TinkerPop calls a BulkSet */
    return list;
}

typedef struct Aggregate
{
    Effect effect;
    Child *by;
    Bag batch; /* for a side effect from withSideEffect(): what has come, in the stage's memory */
} Aggregate;

static void
aggregate_create(Stage *stage)
{
    STAGE_STATE(Aggregate, aggregate, stage);

    effect_start(&aggregate->effect, stage, value_null());
    aggregate->by = child_from_only_by(stage, "Aggregate");

    SideEffect *side_effect = aggregate->effect.side_effect;
    if (side_effect->supplied || side_effect->read == read_bag)
        return;
    if (side_effect->read != NULL || !value_is_null(side_effect->value))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the side effect of %s must be a collection",
             step_to_cstring(stage->step));

    Bag *bag = palloc(sizeof(Bag));
    *bag = (Bag){map_create(0)};
    side_effect->read = read_bag;
    side_effect->state = bag;
    side_effect->members = &bag->counts->keys;
}

static bool
aggregate_push(Stage *stage, Traverser *traverser)
{
    Aggregate *aggregate = stage->state;
    SideEffect *side_effect = aggregate->effect.side_effect;
    Value value;

    if (side_effect->supplied && aggregate->batch.counts == NULL)
        aggregate->batch = (Bag){map_create_in(stage_memory(stage))};
    if (child_first(aggregate->by, traverser, &value))
        bag_add(side_effect->supplied ? &aggregate->batch : side_effect->state,
                side_effect->supplied ? stage_memory(stage) : stage->run->memory, value,
                traverser->bulk);
    return effect_hold(&aggregate->effect, traverser);
}

static void
aggregate_reset(Stage *stage)
{
    ((Aggregate *) stage->state)->batch.counts = NULL;
    effect_reset(stage);
}

/* addAll and assign take the whole batch, and the other operators its values one by one. */
static void
apply_batch(SideEffect *side_effect, Value batch)
{
    MemoryContext memory = side_effect->run->memory;
    Token token =
        value_is_null(side_effect->reducer) ? TOKEN_OPERATOR_ADD_ALL : side_effect->reducer.token;

    if (side_effect->shared_as_map)
        fail(ERRCODE_DATA_EXCEPTION, "aggregate() cannot add to a side effect that holds groups");
    if (token == TOKEN_OPERATOR_ADD_ALL || token == TOKEN_OPERATOR_ASSIGN)
        combine_into(token, memory, &side_effect->value, batch);
    else
        for (int i = 0; i < batch.list->count; i++)
            combine_into(token, memory, &side_effect->value, batch.list->items[i]);
}

static void
aggregate_finish(Stage *stage)
{
    Aggregate *aggregate = stage->state;

    if (aggregate->batch.counts != NULL)
        apply_batch(aggregate->effect.side_effect, bag_list(&aggregate->batch));
    aggregate->batch.counts = NULL;
    effect_finish(stage);
}

static bool
ignore_push(Stage *stage, Traverser *traverser)
{
    return true;
}

static void
cap_finish(Stage *stage)
{
    ValueMap *all = map_create(stage->step->count);

    for (int i = 0; i < stage->step->count; i++)
    {
        const Symbol *name = run_name(stage->run, stage_argument(stage, i));

        if (name->side_effect != NULL)
            map_put(all, name->text, side_effect_value(name->side_effect));
        else if (stage->step->count == 1)
            fail(ERRCODE_DATA_EXCEPTION,
                 "The side-effect key does not exist in the side-effects: %s",
                 text_excerpt(name->text.string, name->text.length));
    }
    stage_emit_new(stage, stage->step->count == 1 ? all->values[0] : value_map(all));
}

static bool
ignore_result(void *context, Traverser *result)
{
    return true;
}

static bool
side_effect_push(Stage *stage, Traverser *traverser)
{
    child_each(stage->state, traverser, ignore_result, NULL);
    return stage_pass(stage, traverser);
}

static bool
fail_push(Stage *stage, Traverser *traverser)
{
    Value message =
        stage->step->count == 0 ? value_cstring("fail() step triggered") : stage_argument(stage, 0);
    Value object = value_to_string(traverser->value, &stage->run->terms);

    ereport(ERROR, (errcode(ERRCODE_DATA_EXCEPTION),
                    errmsg("%s", pnstrdup(message.string, message.length)),
                    errdetail("The traverser is %s.", text_excerpt(object.string, object.length))));
}

static void
sack_create(Stage *stage)
{
    stage->state = child_from_only_by(stage, "Sack");
}

static bool
sack_push(Stage *stage, Traverser *traverser)
{
    Value sack = traverser_sack(stage->run, traverser);
    Traverser changed = traverser_twin(traverser);
    Value operand;

    if (stage->step->count == 0)
        return stage_emit(stage, traverser, sack);
    if (!child_first(stage->state, traverser, &operand))
        return true;
    sack = combine_values(stage_argument(stage, 0).token, sack, operand);
    changed.sack = &sack;
    return stage_pass(stage, &changed);
}

const StepDef side_effect_steps[] = {
    {"aggregate", "s", STEP_BARRIER | STEP_SIDE_EFFECT, "by", aggregate_create, aggregate_push,
     .finish = aggregate_finish, .reset = aggregate_reset},
    {"cap", "ss*", STEP_BARRIER | STEP_REDUCES | STEP_SIDE_EFFECT | STEP_NO_ALLOC,
     .push = ignore_push, .finish = cap_finish},
    {"fail", "s?", STEP_SIDE_EFFECT, .push = fail_push},
    {"sack", "F?", 0, "by", sack_create, sack_push},
    {"sideEffect", "t", STEP_SIDE_EFFECT, NULL, stage_create_child, side_effect_push},
    {0},
};
