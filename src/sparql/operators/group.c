/* group.c: GROUP BY and aggregates, by hashing. */
#include "graticule.h"

#include "utils/memutils.h"

#include "sparql/functions/accumulator.h"
#include "sparql/operators/operators.h"
#include "sparql/operators/row_set.h"

/* What one aggregate has gathered of one group. */
typedef union Tally
{
    int64 count;
    TermId sample;
    Accumulator *accumulator;
} Tally;

typedef struct AggregateState
{
    const Aggregate *aggregate;
    const Expression *argument; /* NULL where only rows are counted */
    RowSet seen;                /* for DISTINCT: a group's number, then the values */
} AggregateState;

typedef struct Group
{
    Operator base;
    VariableSet *certain;
    Columns keys;
    Columns visible;
    AggregateState *aggregates; /* those that something reads */
    int aggregate_count;

    RowSet groups;
    int64 current;  /* the group of the last row, which the next is likely to share */
    Tally *tallies; /* by group, then aggregate */
    int64 tally_capacity;
    MemoryContext accumulators;

    TermId *scratch;
    TermId *row;
} Group;

static bool
uses_accumulator(const Aggregate *aggregate)
{
    return aggregate->kind != AGGREGATE_COUNT && aggregate->kind != AGGREGATE_SAMPLE;
}

static void
start_tallies(Group *group, int64 number)
{
    int count = group->aggregate_count;

    group->tallies =
        array_grow(group->tallies, &group->tally_capacity, (number + 1) * count, sizeof(Tally));
    for (int i = 0; i < count; i++)
    {
        Tally *tally = &group->tallies[number * count + i];

        tally->count = 0;
        if (!uses_accumulator(group->aggregates[i].aggregate))
            continue;

        MemoryContext outer = MemoryContextSwitchTo(group->accumulators);

        tally->accumulator = accumulator_create(group->aggregates[i].aggregate);
        MemoryContextSwitchTo(outer);
    }
}

static inline void
find_group(Group *group, const TermId *row)
{
    int64 known = group->groups.count;

    columns_read(group->keys, row, group->scratch);
    if (known > 0 &&
        rows_equal(row_set_row(&group->groups, group->current), group->scratch, group->keys.count))
        return;
    group->current = row_set_number(&group->groups, group->scratch);
    if (group->current == known)
        start_tallies(group, known);
}

static bool
is_first_of_its_kind(Group *group, AggregateState *state, const TermId *row, TermId value)
{
    group->scratch[0] = group->current;
    if (state->argument != NULL)
        group->scratch[1] = value;
    else
        columns_read(group->visible, row, group->scratch + 1);
    return row_set_add(&state->seen, group->scratch);
}

static void
accumulate(Group *group, const Aggregate *aggregate, Tally *tally, TermId value, int64 count)
{
    MemoryContext outer = MemoryContextSwitchTo(group->accumulators);

    if (aggregate->kind == AGGREGATE_MIN || aggregate->kind == AGGREGATE_MAX)
        count = 1;
    for (int64 i = 0; i < count; i++)
    {
        query_tick();
        accumulator_add(group->base.execution->evaluator, tally->accumulator, value);
    }
    MemoryContextSwitchTo(outer);
}

static bool
group_push(Operator *self, TermId *row, int64 count)
{
    Group *group = (Group *) self;

    find_group(group, row);
    for (int i = 0; i < group->aggregate_count; i++)
    {
        AggregateState *state = &group->aggregates[i];
        const Aggregate *aggregate = state->aggregate;
        Tally *tally = &group->tallies[group->current * group->aggregate_count + i];
        TermId value = state->argument ? operator_evaluate(self, state->argument, row) : TERM_MAX;
        int64 times = aggregate->distinct ? is_first_of_its_kind(group, state, row, value) : count;

        if (times == 0)
            continue;
        if (uses_accumulator(aggregate))
            accumulate(group, aggregate, tally, value, times);
        else if (value == TERM_NONE)
            continue;
        else if (aggregate->kind == AGGREGATE_SAMPLE)
            tally->sample = tally->sample != TERM_NONE ? tally->sample : value;
        else
            tally->count = count_plus(tally->count, times);
    }
    return true;
}

