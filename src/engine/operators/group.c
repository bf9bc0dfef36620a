/*
 * group.c: grouping and aggregates, by hashing.
 *
 * Once memory is short, the rows of further groups are sorted by their keys instead. They are
 * grouped after the others have gone, as many whole groups at a time as fit.
 */
#include "graticule.h"

#include "utils/memutils.h"

#include "engine/operators/operators.h"
#include "engine/spill/distinct_set.h"
#include "value/id_set.h"

/* A language's values may grow in memory of their own, so room is also looked at this often. */
#define GROUPS_PER_MEMORY_CHECK 256

/* In place of a group's number, for a row that is a repeat or went to the overflow. */
#define LEFT_OUT TERM_MAX

typedef struct AggregateState
{
    const Aggregation *aggregation;
    int first; /* of its arguments in a row */
    int width;
    DistinctSet seen;  /* of a group's number, then the arguments */
    InputRef *columns; /* the same */
    OutputRef output;
} AggregateState;

typedef struct Group
{
    Operator base;
    VariableSet *key_variables;
    List *aggregations;
    bool is_total;

    int key_count;
    OutputRef *key_outputs;
    int aggregate_count; /* of those that something reads */
    AggregateState *aggregates;

    /* A row is the keys, and then the arguments of each aggregate. */
    int row_width;
    InputRef *columns;
    const TermId **arguments; /* by aggregate */
    const TermId *numbers;    /* of the groups of the batch's rows */
    TermId *row;
    TermId *scratch;

    RowSet groups;
    int64 current;          /* the group of the last row, which the next is likely to share */
    AggregateValue *values; /* by group, then aggregate */
    int64 value_capacity;
    int64 ready; /* so many groups have room in the set, and values */
    MemoryContext value_memory;
    int64 position; /* of the next group to give; -1 while the input is read */

    IdSet elements; /* those that a lone count of distinct terms has seen */

    bool is_full;
    Sorter *overflow;
    const TermId *waiting; /* its next row */
    int64 waiting_count;
} Group;

static bool
has_room_for_group(const Group *group)
{
    Engine *engine = group->base.engine;

    if (group->groups.count >= GROUPS_PER_MEMORY_CHECK &&
        !engine_has_room(engine, MemoryContextMemAllocated(group->value_memory, false)))
        return false;
    return row_set_has_room(&group->groups, engine,
                            group->aggregate_count * sizeof(AggregateValue));
}

/* For the group that has just been added, and for some more. */
static void
grow_values(Group *group)
{
    int64 first = (group->groups.count - 1) * group->aggregate_count;
    int64 end = Min(group->groups.capacity, group->groups.count + GROUPS_PER_MEMORY_CHECK);

    group->values = array_grow(group->values, &group->value_capacity,
                               end * group->aggregate_count + 1, sizeof(AggregateValue));
    memset(&group->values[first], 0,
           (end * group->aggregate_count - first) * sizeof(AggregateValue));
    group->ready = end;
}

static pg_noinline bool
find_group_slowly(Group *group, const TermId *keys)
{
    int64 number = row_set_find(&group->groups, keys);

    if (number < 0)
    {
        group->is_full = group->is_full || !has_room_for_group(group);
        if (group->is_full)
            return false;
        number = row_set_number(&group->groups, keys);
        grow_values(group);
    }
    group->current = number;
    return true;
}

/* Sets current. False if the group is new and there is no room for it. */
static inline bool
find_group(Group *group, const TermId *keys)
{
    if (group->groups.count > 0 &&
        rows_equal(row_set_row(&group->groups, group->current), keys, group->key_count))
        return true;
    if (unlikely(group->groups.count == group->ready))
        return find_group_slowly(group, keys);
    group->current = row_set_number(&group->groups, keys);
    return true;
}

/* Adds rows to one aggregate of their groups. */
static void
accumulate(Group *group, int aggregate, const TermId *numbers, const TermId *arguments,
           const int64 *counts, int size)
{
    const Aggregation *aggregation = group->aggregates[aggregate].aggregation;
    AggregateValue *values = group->values + aggregate;
    Size step = group->aggregate_count;
    bool takes_rows = aggregation->argument == NULL;
    bool only_counts = aggregation->add == NULL;
    MemoryContext caller = MemoryContextSwitchTo(group->value_memory);

    for (int row = 0; row < size; row++)
    {
        if (unlikely(numbers[row] == LEFT_OUT))
            continue;

        AggregateValue *value = &values[numbers[row] * step];
        TermId argument = takes_rows ? TERM_MAX : arguments[row];

        if (only_counts)
            value->count = count_plus(value->count, argument != TERM_NONE ? counts[row] : 0);
        else
            aggregation->add(aggregation, value, argument, counts[row]);
    }
    MemoryContextSwitchTo(caller);
}

