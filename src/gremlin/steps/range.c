/* range.c: steps that pass traversers, or the items of a collection, by their position. */
#include "graticule.h"

#include "base/settings.h"
#include "gremlin/exec/pipeline.h"
#include "gremlin/exec/traverser_set.h"
#include "gremlin/steps/lookahead.h"
#include "gremlin/steps/steps.h"

typedef struct Range
{
    int64 low;
    int64 high; /* the first position that is left out */
    int64 seen;
} Range;

static void
range_create(Stage *stage)
{
    STAGE_STATE(Range, range, stage);
    const Step *step = stage->step;
    int64 low = step_is(step, "limit") ? 0 : step->arguments[0].integer;
    int64 high = step_is(step, "skip") ? -1 : step->arguments[step->count - 1].integer;

    if (low != -1 && high != -1 && low > high)
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "Not a legal range: [" INT64_FORMAT ", " INT64_FORMAT "]", low, high);
    *range = (Range){Max(low, 0), high == -1 ? PG_INT64_MAX : Max(high, 0)};
}

static bool
range_push(Stage *stage, Traverser *traverser)
{
    Range *range = stage->state;
    int64 first = range->seen;
    Traverser part = traverser_twin(traverser);

    range->seen += Min(traverser->bulk, range->high - first);
    part.bulk = range->seen - Max(first, range->low);
    if (part.bulk > 0 && !stage_pass(stage, part.bulk == traverser->bulk ? traverser : &part))
        return false;
    return range->seen < range->high;
}

/* Steps that give one result for each traverser may lie between. */
int64
stage_wanted(const Stage *stage)
{
    for (stage = stage->next; setting_optimize; stage = stage->next)
    {
        const Step *step = stage->step;

        if (step != NULL && !step->local && step->def->push == range_push)
            return ((const Range *) stage->state)->high % PG_INT64_MAX;
        if (!stage_is_labelling(stage) && !step_is(step, "project") &&
            (step == NULL || step->def->map == NULL))
            break;
    }
    return 0;
}

/* Inside repeat(), each round counts afresh. */
static void
range_restart(Stage *stage)
{
    ((Range *) stage->state)->seen = 0;
}

static int
item_count(Value value)
{
    return value_is_map(value)        ? map_count(value.map)
           : value_is_sequence(value) ? value.list->count
                                      : 0;
}

static Value
slice(Value value, int64 low, int64 high)
{
    high = Min(high, item_count(value));
    if (value_is_map(value))
    {
        ValueMap *map = map_create(Max(high - low, 0));

        for (int64 i = low; i < high; i++)
            map_put(map, map_key(value.map, i), value.map->values[i]);
        return value_map(map);
    }
    if (!value_is_sequence(value))
        return value;

    ValueList *items = value_list_create(Max(high - low, 0));
    for (int64 i = low; i < high; i++)
        value_list_add(items, value.list->items[i]);
    return value.type == VALUE_SET ? value_set(set_from_list(items)) : value_list(items);
}

static Value
range_local(Stage *stage, Value value)
{
    const Range *range = stage->state;

    return slice(value, range->low, range->high);
}

/* Each time that the older traversers are freed, a path must be copied again. */
#define FEWEST_TO_FREE 256

/* A ring of the last traversers would not do, since their copies are freed only all together. */
typedef struct Tail
{
    int64 wanted;
    TraverserSet held[2]; /* the older and the newer traversers */
    int64 newer_bulk;
} Tail;

static void
tail_create(Stage *stage)
{
    STAGE_STATE(Tail, tail, stage);

    tail->wanted = stage->step->count == 0 ? 1 : stage_argument(stage, 0).integer;
    if (tail->wanted < 0)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "tail() needs a count that is not negative");
    tail->held[0] = traverser_set_make(stage, false);
    tail->held[1] = traverser_set_make(stage, false);
}

static bool
tail_push(Stage *stage, Traverser *traverser)
{
    Tail *tail = stage->state;

    if (tail->newer_bulk >= tail->wanted && tail->held[1].count >= FEWEST_TO_FREE)
    {
        TraverserSet older = tail->held[0];

        traverser_set_clear(&older);
        tail->held[0] = tail->held[1];
        tail->held[1] = older;
        tail->newer_bulk = 0;
    }
    traverser_set_add(&tail->held[1], traverser);
    tail->newer_bulk = bulk_add(tail->newer_bulk, traverser->bulk);
    return true;
}

static void
tail_reset(Stage *stage)
{
    Tail *tail = stage->state;

    traverser_set_clear(&tail->held[0]);
    traverser_set_clear(&tail->held[1]);
    tail->newer_bulk = 0;
}

static void
tail_finish(Stage *stage)
{
    Tail *tail = stage->state;
    int64 left = tail->wanted;
    bool more = true;

    for (int age = 1; age >= 0; age--)
        for (int64 i = tail->held[age].count - 1; i >= 0; i--)
        {
            Traverser *item = &tail->held[age].items[i];

            item->bulk = Min(item->bulk, left);
            left -= item->bulk;
        }
    for (TraverserSet *held = tail->held; held <= &tail->held[1]; held++)
        for (int64 i = 0; more && i < held->count; i++)
        {
            query_tick();
            more = held->items[i].bulk == 0 || stage_pass(stage, &held->items[i]);
        }
    tail_reset(stage);
}

static Value
tail_local(Stage *stage, Value value)
{
    int64 wanted = ((const Tail *) stage->state)->wanted;

    return slice(value, Max(item_count(value) - wanted, 0), PG_INT64_MAX);
}

#define RANGE(name, signatures)                                                                    \
    {                                                                                              \
        name, signatures, STEP_BARRIER | STEP_NO_ALLOC, NULL, range_create, range_push,            \
            .local = range_local, .finish = range_restart, .reset = range_restart                  \
    }

const StepDef range_steps[] = {
    RANGE("limit", "S?i"),
    RANGE("range", "S?ii"),
    RANGE("skip", "S?i"),
    {"tail", "S?i?", STEP_BARRIER | STEP_NO_ALLOC, NULL, tail_create, tail_push,
     .local = tail_local, .finish = tail_finish, .reset = tail_reset},
    {0},
};
