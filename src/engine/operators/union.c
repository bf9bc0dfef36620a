/* union.c: gives the batches of one branch after another, for each batch of its input. */
#include "graticule.h"

#include "engine/operators/operators.h"

typedef struct Union
{
    Operator base;
    InputRef **columns; /* by branch, then by the layout */
    int current;        /* the branch that is running, or -1 */
} Union;

static bool
start_next_branch(Union *both)
{
    Operator *self = &both->base;
    const Batch *input = &self->input->batch;

    both->current = (both->current + 1) % list_length(self->branches);
    if (both->current == 0 && !operator_next(self->input))
        return false;
    branch_run(list_nth(self->branches, both->current), input, all_rows, input->size, false);
    return true;
}

static bool
union_next(Operator *self)
{
    Union *both = (Union *) self;

    while (both->current < 0 || !operator_next(list_nth(self->branches, both->current)))
        if (!start_next_branch(both))
            return false;

    const Operator *branch = list_nth(self->branches, both->current);

    for (int column = 0; column < self->width; column++)
        self->batch.columns[column] = *both->columns[both->current][column];
    self->batch.size = branch->batch.size;
    self->batch.counts = branch->batch.counts;
    return true;
}

static void
union_reset(Operator *self)
{
    ((Union *) self)->current = -1;
}

static void
union_prepare(Operator *self, const VariableSet *needed)
{
    Union *both = (Union *) self;
    VariableSet *reads = NULL;
    VariableSet *layout = NULL;
    ListCell *cell;

    foreach (cell, self->branches)
    {
        Operator *branch = lfirst(cell);

        operator_prepare(branch, needed);
        reads = bms_add_members(reads, branch_argument(branch)->layout);
        layout = bms_add_members(layout, branch->layout);
    }
    operator_prepare(self->input, reads);
    operator_set_layout(self, NULL, bms_int_members(layout, needed));
    both->columns = palloc(list_length(self->branches) * sizeof(InputRef *));
    foreach (cell, self->branches)
    {
        branch_connect(lfirst(cell), self->input);
        both->columns[foreach_current_index(cell)] = operator_columns(lfirst(cell), self->layout);
    }
}

static const OperatorClass union_class = {"Union",
                                          union_prepare,
                                          union_next,
                                          .reset = union_reset,
                                          .is_rowwise = true,
                                          .is_reusable = true};

Operator *
union_create(List *branches)
{
    Union *both = operator_create(&union_class, sizeof(Union));

    both->base.branches = branches;
    both->base.reorders = true;
    both->current = -1;
    return &both->base;
}
