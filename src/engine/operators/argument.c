/* argument.c: the start of every chain, which hands on the rows that the chain is run for. */
#include "graticule.h"

#include "engine/operators/operators.h"

typedef struct Argument
{
    Operator base;
    const VariableSet *available;
    OutputRef origins;
    int size; /* of the batch that is waiting */
} Argument;

static void
argument_prepare(Operator *self, const VariableSet *needed)
{
    Argument *argument = (Argument *) self;
    VariableSet *layout = bms_intersect(needed, argument->available);

    layout = bms_del_members(layout, self->engine->parameters);
    if (bms_is_member(self->engine->origin, needed))
        layout = bms_add_member(layout, self->engine->origin);
    operator_set_layout(self, NULL, layout);
    argument->origins = operator_output(self, self->engine->origin);
}

static bool
argument_next(Operator *self)
{
    Argument *argument = (Argument *) self;

    self->batch.size = argument->size;
    argument->size = 0;
    return self->batch.size > 0;
}

static const OperatorClass argument_class = {NULL, argument_prepare, argument_next,
                                             .is_reusable = true};

Operator *
argument_create(const VariableSet *available)
{
    Argument *argument = operator_create(&argument_class, sizeof(Argument));

    argument->available = available;
    return &argument->base;
}

Operator *
branch_argument(Operator *last)
{
    while (last->input != NULL)
        last = last->input;
    return last;
}

void
branch_run_row(Operator *last, const TermId *row)
{
    Operator *self = operator_reset(last);
    int column = 0;

    operator_begin_batch(self, 1);
    foreach_variable (variable, self->layout)
        self->storage[column++][0] = variable == self->engine->origin ? 0 : row[variable];
    self->batch.counts = counts_of_one;
    ((Argument *) self)->size = 1;
}

void
branch_connect(Operator *last, const Operator *outer)
{
    Operator *self = branch_argument(last);

    self->carried = operator_columns(outer, self->layout);
}

void
branch_run(Operator *last, const Batch *outer, const RowNumber *rows, int count, bool are_numbered)
{
    Operator *self = operator_reset(last);
    Argument *argument = (Argument *) self;

    operator_begin_batch(self, count);
    memcpy(self->parents, rows, count * sizeof(RowNumber));
    self->batch.size = count;
    self->drops_counts = are_numbered;
    operator_gather(self, outer);
    if (are_numbered && argument->origins != NULL)
    {
        TermId *origins = *argument->origins;

        for (int i = 0; i < count; i++)
            origins[i] = rows[i];
        self->batch.columns[argument->origins - self->storage] = origins;
    }
    self->batch.size = 0;
    argument->size = count;
}