/* row is a group's number, and then the arguments. */
static void
accumulate_once(Group *group, int aggregate, const TermId *row)
{
    accumulate(group, aggregate, row, row + 1, counts_of_one, 1);
}

static bool
add_row(Group *group, const TermId *row, int64 count)
{
    TermId *numbered = group->scratch;

    if (!find_group(group, row))
        return false;
    numbered[0] = group->current;
    for (int i = 0; i < group->aggregate_count; i++)
    {
        AggregateState *state = &group->aggregates[i];

        memcpy(numbered + 1, row + state->first, state->width * sizeof(TermId));
        if (!state->aggregation->is_distinct)
            accumulate(group, i, numbered, numbered + 1, &count, 1);
        else if (distinct_set_add(&state->seen, numbered))
            accumulate_once(group, i, numbered);
    }
    return true;
}

static bool
only_counts_distinct(const Group *group)
{
    const Aggregation *first =
        group->aggregate_count == 1 ? group->aggregates[0].aggregation : NULL;

    return group->key_count == 0 && first != NULL && first->is_distinct && first->add == NULL &&
           first->argument != NULL && group->base.engine->optimize;
}

/*
 * The ids of vertices and edges lie close together, so a bitmap holds any number of them. Their
 * rows are then left out. Returns whether all were.
 */
static bool
count_elements(Group *group, const TermId *ids, int size, TermId *numbers)
{
    int64 count = 0;
    int elements = 0;

    for (int row = 0; row < size; row++)
        if (term_tag(ids[row]) >= TAG_VERTEX && term_tag(ids[row]) <= TAG_NAMED_EDGE)
        {
            count += id_set_add(&group->elements, ids[row]);
            numbers[row] = LEFT_OUT;
            elements++;
        }
    group->values[0].count += count;
    return elements == size;
}

static pg_noinline void
put_off_row(Group *group, int row)
{
    Engine *engine = group->base.engine;

    if (group->overflow == NULL)
        group->overflow = sorter_create_by_ids(engine, group->row_width, group->key_count);
    columns_read_row(group->columns, group->row_width, row, group->row);
    sorter_put(group->overflow, group->row, group->base.input->batch.counts[row]);
}

static void
number_rows(Group *group, int size, TermId *numbers)
{
    if (group->key_count == 0)
    {
        find_group(group, group->row);
        memset(numbers, 0, size * sizeof(TermId));
        return;
    }
    for (int row = 0; row < size; row++)
    {
        if (row % PREFETCHED_ROWS == 0)
            row_set_prefetch(&group->groups, group->columns, row, size);
        columns_read_row(group->columns, group->key_count, row, group->row);
        numbers[row] = likely(find_group(group, group->row)) ? (TermId) group->current : LEFT_OUT;
        if (unlikely(numbers[row] == LEFT_OUT))
            put_off_row(group, row);
    }
}

/* Gives the rows' numbers again, but leaves out those whose arguments their groups have had. */
static void
find_firsts(Group *group, AggregateState *state, int size, TermId *firsts)
{
    for (int row = 0; row < size; row++)
    {
        if (row % PREFETCHED_ROWS == 0)
            row_set_prefetch(&state->seen.seen, state->columns, row, size);
        columns_read_row(state->columns, 1 + state->width, row, group->scratch);
        firsts[row] =
            group->numbers[row] != LEFT_OUT && distinct_set_add(&state->seen, group->scratch)
                ? group->numbers[row]
                : LEFT_OUT;
    }
}

static void
aggregate_rows(Group *group, int aggregate, const Batch *input)
{
    AggregateState *state = &group->aggregates[aggregate];
    bool is_distinct = state->aggregation->is_distinct;
    TermId firsts[BATCH_ROWS];

    if (is_distinct)
        find_firsts(group, state, input->size, firsts);
    accumulate(group, aggregate, is_distinct ? firsts : group->numbers, group->arguments[aggregate],
               is_distinct ? counts_of_one : input->counts, input->size);
}