static TermId
tally_result(Execution *execution, const Aggregate *aggregate, Tally tally)
{
    if (uses_accumulator(aggregate))
        return accumulator_finish(execution->evaluator, tally.accumulator);
    if (aggregate->kind == AGGREGATE_SAMPLE)
        return tally.sample;
    if (tally.count == COUNTLESS)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "COUNT has passed its limit of 2^63 solutions");
    if (tally.count <= TERM_INTEGER_MAX)
        return term_from_integer(tally.count, WIDTH_UNBOUNDED);

    RdfTerm large = rdf_literal(rdf_text(psprintf("%lld", (long long) tally.count)), XSD_INTEGER);

    return rdf_term_id(execution->graph, &large, MISSING_IS_LOCAL);
}

static void
group_finish(Operator *self)
{
    Group *group = (Group *) self;
    bool more = true;

    /* Without GROUP BY there is one group, even of no rows. */
    if (group->groups.count == 0 && self->node->variables == NIL)
        find_group(group, self->execution->first_row);
    for (int64 number = 0; more && number < group->groups.count; number++)
    {
        query_tick();
        columns_write(group->keys, group->row, row_set_row(&group->groups, number));
        for (int i = 0; i < group->aggregate_count; i++)
            group->row[group->aggregates[i].aggregate->result] =
                tally_result(self->execution, group->aggregates[i].aggregate,
                             group->tallies[number * group->aggregate_count + i]);
        more = operator_emit(self, group->row, 1);
    }
    row_set_clear(&group->groups);
    for (int i = 0; i < group->aggregate_count; i++)
        row_set_clear(&group->aggregates[i].seen);
    if (group->accumulators != NULL)
        MemoryContextReset(group->accumulators);
}

static bool
counts_rows(const Group *group, const Aggregate *aggregate)
{
    const Expression *argument = aggregate->argument;

    return argument == NULL || (aggregate->kind == AGGREGATE_COUNT && !aggregate->distinct &&
                                argument->kind == EXPRESSION_VARIABLE &&
                                bms_is_member(argument->variable, group->certain));
}

static VariableSet *
group_prepare(Operator *self)
{
    Group *group = (Group *) self;
    VariableSet *needed = NULL;
    ListCell *cell;

    group->aggregates = palloc(list_length(self->node->aggregates) * sizeof(AggregateState));
    foreach (cell, self->node->aggregates)
    {
        const Aggregate *aggregate = lfirst(cell);
        const Expression *argument = counts_rows(group, aggregate) ? NULL : aggregate->argument;

        if (self->execution->optimize && !bms_is_member(aggregate->result, self->needed))
            continue;
        group->aggregates[group->aggregate_count++] = (AggregateState){
            aggregate, argument, row_set_make(1 + (argument != NULL ? 1 : group->visible.count))};
        if (argument != NULL)
            needed = expression_add_variables(needed, argument);
        else if (aggregate->distinct)
            needed = bms_add_members(needed, self->node->visible);
        if (uses_accumulator(aggregate) && group->accumulators == NULL)
            group->accumulators = AllocSetContextCreate(CurrentMemoryContext, "SPARQL aggregates",
                                                        ALLOCSET_DEFAULT_SIZES);
    }
    group->row = execution_new_row(self->execution);
    return needed;
}

static const OperatorClass group_class = {"Group", group_push, group_prepare, group_finish};

Operator *
group_create(const Algebra *node, VariableSet *pinned, VariableSet *certain)
{
    Group *group = operator_create(&group_class, sizeof(Group));

    /* Pinned variables have one value throughout, so as keys they only pass through. */
    group->base.reads = bms_union(variable_set_of_list(node->variables), pinned);
    group->base.node = node;
    group->certain = certain;
    group->keys = columns_of(group->base.reads);
    group->visible = columns_of(node->visible);
    group->groups = row_set_make(group->keys.count);
    group->scratch = palloc((group->keys.count + group->visible.count + 2) * sizeof(TermId));
    return &group->base;
}
