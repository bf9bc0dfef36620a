/* barrier.c: count(), fold(), and the barriers that merge equal traversers. */
#include "graticule.h"

#include "utils/memutils.h"

#include "gremlin/exec/combine.h"
#include "gremlin/exec/traverser_set.h"
#include "gremlin/steps/steps.h"
#include "value/property/number.h"

static void
count_create(Stage *stage)
{
    stage->state = palloc0(sizeof(int64));
}

static bool
count_push(Stage *stage, Traverser *traverser)
{
    int64 *count = stage->state;

    *count = bulk_add(*count, traverser->bulk);
    return true;
}

static void
count_reset(Stage *stage)
{
    *(int64 *) stage->state = 0;
}

static void
count_finish(Stage *stage)
{
    int64 count = *(int64 *) stage->state;

    count_reset(stage);
    stage_emit_new(stage, value_long(count));
}

static Value
count_local(Stage *stage, Value value)
{
    return value_long(value_is_map(value) ? map_count(value.map) : value_items(value)->count);
}

typedef struct Fold
{
    bool started;
    Value total; /* in the stage's memory */
} Fold;

static void
fold_create(Stage *stage)
{
    stage->state = palloc0(sizeof(Fold));
    stage->no_alloc = stage->step->count == 0;
}

static Value *
fold_total(Stage *stage)
{
    Fold *fold = stage->state;

    if (!fold->started)
    {
        MemoryContext caller = MemoryContextSwitchTo(stage_memory(stage));

        fold->total = stage->step->count == 0 ? value_list(value_list_create(8))
                                              : value_copy(stage_argument(stage, 0));
        fold->started = true;
        MemoryContextSwitchTo(caller);
    }
    return &fold->total;
}

static bool
fold_push(Stage *stage, Traverser *traverser)
{
    Value *total = fold_total(stage);

    if (stage->step->count == 0)
    {
        list_add_times(total->list, stage_keep(stage, traverser->value), traverser->bulk);
        return true;
    }

    Token token = stage_argument(stage, 1).token;
    if (value_is_collection(stage_argument(stage, 0)))
    {
        ValueList *items = value_list_create(1);

        list_add_times(items, traverser->value, traverser->bulk);
        combine_into(token, stage_memory(stage), total, value_list(items));
    }
    else
        for (int64 i = 0; i < traverser->bulk; i++)
            combine_into(token, stage_memory(stage), total, traverser->value);
    return true;
}

static void
fold_reset(Stage *stage)
{
    ((Fold *) stage->state)->started = false;
}

static void
fold_finish(Stage *stage)
{
    stage_emit_new(stage, *fold_total(stage));
    fold_reset(stage);
    MemoryContextReset(stage->memory);
}

static void
barrier_create(Stage *stage)
{
    STAGE_STATE(TraverserSet, held, stage);

    *held = traverser_set_make(stage, true);
}

static bool
barrier_push(Stage *stage, Traverser *traverser)
{
    TraverserSet *held = stage->state;

    traverser_set_add(held, traverser);
    if (stage->step->count > 0 && value_is_integer(stage_argument(stage, 0)) &&
        held->count >= stage_argument(stage, 0).integer)
        return traverser_set_release(held);
    return true;
}

/* Scales the sacks so that they add up to one. */
static void
normalize_sacks(Run *run, TraverserSet *held)
{
    Value *shares = MemoryContextAllocHuge(CurrentMemoryContext, held->count * sizeof(Value));
    Value total = value_double(0);

    for (int64 i = 0; i < held->count; i++)
    {
        query_tick();
        shares[i] = number_calculate(ARITHMETIC_MULTIPLY, traverser_sack(run, &held->items[i]),
                                     value_long(held->items[i].bulk));
        total = number_calculate(ARITHMETIC_ADD, total, shares[i]);
    }
    for (int64 i = 0; i < held->count; i++)
    {
        shares[i] = number_calculate(ARITHMETIC_DIVIDE, shares[i], total);
        held->items[i].sack = &shares[i];
    }
}

static void
barrier_finish(Stage *stage)
{
    if (stage->step->count > 0 && stage_argument(stage, 0).type == VALUE_TOKEN)
        normalize_sacks(stage->run, stage->state);
    traverser_set_release(stage->state);
}

static void
barrier_reset(Stage *stage)
{
    traverser_set_clear(stage->state);
}

const StepDef barrier_steps[] = {
    {"barrier", "|i|B", STEP_BARRIER, NULL, barrier_create, barrier_push, .finish = barrier_finish,
     .reset = barrier_reset},
    {"count", "S?", STEP_BARRIER | STEP_REDUCES | STEP_ANY_ORDER | STEP_NO_ALLOC, NULL,
     count_create, count_push, .local = count_local, .finish = count_finish, .reset = count_reset},
    {"fold", "|vF", STEP_BARRIER | STEP_REDUCES, NULL, fold_create, fold_push,
     .finish = fold_finish, .reset = fold_reset},
    {0},
};
