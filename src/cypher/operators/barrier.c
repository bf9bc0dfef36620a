/*
 * barrier.c: the operator of every clause that writes.
 *
 * What comes before it has read all that it will before the first write, and what comes after it
 * sees the last. So each clause acts on a whole table of rows, as Cypher has it.
 */
#include "graticule.h"

#include "cypher/operators/operators.h"
#include "engine/spill/row_buffer.h"

typedef struct Barrier
{
    Operator base;
    OperatorClass class;
    RowAction *action;
    RowBuffer taken; /* in both, each row is a count and then the columns */
    RowBuffer made;
    int64 position; /* in that; -1 until the action has run */
} Barrier;

static TermId *
add_row(RowBuffer *buffer, int64 count)
{
    TermId *ids = row_buffer_append(buffer);

    ids[0] = count;
    return ids + 1;
}

void
barrier_put(Operator *self, const TermId *row, int64 count)
{
    RowBuffer *made = &((Barrier *) self)->made;

    if (self->width == 0 && made->count > 0)
    {
        made->rows[0] = count_plus(made->rows[0], count);
        return;
    }

    TermId *ids = add_row(made, count);

    foreach_variable (variable, self->layout)
        *ids++ = row[variable];
}

static void
take_input(Barrier *barrier)
{
    Operator *input = barrier->base.input;

    while (operator_next(input))
        for (int row = 0; row < input->batch.size; row++)
        {
            TermId *ids = add_row(&barrier->taken, input->batch.counts[row]);

            for (int column = 0; column < input->width; column++)
                ids[column] = input->batch.columns[column][row];
        }
}

static void
act(Barrier *barrier)
{
    Operator *self = &barrier->base;
    RowAction *action = barrier->action;
    TermId *row = engine_borrow_row(self->engine);

    for (int64 position = 0; position < barrier->taken.count; position++)
    {
        const TermId *ids = row_buffer_row(&barrier->taken, position);
        int64 count = *ids++;

        foreach_variable (variable, self->input->layout)
            row[variable] = *ids++;
        for (; count > 0; count--)
        {
            query_tick();
            action->run(action, self, row);
        }
    }
    row_buffer_clear(&barrier->taken);
    engine_return_row(self->engine, self->input->layout);
    engine_borrow_row(self->engine);
    engine_return_row(self->engine, action->binds);
    if (action->finish != NULL)
        action->finish(action, self);
}

static bool
barrier_next(Operator *self)
{
    Barrier *barrier = (Barrier *) self;
    const RowBuffer *made = &barrier->made;

    if (barrier->position < 0)
    {
        take_input(barrier);
        act(barrier);
        barrier->position = 0;
    }
    operator_begin_batch(self, 0);
    while (barrier->position < made->count && operator_room(self) > 0)
    {
        const TermId *ids = row_buffer_row(made, barrier->position++);

        operator_put_row(self, ids + 1, ids[0]);
    }
    if (self->batch.size == 0)
        row_buffer_clear(&barrier->made);
    return self->batch.size > 0;
}

static void
barrier_reset(Operator *self)
{
    Barrier *barrier = (Barrier *) self;

    row_buffer_clear(&barrier->made);
    barrier->position = -1;
}

static void
barrier_prepare(Operator *self, const VariableSet *needed)
{
    Barrier *barrier = (Barrier *) self;
    const RowAction *action = barrier->action;

    operator_prepare(self->input, bms_del_members(bms_union(needed, action->reads), action->binds));
    operator_set_layout(self, NULL,
                        bms_int_members(bms_union(self->input->layout, action->binds), needed));
    barrier->taken = (RowBuffer){self->engine, self->input->width + 1};
    barrier->made = (RowBuffer){self->engine, self->width + 1};
}

Operator *
barrier_create(RowAction *action)
{
    Barrier *barrier = operator_create(NULL, sizeof(Barrier));

    barrier->class = (OperatorClass){action->name, barrier_prepare, barrier_next,
                                     .reset = barrier_reset, .is_reusable = true};
    barrier->base.class = &barrier->class;
    barrier->base.branches = action->branch != NULL ? list_make1(action->branch) : NIL;
    barrier->action = action;
    return &barrier->base;
}
