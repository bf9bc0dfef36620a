/* drop.c: drop(), which leaves its work to the end where no step could tell. */
#include "graticule.h"

#include "gremlin/exec/pipeline.h"
#include "gremlin/steps/steps.h"
#include "gremlin/steps/writing.h"
#include "store/model/removal.h"

typedef struct Drop
{
    Editor editor;
    bool defers;
    Removal removal;
} Drop;

/* Whether a step gives the same, but for what is gone already, after earlier results are dropped.
 */
static bool
is_blind_to_drops(const Step *step)
{
    static const char *const names[] = {"has",  "hasLabel", "hasId", "hasNot",
                                        "outE", "inE",      "bothE"};
    bool is_plain = step->starts && (step_is(step, "V") || step_is(step, "E"));

    for (size_t i = 0; i < lengthof(names); i++)
        is_plain |= step_is(step, names[i]);
    return is_plain && step_children(step) == NIL;
}

static bool
may_defer(const Stage *stage)
{
    const List *steps = stage->run->statement->traversal->steps;

    for (int i = 0; stage->pipeline->parent == NULL && i < list_length(steps); i++)
    {
        const Step *step = list_nth(steps, i);

        if (!is_blind_to_drops(step))
            return step == stage->step;
    }
    return false;
}

static bool
is_last(const Stage *stage)
{
    const List *steps = stage->run->statement->traversal->steps;
    int last = list_length(steps) - 1;

    return list_nth(steps, last - step_is(llast(steps), "discard")) == stage->step;
}

static void
drop_finish(Stage *stage)
{
    removal_finish(&((Drop *) stage->state)->removal, stage->run->graph);
}

static void
drop_create(Stage *stage)
{
    STAGE_STATE(Drop, drop, stage);

    *drop = (Drop){run_editor(stage->run), may_defer(stage), removal_make(stage->run->memory)};
    if (!drop->defers)
        return;
    stage->finish = drop_finish;
    stage->run->only_drops = is_last(stage);
}

static bool
drop_push(Stage *stage, Traverser *traverser)
{
    Drop *drop = stage->state;
    Value value = traverser->value;

    if (drop->defers && (value.type == VALUE_VERTEX || value.type == VALUE_EDGE))
        removal_add(&drop->removal, value_element_term(value));
    else
        editor_drop(&drop->editor, value);
    return true;
}

const StepDef drop_steps[] = {
    {"drop", "", STEP_WRITES | STEP_SIDE_EFFECT, NULL, drop_create, drop_push},
    {0},
};
