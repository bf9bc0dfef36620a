/* aggregates.c: accumulates a group's values. All aggregates pass over nulls. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/exec/ordering.h"
#include "cypher/functions/aggregation.h"
#include "cypher/values/arithmetic.h"
#include "value/property/number.h"

typedef struct Accumulator
{
    int64 count;
    IdMap *seen; /* the keys so far, for DISTINCT */
    union
    {
        struct
        {
            int128 integers;
            double reals;
            bool has_reals;
            Duration *durations;
        } sum;
        struct
        {
            double mean;
            double squares; /* of the differences from it */
        } spread;
        struct
        {
            TermId *terms;
            int64 capacity;
            double percentile;
        } kept;
    };
} Accumulator;

static AggregateKind
kind_of(const Aggregation *self)
{
    return ((const Expression *) self->definition)->function->variant;
}

static void
require_type(const Aggregation *self, Value value, TypeSet types)
{
    const Expression *call = self->definition;

    if (cypher_type(value) & types)
        return;
    ((Execution *) self->state)->offset = call->span.start;
    cypher_fail(TYPE_ERROR(InvalidArgumentValue), "%s() takes %s, not %s", call->function->name,
                cypher_type_names(types), cypher_type_name(value));
}

static void
add_first(const Aggregation *self, AggregateValue *value, TermId argument, int64 count)
{
    if (value->term == TERM_NONE)
        value->term = argument;
}

static TermId
finish_term(const Aggregation *self, AggregateValue value)
{
    return value.term;
}

static void
summarize_term(const Aggregation *self, AggregateValue value, StandIn *stand_ins)
{
    stand_ins[0] = (StandIn){value.term, 1};
}

static void
add_extreme(const Aggregation *self, AggregateValue *value, TermId argument, int64 count)
{
    int sign = kind_of(self) == AGGREGATE_MINIMUM ? -1 : 1;

    if (argument != TERM_NONE && argument != value->term &&
        (value->term == TERM_NONE ||
         cypher_order_terms(self->state, argument, value->term) * sign > 0))
        value->term = argument;
}

static TermId
finish_count(const Aggregation *self, AggregateValue value)
{
    if (value.count == COUNTLESS)
        cypher_fail(INTEGER_OVERFLOW, "the count does not fit in an integer");
    return execution_term(self->state, value_long(value.count));
}

static void
add_to_sum(const Aggregation *self, Accumulator *total, Value value, int64 count,
           MemoryContext memory)
{
    require_type(self, value,
                 total->count == 0              ? TYPE_NUMBER | TYPE_DURATION
                 : total->sum.durations != NULL ? TYPE_DURATION
                                                : TYPE_NUMBER);
    if (value.type == VALUE_LONG)
        total->sum.integers += (int128) value.integer * count;
    else if (value.type != VALUE_DURATION)
    {
        total->sum.reals += number_to_double(value) * (double) count;
        total->sum.has_reals = true;
    }
    else
    {
        if (total->sum.durations == NULL)
            total->sum.durations = MemoryContextAllocZero(memory, sizeof(Duration));
        *total->sum.durations = *cypher_calculate('+', value_duration(*total->sum.durations),
                                                  cypher_calculate('*', value, value_long(count)))
                                     .duration;
    }
}

/* Welford's method, with weights. */
static void
add_to_spread(Accumulator *total, double number, int64 count)
{
    double difference = number - total->spread.mean;

    total->spread.mean += difference * (double) count / ((double) total->count + (double) count);
    total->spread.squares += difference * (number - total->spread.mean) * (double) count;
}

static void
keep(Accumulator *total, TermId term, int64 count)
{
    if (total->count + count > PG_INT32_MAX)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "an aggregate has too many values to hold");
    total->kept.terms =
        array_grow(total->kept.terms, &total->kept.capacity, total->count + count, sizeof(TermId));
    for (int64 i = 0; i < count; i++)
        total->kept.terms[total->count + i] = term;
}

/* Returns the first argument. */
static TermId
take_percentile(const Aggregation *self, Accumulator *total, TermId argument)
{
    Execution *execution = self->state;
    const Expression *second = operand_of((const Expression *) self->definition, 1);
    Value percentile = second->value;

    if (second->kind != EXPRESSION_CONSTANT)
    {
        const Value *both = execution_value(execution, argument).list->items;

        argument = execution_term(execution, both[0]);
        percentile = both[1];
    }
    if (argument == TERM_NONE)
        return argument;
    require_type(self, execution_value(execution, argument), TYPE_NUMBER);
    require_type(self, percentile, TYPE_NUMBER);
    total->kept.percentile = number_to_double(percentile);
    if (!(total->kept.percentile >= 0 && total->kept.percentile <= 1))
        cypher_fail(ARGUMENT_ERROR(NumberOutOfRange), "a percentile must be from 0.0 to 1.0");
    return argument;
}