/* A column at a time, so that each loop is short and its waits for memory overlap. */
static void
take_batch(Group *group)
{
    const Batch *input = &group->base.input->batch;
    TermId numbers[BATCH_ROWS];

    if (group->row_width == 0)
    {
        add_row(group, group->row, batch_total_count(input));
        return;
    }
    for (int i = 0; i < group->aggregate_count; i++)
        if (group->aggregates[i].aggregation->argument != NULL)
            group->arguments[i] =
                computation_values(group->aggregates[i].aggregation->argument, input->size);
    number_rows(group, input->size, numbers);
    if (only_counts_distinct(group) &&
        count_elements(group, group->arguments[0], input->size, numbers))
        return;
    group->numbers = numbers;
    for (int i = 0; i < group->aggregate_count; i++)
        aggregate_rows(group, i, input);
    group->numbers = NULL;
}

static void
forget_groups(Group *group)
{
    row_set_clear(&group->groups);
    for (int i = 0; i < group->aggregate_count; i++)
        distinct_set_clear(&group->aggregates[i].seen);
    id_set_clear(&group->elements);
    MemoryContextReset(group->value_memory);
    group->is_full = false;
    group->ready = 0;
    group->position = -1;
}

/* Makes the next groups, from the input or else from the overflow. False if there are none. */
static bool
make_groups(Group *group)
{
    Operator *input = group->base.input;
    bool is_first = group->position < 0;
    const TermId *row;

    forget_groups(group);
    while (operator_next(input))
        take_batch(group);
    if (is_first && group->is_total && group->groups.count == 0)
        find_group(group, memset(group->row, 0, group->key_count * sizeof(TermId)));
    if (is_first && group->overflow != NULL)
        group->waiting = sorter_next(group->overflow, &group->waiting_count);
    while (!is_first && group->waiting != NULL &&
           add_row(group, group->waiting, group->waiting_count))
        group->waiting = sorter_next(group->overflow, &group->waiting_count);
    for (int i = 0; i < group->aggregate_count; i++)
        while ((row = distinct_set_next_deferred(&group->aggregates[i].seen)) != NULL)
            accumulate_once(group, i, row);
    group->position = 0;
    return group->groups.count > 0;
}

static bool
group_next(Operator *self)
{
    Group *group = (Group *) self;

    if ((group->position < 0 || group->position == group->groups.count) && !make_groups(group))
        return false;
    operator_begin_batch(self, 0);
    self->batch.counts = counts_of_one;
    for (; group->position < group->groups.count && operator_room(self) > 0; group->position++)
    {
        const TermId *keys = row_set_row(&group->groups, group->position);
        const AggregateValue *values = &group->values[group->position * group->aggregate_count];
        int number = self->batch.size++;

        query_tick();
        for (int i = 0; i < group->key_count; i++)
            output_set(group->key_outputs[i], number, keys[i]);
        for (int i = 0; i < group->aggregate_count; i++)
        {
            const Aggregation *aggregation = group->aggregates[i].aggregation;

            output_set(group->aggregates[i].output, number,
                       aggregation->finish(aggregation, values[i]));
        }
    }
    return true;
}

static void
group_reset(Operator *self)
{
    Group *group = (Group *) self;

    group->position = -1;
    group->waiting = NULL;
    if (group->overflow != NULL)
        sorter_clear(group->overflow);
}

/* Returns what the chosen aggregates read. */
static VariableSet *
choose_aggregates(Group *group, const VariableSet *needed)
{
    Engine *engine = group->base.engine;
    VariableSet *reads = NULL;
    ListCell *cell;

    group->aggregates = palloc(list_length(group->aggregations) * sizeof(AggregateState));
    foreach (cell, group->aggregations)
    {
        const Aggregation *aggregation = lfirst(cell);
        const Computation *argument = aggregation->argument;
        int width = argument != NULL ? 1 : bms_num_members(aggregation->compared);

        if (engine->optimize && !bms_is_member(aggregation->result, needed))
            continue;
        group->aggregates[group->aggregate_count++] = (AggregateState){
            aggregation, group->row_width, width, distinct_set_make(engine, 1 + width, 1 + width)};
        group->row_width += width;
        reads = bms_add_members(reads, argument != NULL ? argument->reads : aggregation->compared);
    }
    return reads;
}

