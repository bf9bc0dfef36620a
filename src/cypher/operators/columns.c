/* columns.c: fills a column of properties, of keys or of pooled values, for a whole batch at a
 * time. */
#include "graticule.h"

#include "cypher/exec/elements.h"
#include "cypher/exec/pool.h"
#include "cypher/operators/operators.h"
#include "cypher/operators/row_reader.h"
#include "engine/source/lazy_copy.h"

typedef struct Column
{
    Operator base;
    Execution *execution;
    Variable result;
    RowReader reader;
    OutputRef output;
    bool is_moot; /* nothing reads it */
    void (*fill)(struct Column *column, TermId *results, int size);

    /* For a property. */
    TermId key;
    LazyCopy lazy;

    /* For a pooled value. */
    const Expression *value;
    ValuePool *pool;
} Column;

static inline TermId
read_from_copy(Column *column, const Adjacency *adjacency, TermId element)
{
    AdjacencyRange range = adjacency_find(adjacency, element);

    if (range.end - range.start > 1)
        return cypher_property_term(column->execution, element, column->key);
    return range.start == range.end
               ? TERM_NONE
               : execution_stored_term(column->execution, adjacency->columns[0][range.start]);
}

static void
read_only_values(Execution *execution, const FactCopy *copy, const TermId *elements, TermId *values,
                 int count)
{
    const TermId *stored = copy->only_ends;
    TermId least = copy->adjacency->least_key;
    uint64 span = copy->adjacency->span;

#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
        values[i] = stored[Min(elements[i] - least, span)];
    for (int i = 0; copy->has_fractions && i < count; i++)
        values[i] = execution_stored_term(execution, values[i]);
}

static void
fill_properties(Column *column, TermId *values, int size)
{
    const TermId *elements = *column->reader.columns[0];
    Execution *execution = column->execution;
    int row = 0;

    for (; row < size; row++)
    {
        if (row > 0 && elements[row] == elements[row - 1])
            values[row] = values[row - 1];
        else if (lazy_copy_get(&column->lazy, execution->engine) != NULL)
            break;
        else
            values[row] = elements[row] == TERM_NONE
                              ? TERM_NONE
                              : cypher_property_term(execution, elements[row], column->key);
    }
    if (row == size)
        return;

    const FactCopy *copy = column->lazy.copy;

    if (copy->only_ends != NULL)
        read_only_values(execution, copy, elements + row, values + row, size - row);
    else
        for (; row < size; row++)
            values[row] = read_from_copy(column, copy->adjacency, elements[row]);
}

static void
fill_keys(Column *column, TermId *keys, int size)
{
    const TermId *values = *column->reader.columns[0];

    for (int row = 0; row < size; row++)
        keys[row] = execution_key(column->execution, values[row]);
}

static void
fill_pooled(Column *column, TermId *values, int size)
{
    Operator *self = &column->base;
    TermId *row = engine_borrow_row(self->engine);

    pool_clear(column->pool);
    for (self->row = 0; self->row < size; self->row++)
    {
        MemoryContext outer = execution_enter(column->execution);

        query_tick();
        row_reader_load(&column->reader, self, row);
        values[self->row] =
            pool_term(column->pool, cypher_evaluate(column->execution, column->value, row));
        execution_leave(column->execution, outer);
    }
    engine_return_row(self->engine, column->reader.reads);
}

static bool
column_next(Operator *self)
{
    Column *column = (Column *) self;
    const Batch *input = &self->input->batch;

    if (column->is_moot)
        return operator_pass_next(self);
    if (!operator_next(self->input))
        return false;
    operator_begin_batch(self, input->size);
    column->fill(column, *column->output, input->size);
    operator_keep_rows(self);
    return true;
}

static void
column_prepare(Operator *self, const VariableSet *needed)
{
    Column *column = (Column *) self;

    column->is_moot = !bms_is_member(column->result, needed);
    self->is_idle |= column->is_moot;
    if (column->is_moot)
    {
        operator_prepare_join(self, needed, NULL, NULL);
        return;
    }
    operator_prepare_join(self, needed, column->reader.reads, bms_make_singleton(column->result));
    column->reader = row_reader_make(self, column->reader.reads);
    column->output = operator_output(self, column->result);
}

static const char *
property_note(const Operator *self)
{
    return ((const Column *) self)->lazy.copy != NULL ? "hashed" : NULL;
}

static const OperatorClass property_class = {"Property",         column_prepare,
                                             column_next,        .note = property_note,
                                             .is_rowwise = true, .is_reusable = true};
static const OperatorClass pooled_class = {"Bind", column_prepare, column_next, .is_rowwise = true,
                                           .is_reusable = true};
static const OperatorClass key_class = {NULL, column_prepare, column_next, .is_rowwise = true,
                                        .is_reusable = true};

static Column *
column_create(const OperatorClass *class, Execution *execution, Variable result,
              const VariableSet *reads)
{
    Column *column = operator_create(class, sizeof(Column));

    column->execution = execution;
    column->result = result;
    column->reader.reads = reads;
    return column;
}

Operator *
property_create(Execution *execution, Variable result, Variable element, TermId key, double lookups)
{
    Column *column = column_create(&property_class, execution, result, bms_make_singleton(element));

    column->fill = fill_properties;
    column->key = key;
    column->lazy = lazy_copy_make(
        (CopyName){{.predicate = key}, EXTRA_NONE, FACT_SUBJECT, COPY_ENDS}, lookups);
    engine_add_renewal(execution->engine, lazy_copy_renew, &column->lazy);
    return &column->base;
}

Operator *
key_create(Execution *execution, Variable result, Variable value)
{
    Column *column = column_create(&key_class, execution, result, bms_make_singleton(value));

    column->fill = fill_keys;
    return &column->base;
}

Operator *
pooled_column_create(Execution *execution, Variable result, const Expression *value)
{
    Column *column = column_create(&pooled_class, execution, result, cypher_add_reads(NULL, value));

    column->fill = fill_pooled;
    column->value = value;
    column->pool = pool_create(execution);
    return &column->base;
}