static bool
is_new(Execution *execution, Accumulator *total, TermId term)
{
    if (total->seen == NULL)
    {
        total->seen = palloc(sizeof(IdMap));
        *total->seen = (IdMap){CurrentMemoryContext};
    }
    return (*id_map_enter(total->seen, execution_key(execution, term)))++ == 0;
}

static void
add_number(const Aggregation *self, Accumulator *total, TermId argument, int64 count)
{
    Execution *execution = self->state;
    MemoryContext memory = execution_enter(execution);
    Value value = execution_value(execution, argument);

    if (kind_of(self) <= AGGREGATE_AVERAGE)
        add_to_sum(self, total, value, count, memory);
    else
    {
        require_type(self, value, TYPE_NUMBER);
        add_to_spread(total, number_to_double(value), count);
    }
    execution_leave(execution, memory);
}

static void
accumulate(const Aggregation *self, AggregateValue *value, TermId argument, int64 count)
{
    AggregateKind kind = kind_of(self);
    bool is_distinct = ((const Expression *) self->definition)->is_distinct;

    if (value->pointer == NULL)
        value->pointer = palloc0(sizeof(Accumulator));

    Accumulator *total = value->pointer;

    if (kind >= AGGREGATE_CONTINUOUS_PERCENTILE)
        argument = take_percentile(self, total, argument);
    if (argument == TERM_NONE || (is_distinct && !is_new(self->state, total, argument)))
        return;
    count = is_distinct ? 1 : count;
    if (count_plus(total->count, count) == COUNTLESS)
        cypher_fail(INTEGER_OVERFLOW, "there are too many rows to aggregate");
    if (kind == AGGREGATE_COLLECT || kind >= AGGREGATE_CONTINUOUS_PERCENTILE)
        keep(total, argument, count);
    else if (kind <= AGGREGATE_AVERAGE && term_tag(argument) == TAG_INTEGER &&
             total->sum.durations == NULL)
        total->sum.integers += (int128) term_integer(argument) * count;
    else if (kind <= AGGREGATE_AVERAGE && term_tag(argument) == TAG_DOUBLE && total->sum.has_reals)
        total->sum.reals += term_double(argument) * (double) count;
    else
        add_number(self, total, argument, count);
    total->count += count;
}

static Value
sum_of(const Accumulator *total, bool is_real)
{
    if (total->sum.durations != NULL)
        return value_duration(*total->sum.durations);
    if (is_real || total->sum.has_reals)
        return value_double((double) total->sum.integers + total->sum.reals);
    if (total->sum.integers != (int64) total->sum.integers)
        cypher_fail(INTEGER_OVERFLOW, "the sum does not fit in an integer");
    return value_long((int64) total->sum.integers);
}

/* A sum of integers may be too large for one, so it is spread evenly. */
static void
spread_integers(Execution *execution, const Accumulator *total, StandIn *stand_ins)
{
    int64 share = (int64) (total->sum.integers / total->count);
    int64 rest = (int64) (total->sum.integers % total->count);
    int64 other = share + (rest > 0) - (rest < 0);

    rest = rest < 0 ? -rest : rest;
    stand_ins[0] = (StandIn){execution_term(execution, value_long(share)), total->count - rest};
    stand_ins[1] = (StandIn){execution_term(execution, value_long(other)), rest};
}

static void
summarize_sum(const Aggregation *self, AggregateValue value, StandIn *stand_ins)
{
    Execution *execution = self->state;
    const Accumulator *total = value.pointer;

    if (total == NULL || total->count == 0)
        return;

    MemoryContext outer = execution_enter(execution);

    if (total->sum.durations == NULL && !total->sum.has_reals)
        spread_integers(execution, total, stand_ins);
    else
    {
        Value zero = total->sum.durations != NULL ? value_duration((Duration){0}) : value_long(0);

        stand_ins[0] = (StandIn){execution_term(execution, sum_of(total, false)), 1};
        stand_ins[1] = (StandIn){execution_term(execution, zero), total->count - 1};
    }
    execution_leave(execution, outer);
}

static ValueList *
kept_values(Execution *execution, const Accumulator *total)
{
    ValueList *values = value_list_create((int) total->count);

    for (int64 i = 0; i < total->count; i++)
    {
        query_tick();
        value_list_add(values, execution_value(execution, total->kept.terms[i]));
    }
    return values;
}

static int
compare_values(const void *a, const void *b)
{
    CHECK_FOR_INTERRUPTS();
    return cypher_order(*(const Value *) a, *(const Value *) b);
}

static Value
percentile_of(ValueList *values, double percentile, bool is_discrete)
{
    qsort(values->items, values->count, sizeof(Value), compare_values);
    if (is_discrete)
        return values->items[Max((int) ceil(percentile * values->count) - 1, 0)];

    double position = percentile * (values->count - 1);
    double low = number_to_double(values->items[(int) position]);
    double high = number_to_double(values->items[(int) ceil(position)]);

    return value_double(low == high ? low
                                    : low * (ceil(position) - position) +
                                          high * (position - floor(position)));
}

