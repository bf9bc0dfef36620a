/* filter.c: the operators that test or extend each row by itself, and keep nothing. */
#include "graticule.h"

#include "engine/operators/operators.h"

typedef struct Filter
{
    Operator base;
    List *conditions;
} Filter;

typedef struct Extend
{
    Operator base;
    Variable variable;
    Computation *value;
    bool may_be_bound;
    bool is_moot; /* nothing reads the variable, or may disagree with it */
    InputRef before;
    OutputRef output;
    const TermId *values; /* for the input's batch */
} Extend;

typedef struct Unroll
{
    Operator base;
    Variable number;
    uint64 *counter;
    OutputRef output;
    int64 left; /* of the current row's occurrences */
} Unroll;

static bool
filter_next(Operator *self)
{
    const List *conditions = ((Filter *) self)->conditions;
    const Batch *input = &self->input->batch;

    do
    {
        if (!operator_next(self->input))
            return false;
        operator_begin_batch(self, input->size);
        memcpy(self->parents, all_rows, input->size * sizeof(RowNumber));
        self->batch.size = input->size;
        for (int i = 0; i < list_length(conditions) && self->batch.size > 0; i++)
        {
            CHECK_FOR_INTERRUPTS();
            self->batch.size = computation_select(list_nth(conditions, i), input->size,
                                                  self->parents, self->batch.size);
        }
    } while (self->batch.size == 0);
    operator_gather(self, input);
    return true;
}

static void
filter_prepare(Operator *self, const VariableSet *needed)
{
    List *conditions = ((Filter *) self)->conditions;

    operator_prepare_join(self, needed, computations_add_reads(NULL, conditions), NULL);
    computations_bind(conditions, self->input);
}

static const OperatorClass filter_class = {"Filter", filter_prepare, filter_next,
                                           .is_rowwise = true, .is_reusable = true};

Operator *
filter_create(List *computations)
{
    Filter *filter = operator_create(&filter_class, sizeof(Filter));

    filter->conditions = computations;
    return &filter->base;
}

static void
extend_start(Operator *self)
{
    Extend *extend = (Extend *) self;

    extend->values = computation_values(extend->value, self->input->batch.size);
}

static void
extend_expand(Operator *self)
{
    Extend *extend = (Extend *) self;
    const TermId *before = *extend->before;
    int end = Min(self->input->batch.size, self->row + operator_room(self));

    for (; self->row < end; self->row++)
    {
        TermId old = before[self->row];
        TermId value = extend->values[self->row];

        if (old == TERM_NONE || value == TERM_NONE || old == value)
            output_set(extend->output, operator_add_row(self, 1), Max(old, value));
    }
}

static bool
extend_next(Operator *self)
{
    Extend *extend = (Extend *) self;
    const Batch *input = &self->input->batch;

    if (extend->is_moot)
        return operator_pass_next(self);
    if (extend->may_be_bound || self->settled != NULL)
        return operator_join_next(self);
    if (!operator_next(self->input))
        return false;
    operator_begin_batch(self, input->size);
    memcpy(*extend->output, computation_values(extend->value, input->size),
           input->size * sizeof(TermId));
    operator_keep_rows(self);
    return true;
}

static void
extend_prepare(Operator *self, const VariableSet *needed)
{
    Extend *extend = (Extend *) self;
    Variable before = extend->may_be_bound ? extend->variable : NO_VARIABLE;

    extend->is_moot =
        self->engine->optimize && !extend->may_be_bound && !bms_is_member(extend->variable, needed);
    if (extend->is_moot)
    {
        operator_prepare_join(self, needed, NULL, NULL);
        return;
    }
    operator_prepare_join(self, needed, variables_with(extend->value->reads, before),
                          bms_make_singleton(extend->variable));
    computation_bind(extend->value, self->input);
    extend->before = extend->may_be_bound ? operator_column(self->input, extend->variable)
                                          : column_of_constant(TERM_NONE);
    extend->output = operator_output(self, extend->variable);
}

static const OperatorClass extend_class = {
    "Bind",        extend_prepare,     extend_next,        extend_start,
    extend_expand, .is_rowwise = true, .is_reusable = true};

Operator *
extend_create(Variable variable, Computation *value, bool may_be_bound)
{
    Extend *extend = operator_create(&extend_class, sizeof(Extend));

    extend->variable = variable;
    extend->value = value;
    extend->may_be_bound = may_be_bound;
    return &extend->base;
}

static void
unroll_expand(Operator *self)
{
    Unroll *unroll = (Unroll *) self;

    if (!self->resumes)
        unroll->left = self->input->batch.counts[self->row];
    for (; unroll->left > 0 && operator_room(self) > 0; unroll->left--)
        output_set(unroll->output, operator_add_row(self, 1), ++*unroll->counter);
    self->resumes = true;
    if (unroll->left == 0)
        operator_finish_row(self);
}

static void
unroll_prepare(Operator *self, const VariableSet *needed)
{
    Unroll *unroll = (Unroll *) self;

    operator_prepare_join(self, needed, NULL, bms_make_singleton(unroll->number));
    unroll->output = operator_output(self, unroll->number);
    self->drops_counts = self->engine->is_volatile = true;
}

static const OperatorClass unroll_class = {NULL, unroll_prepare, operator_join_next,
                                           .expand = unroll_expand, .is_reusable = true};

Operator *
unroll_create(Variable number, uint64 *counter)
{
    Unroll *unroll = operator_create(&unroll_class, sizeof(Unroll));

    unroll->number = number;
    unroll->counter = counter;
    return &unroll->base;
}
