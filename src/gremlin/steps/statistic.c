/* statistic.c: sum(), mean(), min() and max(), of all traversers or of one collection. */
#include "graticule.h"

#include "utils/memutils.h"

#include "gremlin/steps/steps.h"
#include "value/property/number.h"

typedef enum StatisticKind
{
    STATISTIC_SUM,
    STATISTIC_MEAN,
    STATISTIC_MIN,
    STATISTIC_MAX
} StatisticKind;

typedef struct Statistic
{
    StatisticKind kind;
    bool has_input;
    Value total; /* null until there is input that is not */
    int64 count;
    MemoryContext memory; /* holds the total, where that has parts */
} Statistic;

/* A sum keeps its type where the bulk fits in it. */
static Value
times_bulk(Value number, int64 bulk)
{
    Value factor = value_long(bulk);

    if (number.type == VALUE_FLOAT)
        factor = value_float(bulk);
    else if (value_is_integer(number) && bulk >> ((8 << (number.type - VALUE_BYTE)) - 1) == 0)
        factor.type = number.type;
    return number_calculate(ARITHMETIC_MULTIPLY, number, factor);
}

static void
accumulate(Stage *stage, Statistic *statistic, Value value, int64 bulk)
{
    statistic->has_input = true;
    if (value_is_null(value))
        return;
    if (statistic->kind >= STATISTIC_MIN)
    {
        /* The first value meets itself, so that one without an order is refused even alone. */
        Value best = value_is_null(statistic->total) ? value : statistic->total;

        statistic->total = statistic->kind == STATISTIC_MIN ? value_minimum(best, value)
                                                            : value_maximum(best, value);
        return;
    }
    if (!value_is_number(value))
        fail(ERRCODE_DATA_EXCEPTION, "%s() takes numbers, and %s cannot be cast to Number",
             stage->step->def->name, value_type_name(value.type));

    /* The mean of traversers is taken in 64 bits, whatever their types. */
    if (statistic->kind == STATISTIC_MEAN && !stage->step->local)
        value = number_calculate(ARITHMETIC_MULTIPLY, value, value_long(bulk));
    else if (bulk != 1)
        value = times_bulk(value, bulk);
    statistic->total = value_is_null(statistic->total)
                           ? value
                           : number_calculate(ARITHMETIC_ADD, statistic->total, value);
    statistic->count = bulk_add(statistic->count, bulk);
}

static Value
result_of(const Statistic *statistic)
{
    if (statistic->kind != STATISTIC_MEAN)
        return statistic->total;
    return number_calculate(ARITHMETIC_DIVIDE, statistic->total,
                            statistic->total.type == VALUE_BIG_INTEGER ||
                                    statistic->total.type == VALUE_BIG_DECIMAL
                                ? value_big_decimal(int64_to_numeric(statistic->count))
                                : value_double((double) statistic->count));
}

static bool
global_push(Stage *stage, Traverser *traverser)
{
    Statistic *statistic = stage->state;
    const void *before = statistic->total.opaque;

    accumulate(stage, statistic, traverser->value, traverser->bulk);

    Value total = statistic->total;

    if (total.type <= VALUE_LONG || value_is_real(total) || total.opaque == before)
        return true;

    /* The new total may share parts with the old, so it is moved out before that is freed. */
    total = value_copy(total);
    if (statistic->memory == NULL)
        statistic->memory =
            AllocSetContextCreate(stage->run->memory, "Gremlin statistic", ALLOCSET_SMALL_SIZES);
    MemoryContextReset(statistic->memory);

    MemoryContext outer = MemoryContextSwitchTo(statistic->memory);

    statistic->total = value_copy(total);
    MemoryContextSwitchTo(outer);
    return true;
}

static void
statistic_reset(Stage *stage)
{
    Statistic *statistic = stage->state;

    *statistic = (Statistic){statistic->kind, .memory = statistic->memory};
}

static void
statistic_finish(Stage *stage)
{
    Statistic done = *(Statistic *) stage->state;

    statistic_reset(stage);
    if (done.has_input)
        stage_emit_new(stage, result_of(&done));
}

static bool
local_push(Stage *stage, Traverser *traverser)
{
    Statistic statistic = *(Statistic *) stage->state;
    const ValueList *items = value_items(traverser->value);

    for (int i = 0; i < items->count; i++)
    {
        query_tick();
        accumulate(stage, &statistic, items->items[i], 1);
    }
    return !statistic.has_input || stage_emit(stage, traverser, result_of(&statistic));
}

static void
statistic_create(Stage *stage)
{
    STAGE_STATE(Statistic, statistic, stage);

    statistic->kind = (StatisticKind) (stage->step->def - statistic_steps);
    stage->push = stage->step->local ? local_push : global_push;
    stage->finish = stage->step->local ? NULL : statistic_finish;
    stage->reset = stage->step->local ? NULL : statistic_reset;
}

#define REDUCES (STEP_BARRIER | STEP_REDUCES | STEP_ANY_ORDER)

const StepDef statistic_steps[] = {
    [STATISTIC_SUM] = {"sum", "S?", REDUCES, .create = statistic_create},
    [STATISTIC_MEAN] = {"mean", "S?", REDUCES, .create = statistic_create},
    [STATISTIC_MIN] = {"min", "S?", REDUCES, .create = statistic_create},
    [STATISTIC_MAX] = {"max", "S?", REDUCES, .create = statistic_create},
    {NULL},
};