static Value
result_of(Execution *execution, AggregateKind kind, const Accumulator *total)
{
    int64 freedom = total->count - (kind == AGGREGATE_SAMPLE_DEVIATION);

    switch (kind)
    {
        case AGGREGATE_COLLECT:
            return value_list(kept_values(execution, total));
        case AGGREGATE_SUM:
            return sum_of(total, false);
        case AGGREGATE_AVERAGE:
            return total->count == 0
                       ? value_null()
                       : cypher_calculate('/', sum_of(total, true), value_long(total->count));
        case AGGREGATE_SAMPLE_DEVIATION:
        case AGGREGATE_POPULATION_DEVIATION:
            return value_double(freedom > 0 ? sqrt(total->spread.squares / (double) freedom) : 0);
        default:
            return total->count == 0
                       ? value_null()
                       : percentile_of(kept_values(execution, total), total->kept.percentile,
                                       kind == AGGREGATE_DISCRETE_PERCENTILE);
    }
}

static TermId
finish_accumulator(const Aggregation *self, AggregateValue value)
{
    static const Accumulator empty;
    Execution *execution = self->state;
    MemoryContext outer = execution_enter(execution);
    TermId term = execution_term(
        execution, result_of(execution, kind_of(self), value.pointer ? value.pointer : &empty));

    execution_leave(execution, outer);
    return term;
}

Aggregation *
cypher_aggregation(Execution *execution, const Expression *call)
{
    Aggregation *aggregation = palloc(sizeof(Aggregation));
    AggregateKind kind = call->function->variant;

    if (kind == AGGREGATE_COUNT)
        *aggregation = (Aggregation){.is_distinct = call->is_distinct, .finish = finish_count};
    else if (kind <= AGGREGATE_MAXIMUM)
        *aggregation =
            (Aggregation){.add = add_extreme, .finish = finish_term, .summarize = summarize_term};
    else
        *aggregation = (Aggregation){.add = accumulate, .finish = finish_accumulator};
    if ((kind == AGGREGATE_SUM || kind == AGGREGATE_AVERAGE) && !call->is_distinct)
        aggregation->summarize = summarize_sum;
    aggregation->is_ordered = kind == AGGREGATE_COLLECT;
    aggregation->state = execution;
    aggregation->definition = call;
    return aggregation;
}

Aggregation *
cypher_first_value(void)
{
    Aggregation *aggregation = palloc(sizeof(Aggregation));

    *aggregation =
        (Aggregation){.add = add_first, .finish = finish_term, .summarize = summarize_term};
    return aggregation;
}

#define AMOUNT (TYPE_NUMBER | TYPE_DURATION)
#define NUMBER TYPE_NUMBER

const FunctionDef cypher_aggregates[] = {
    {"count", NULL, TYPE_INTEGER, 1, {TYPE_ANY}, 0, AGGREGATE_COUNT},
    {"min", NULL, TYPE_ANY, 1, {TYPE_ANY}, 0, AGGREGATE_MINIMUM},
    {"max", NULL, TYPE_ANY, 1, {TYPE_ANY}, 0, AGGREGATE_MAXIMUM},
    {"collect", NULL, TYPE_LIST, 1, {TYPE_ANY}, 0, AGGREGATE_COLLECT},
    {"collect_list", NULL, TYPE_LIST, 1, {TYPE_ANY}, 0, AGGREGATE_COLLECT},
    {"sum", NULL, AMOUNT, 1, {AMOUNT}, 0, AGGREGATE_SUM},
    {"avg", NULL, AMOUNT, 1, {AMOUNT}, 0, AGGREGATE_AVERAGE},
    {"stDev", NULL, TYPE_FLOAT, 1, {NUMBER}, 0, AGGREGATE_SAMPLE_DEVIATION},
    {"stddev_samp", NULL, TYPE_FLOAT, 1, {NUMBER}, 0, AGGREGATE_SAMPLE_DEVIATION},
    {"stDevP", NULL, TYPE_FLOAT, 1, {NUMBER}, 0, AGGREGATE_POPULATION_DEVIATION},
    {"stddev_pop", NULL, TYPE_FLOAT, 1, {NUMBER}, 0, AGGREGATE_POPULATION_DEVIATION},
    {"percentileCont", NULL, TYPE_FLOAT, 2, {NUMBER, NUMBER}, 0, AGGREGATE_CONTINUOUS_PERCENTILE},
    {"percentile_cont", NULL, TYPE_FLOAT, 2, {NUMBER, NUMBER}, 0, AGGREGATE_CONTINUOUS_PERCENTILE},
    {"percentileDisc", NULL, NUMBER, 2, {NUMBER, NUMBER}, 0, AGGREGATE_DISCRETE_PERCENTILE},
    {"percentile_disc", NULL, NUMBER, 2, {NUMBER, NUMBER}, 0, AGGREGATE_DISCRETE_PERCENTILE},
    {NULL},
};