static void
find_columns(Group *group)
{
    Operator *self = &group->base;
    int count = 0;

    group->columns = palloc(group->row_width * sizeof(InputRef));
    group->arguments = palloc0(group->aggregate_count * sizeof(TermId *));
    foreach_variable (variable, group->key_variables)
        group->columns[count++] = operator_column(self->input, variable);
    for (int i = 0; i < group->aggregate_count; i++)
    {
        AggregateState *state = &group->aggregates[i];
        const Aggregation *aggregation = state->aggregation;

        state->output = operator_output(self, aggregation->result);
        if (aggregation->argument != NULL)
        {
            computation_bind(aggregation->argument, self->input);
            group->columns[count++] = &group->arguments[i];
        }
        else
            foreach_variable (variable, aggregation->compared)
                group->columns[count++] = operator_column(self->input, variable);
        state->columns = palloc((1 + state->width) * sizeof(InputRef));
        state->columns[0] = &group->numbers;
        memcpy(state->columns + 1, group->columns + state->first, state->width * sizeof(InputRef));
    }
}

static void
group_prepare(Operator *self, const VariableSet *needed)
{
    Group *group = (Group *) self;
    VariableSet *own = bms_copy(group->key_variables);

    group->row_width = group->key_count = bms_num_members(group->key_variables);
    operator_prepare(self->input, bms_add_members(choose_aggregates(group, needed), own));
    for (int i = 0; i < group->aggregate_count; i++)
        own = bms_add_member(own, group->aggregates[i].aggregation->result);
    operator_set_layout(self, NULL, bms_int_members(own, needed));
    find_columns(group);
    group->key_outputs = operator_outputs(self, group->key_variables);
    group->row = palloc(group->row_width * sizeof(TermId));
    group->scratch = palloc((group->row_width + 1) * sizeof(TermId));
    group->elements = id_set_make(CurrentMemoryContext);
    group->groups = row_set_make(group->key_count);
    group->value_memory =
        AllocSetContextCreate(CurrentMemoryContext, "graph aggregates", ALLOCSET_DEFAULT_SIZES);
}

static const char *
group_note(const Operator *self)
{
    const Group *group = (const Group *) self;
    bool has_spilled = group->overflow != NULL;

    for (int i = 0; i < group->aggregate_count; i++)
        has_spilled |= group->aggregates[i].seen.deferred != NULL;
    return has_spilled ? "on disk" : NULL;
}

/* A merge is idle unless it is told of a variable that nothing reads, as the origin is here. */
static Operator *
group_reducer(const Operator *self)
{
    const Group *group = (const Group *) self;
    List *with_arguments = NIL;
    bool summarizes = true;

    for (int i = 0; i < group->aggregate_count; i++)
    {
        const Aggregation *aggregation = group->aggregates[i].aggregation;

        if (aggregation->is_ordered)
            return NULL;
        summarizes &= !aggregation->is_distinct &&
                      (aggregation->add == NULL || aggregation->summarize != NULL);
        if (aggregation->argument != NULL)
            with_arguments = lappend(with_arguments, unconstify(Aggregation *, aggregation));
    }
    if (summarizes && with_arguments != NIL)
        return summary_create(self->input, group->key_variables, with_arguments);
    return operator_after(self->input, merge_create(bms_make_singleton(self->engine->origin), false,
                                                    self->input->estimate));
}

static const OperatorClass group_class = {"Group",
                                          group_prepare,
                                          group_next,
                                          .reset = group_reset,
                                          .note = group_note,
                                          .reducer = group_reducer,
                                          .is_reusable = true};

Operator *
group_create(const VariableSet *keys, List *aggregations, bool is_total)
{
    Group *group = operator_create(&group_class, sizeof(Group));

    group->key_variables = bms_copy(keys);
    group->aggregations = aggregations;
    group->is_total = is_total;
    return &group->base;
}

void
group_bind_arguments(Operator *step)
{
    const List *aggregations = step->class == &group_class ? ((Group *) step)->aggregations : NIL;

    for (int i = 0; i < list_length(aggregations); i++)
    {
        Aggregation *aggregation = list_nth(aggregations, i);

        if (aggregation->argument == NULL)
            continue;

        Variable variable = engine_add_variable(step->engine);

        step->input =
            operator_after(step->input, extend_create(variable, aggregation->argument, false));
        step->input->is_idle = true;
        aggregation->argument = palloc(sizeof(Computation));
        *aggregation->argument = (Computation){bms_make_singleton(variable), variable};
    }
}
