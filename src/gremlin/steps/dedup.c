/* dedup.c: dedup(), which passes the first of each value. */
#include "graticule.h"

#include "gremlin/steps/steps.h"
#include "value/id_set.h"

typedef struct Dedup
{
    Child *by;
    const Symbol **labels;
    IdSet elements;
    ValueSet *values; /* in the stage's memory */
} Dedup;

static inline bool
pass_one(Stage *stage, Traverser *traverser)
{
    Traverser single = traverser_twin(traverser);

    single.bulk = 1;
    return stage_pass(stage, traverser->bulk == 1 ? traverser : &single);
}

static bool
is_new(Stage *stage, Value value)
{
    Dedup *dedup = stage->state;

    if (value.type == VALUE_VERTEX || value.type == VALUE_EDGE)
        return id_set_add(&dedup->elements, value_element_term(value));
    if (dedup->values == NULL)
    {
        MemoryContext caller = MemoryContextSwitchTo(stage_memory(stage));

        dedup->values = set_create(8);
        MemoryContextSwitchTo(caller);
    }
    if (!set_add(dedup->values, value))
        return false;
    dedup->values->members.items[dedup->values->members.count - 1] = stage_keep(stage, value);
    return true;
}

static bool
plain_push(Stage *stage, Traverser *traverser)
{
    Dedup *dedup = stage->state;

    if (traverser->value.type == VALUE_VERTEX
            ? !id_set_add(&dedup->elements, traverser->value.vertex)
            : !is_new(stage, traverser->value))
        return true;
    return pass_one(stage, traverser);
}

static bool
by_push(Stage *stage, Traverser *traverser)
{
    Dedup *dedup = stage->state;
    Value key;

    return !child_first(dedup->by, traverser, &key) || !is_new(stage, key) ||
           pass_one(stage, traverser);
}

static bool
labels_push(Stage *stage, Traverser *traverser)
{
    Dedup *dedup = stage->state;
    ValueList *key = value_list_create(stage->step->count);
    Value value;

    for (int i = 0; i < stage->step->count; i++)
    {
        if (!child_first_of(dedup->by, traverser_require(traverser, dedup->labels[i]), &value))
            return true;
        value_list_add(key, value);
    }
    return !is_new(stage, value_list(key)) || pass_one(stage, traverser);
}

static void
dedup_create(Stage *stage)
{
    STAGE_STATE(Dedup, dedup, stage);

    if (stage->step->local)
        return;
    dedup->by = child_from_only_by(stage, "Dedup");
    dedup->elements = id_set_make(stage->run->memory);
    dedup->labels = palloc(stage->step->count * sizeof(Symbol *));
    for (int i = 0; i < stage->step->count; i++)
        dedup->labels[i] = run_name(stage->run, stage_argument(stage, i));
    stage->no_alloc = stage->step->count == 0 && child_is_identity(dedup->by);
    stage->push = stage->no_alloc ? plain_push : stage->step->count == 0 ? by_push : labels_push;
}

static void
dedup_reset(Stage *stage)
{
    Dedup *dedup = stage->state;

    id_set_clear(&dedup->elements);
    dedup->values = NULL;
}

static Value
dedup_local(Stage *stage, Value value)
{
    return value_set(set_from_list(value_items(value)));
}

const StepDef dedup_steps[] = {
    {"dedup", "S?s*", STEP_BARRIER | STEP_READS_LABELS, "by", dedup_create, .local = dedup_local,
     .reset = dedup_reset},
    {0},
};
