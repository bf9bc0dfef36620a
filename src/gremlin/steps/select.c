/* select.c: select(), which reads labelled objects, side effects and the entries of maps. */
#include "graticule.h"

#include "gremlin/steps/accessors.h"
#include "gremlin/steps/steps.h"

typedef struct Select
{
    Token pop;
    int count;
    const Symbol **names;
    Child *key; /* for select() of a traversal */
    ByRing ring;
} Select;

static bool
column_push(Stage *stage, Traverser *traverser)
{
    return stage_emit(stage, traverser,
                      value_part(stage->run, traverser->value, stage_argument(stage, 0).token));
}

static bool
emit_modulated(Stage *stage, Traverser *traverser, Value value)
{
    Select *select = stage->state;

    if (!value_is_null(value) && !child_first_of(by_ring_at(select->ring, 0), value, &value))
        return true;
    return stage_emit(stage, traverser, value);
}

static bool
one_push(Stage *stage, Traverser *traverser)
{
    Select *select = stage->state;
    Value value;

    return !traverser_select(traverser, select->names[0], select->pop, &value) ||
           emit_modulated(stage, traverser, value);
}

static bool
computed_push(Stage *stage, Traverser *traverser)
{
    Select *select = stage->state;
    Value key;
    Value value;

    if (!child_first(select->key, traverser, &key))
        return true;

    /* A name that the run does not know can only be a key of the map. */
    const Value *known = stage->run->names == NULL ? NULL : map_find(stage->run->names, key);
    const Symbol unknown = {key};
    return !traverser_select(traverser, known != NULL ? known->opaque : &unknown, select->pop,
                             &value) ||
           emit_modulated(stage, traverser, value);
}

static bool
several_push(Stage *stage, Traverser *traverser)
{
    Select *select = stage->state;
    ValueMap *map = map_create(select->count);
    Value value;

    for (int i = 0; i < select->count; i++)
    {
        if (!traverser_select(traverser, select->names[i], select->pop, &value) ||
            !child_first_of(by_ring_at(select->ring, i), value, &value))
            return true;
        map_put(map, select->names[i]->text, value);
    }
    return stage_emit(stage, traverser, value_map(map));
}

static void
select_create(Stage *stage)
{
    STAGE_STATE(Select, select, stage);
    const Value *keys = stage->step->arguments;

    select->count = stage->step->count;
    select->pop = TOKEN_POP_LAST;
    select->ring = by_ring_create(stage);
    if (keys[0].type == VALUE_TOKEN && select->count == 1)
    {
        stage->push = column_push;
        return;
    }
    if (keys[0].type == VALUE_TOKEN)
    {
        select->pop = (keys++)->token;
        select->count--;
    }

    /* For one key, the last by() counts. */
    if (select->count == 1)
        select->ring = (ByRing){1, &select->ring.children[select->ring.count - 1]};
    if (value_is_traversal(keys[0]))
    {
        select->key = child_create(stage, keys[0]);
        stage->push = computed_push;
        return;
    }
    select->names = palloc(select->count * sizeof(Symbol *));
    for (int i = 0; i < select->count; i++)
        select->names[i] = run_name(stage->run, keys[i]);
    stage->push = select->count == 1 ? one_push : several_push;
}

const StepDef select_steps[] = {
    {"select", "C|P?ss*|P?t", STEP_READS_LABELS, "by", select_create},
    {0},
};
