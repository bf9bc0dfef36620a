/*
 * barrier.c: the operator of every clause that writes.
 *
 * What comes before it has read all that it will before the first write, and what comes after it
 * sees the last. So each clause acts on a whole table of rows, as Cypher has it.
 */
#include "graticule.h"

#include "cypher/operators/operators.h"

/* Each row is a count and then the columns. */
typedef struct RowBuffer
{
    TermId *ids;
    int64 size;
    int64 capacity;
} RowBuffer;

typedef struct Barrier
{
    Operator base;
    OperatorClass class;
    RowAction *action;
    RowBuffer taken;
    RowBuffer made;
    int64 position; /* in that; -1 until the action has run */
} Barrier;

static TermId *
add_row(const Operator *self, RowBuffer *buffer, int width, int64 count)
{
    MemoryContext outer = MemoryContextSwitchTo(self->engine->context);

    buffer->ids =
        array_grow(buffer->ids, &buffer->capacity, buffer->size + width + 1, sizeof(TermId));
    MemoryContextSwitchTo(outer);
    buffer->ids[buffer->size] = count;
    buffer->size += width + 1;
    return buffer->ids + buffer->size - width;
}

static void
clear(RowBuffer *buffer)
{
    buffer->size = 0;
    if (buffer->capacity > BATCH_ROWS)
    {
        pfree(buffer->ids);
        *buffer = (RowBuffer){0};
    }
}

void
barrier_put(Operator *self, const TermId *row, int64 count)
{
    RowBuffer *made = &((Barrier *) self)->made;

    if (self->width == 0 && made->size > 0)
    {
        made->ids[0] = count_plus(made->ids[0], count);
        return;
    }

    TermId *ids = add_row(self, made, self->width, count);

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
            TermId *ids =
                add_row(&barrier->base, &barrier->taken, input->width, input->batch.counts[row]);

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

    for (int64 position = 0; position < barrier->taken.size;)
    {
        int64 count = barrier->taken.ids[position++];

        foreach_variable (variable, self->input->layout)
            row[variable] = barrier->taken.ids[position++];
        for (; count > 0; count--)
        {
            query_tick();
            action->run(action, self, row);
        }
    }
    engine_return_row(self->engine, self->input->layout);
    engine_borrow_row(self->engine);
    engine_return_row(self->engine, action->binds);
    if (action->finish != NULL)
        action->finish(action);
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
        clear(&barrier->taken);
        barrier->position = 0;
    }
    operator_begin_batch(self, 0);
    for (; barrier->position < made->size && operator_room(self) > 0;
         barrier->position += self->width + 1)
        operator_put_row(self, made->ids + barrier->position + 1, made->ids[barrier->position]);
    if (self->batch.size == 0)
        clear(&barrier->made);
    return self->batch.size > 0;
}

static void
barrier_reset(Operator *self)
{
    Barrier *barrier = (Barrier *) self;

    clear(&barrier->made);
    barrier->position = -1;
}

static void
barrier_prepare(Operator *self, const VariableSet *needed)
{
    const RowAction *action = ((Barrier *) self)->action;

    operator_prepare(self->input, bms_del_members(bms_union(needed, action->reads), action->binds));
    operator_set_layout(self, NULL,
                        bms_int_members(bms_union(self->input->layout, action->binds), needed));
}

Operator *
barrier_create(RowAction *action)
{
    Barrier *barrier = operator_create(NULL, sizeof(Barrier));

    barrier->class =
        (OperatorClass){action->name, barrier_prepare, barrier_next, .reset = barrier_reset};
    barrier->base.class = &barrier->class;
    barrier->base.branches = action->branch != NULL ? list_make1(action->branch) : NIL;
    barrier->action = action;
    return &barrier->base;
}
