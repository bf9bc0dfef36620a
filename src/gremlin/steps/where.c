/* where.c: compares a traverser with labelled objects and side effects. */
#include "graticule.h"

#include "gremlin/pipeline.h"
#include "gremlin/steps/steps.h"
#include "gremlin/steps/peers.h"

typedef struct Where
{
    const Symbol *start; /* NULL for the traverser's own value */
    const Predicate *predicate;
    const char *test; /* the predicate's name */
    ByRing ring;
    int count;
    const Symbol **operands;
    Value *values; /* of the operands, for the current traverser */
    int resolved;
} Where;

static void
where_create(Stage *stage)
{
    STAGE_STATE(Where, where, stage);
    const Step *step = stage->step;
    ValueList *operands = list_create(1);

    if (step->count == 2)
        where->start = run_name(stage->run, step->arguments[0]);
    where->predicate = step->arguments[step->count - 1].opaque;
    where->test = ((const Call *) step->written->arguments[step->count - 1].opaque)->name;
    where->ring = by_ring_create(stage);
    predicate_operands(where->predicate, operands);
    where->count = operands->count;
    where->operands = palloc(operands->count * sizeof(Symbol *));
    where->values = palloc(operands->count * sizeof(Value));
    for (int i = 0; i < operands->count; i++)
    {
        if (operands->items[i].type != VALUE_STRING)
            fail(ERRCODE_INVALID_PARAMETER_VALUE,
                 "where(P) requires a String scope key but encountered %s; use is(P) to compare "
                 "values",
                 value_type_name(operands->items[i].type));
        where->operands[i] = run_name(stage->run, operands->items[i]);
    }
}

static Value
resolve_operand(void *argument, Value operand)
{
    Where *where = argument;

    /* They are asked for in order, though a connective may pass some over. */
    for (; where->resolved < where->count; where->resolved++)
        if (value_same(where->operands[where->resolved]->text, operand))
            return where->values[where->resolved++];
    return value_null();
}

/*
 * Answers the commonest tests without making a list or calling the predicate. A set cannot answer
 * for a number, which equals numbers of other types.
 */
static bool
test_directly(const Where *where, const Traverser *traverser, Value value, bool *passes)
{
    if (!value_is_element(value) && value.type != VALUE_STRING)
        return false;

    const SideEffect *side_effect = where->operands[0]->side_effect;
    bool negated = strcmp(where->test, "neq") == 0 || strcmp(where->test, "without") == 0;

    if (where->test[0] == 'w' && side_effect != NULL && side_effect->members != NULL &&
        !value_is_map(traverser->value))
        *passes = (set_find(side_effect->members, value) >= 0) != negated;
    else if (value.type == VALUE_VERTEX && strcmp(where->test, negated ? "neq" : "eq") == 0)
    {
        Value other = traverser_require(traverser, where->operands[0]);

        *passes = (other.type == VALUE_VERTEX && other.vertex == value.vertex) != negated;
    }
    else
        return false;
    return true;
}

static bool
where_filter(Stage *stage, Traverser *traverser)
{
    Where *where = stage->state;
    Value value =
        where->start == NULL ? traverser->value : traverser_require(traverser, where->start);
    Child *first = by_ring_at(where->ring, 0);
    bool passes;

    if (where->count == 1 && stage->step->modulators == NIL &&
        test_directly(where, traverser, value, &passes))
        return passes;
    if (where->start == NULL ? !child_first(first, traverser, &value)
                             : !child_first_of(first, value, &value))
        return false;
    for (int i = 0; i < where->count; i++)
        if (!child_first_of(by_ring_at(where->ring, i + 1),
                            traverser_require(traverser, where->operands[i]), &where->values[i]))
            return false;
    where->resolved = 0;
    return predicate_test_resolved(where->predicate, value, &stage->run->terms, resolve_operand,
                                   where);
}

static void
label_create(Stage *stage)
{
    stage->state = run_name(stage->run, stage_argument(stage, 0));
}

static bool
start_at_push(Stage *stage, Traverser *traverser)
{
    return stage_emit(stage, traverser, traverser_require(traverser, stage->state));
}

/* The label means what it did to the traverser that where() was given. */
static bool
end_at_filter(Stage *stage, Traverser *traverser)
{
    return value_same(traverser->value, traverser_require(stage->pipeline->start, stage->state));
}

bool
where_has_target(const Stage *stage)
{
    const Where *where = stage->state;

    if (stage_is(stage, "endAt"))
        return true;
    return stage_is(stage, "where") && where->start == NULL && stage->step->modulators == NIL &&
           strcmp(where->test, "eq") == 0;
}

bool
where_target(const Stage *stage, const Traverser *traverser, Value *target)
{
    bool at_end = stage->step->def->filter == end_at_filter;
    const Symbol *name = at_end ? stage->state : ((const Where *) stage->state)->operands[0];

    return name->side_effect == NULL &&
           traverser_select(at_end ? stage->pipeline->start : traverser, name, TOKEN_POP_LAST,
                            target);
}

/* The planner turns where() of a traversal into filter(), with these in place of its labels. */
const StepDef where_steps[] = {
    {"endAt", "s", STEP_INTERNAL | STEP_READS_LABELS, .create = label_create,
     .filter = end_at_filter},
    {"startAt", "s", STEP_INTERNAL | STEP_READS_LABELS, .create = label_create,
     .push = start_at_push},
    {"where", "s?p|t", STEP_FILTER | STEP_READS_LABELS, "by", where_create, .filter = where_filter},
    {0},
};
