/* operator.c: lays out, fills and times the batches of all operators. */
#include "graticule.h"

#include "port/pg_bswap.h"

#include "engine/operator.h"

#define FIRST_LIMIT 16
#define GROWTH 4

/* Beside making more rows than this, planning again costs nothing. */
#define MOST_REUSED_ROWS 10000

/* A wide batch has fewer rows, so that a long chain of them fits in memory. */
#define MOST_IDS (8 * BATCH_ROWS)

const int64 counts_of_one[BATCH_ROWS] = {[0 ... BATCH_ROWS - 1] = 1};

#define FROM_4(n) (n), (n) + 1, (n) + 2, (n) + 3
#define FROM_16(n) FROM_4(n), FROM_4((n) + 4), FROM_4((n) + 8), FROM_4((n) + 12)
#define FROM_64(n) FROM_16(n), FROM_16((n) + 16), FROM_16((n) + 32), FROM_16((n) + 48)
#define FROM_256(n) FROM_64(n), FROM_64((n) + 64), FROM_64((n) + 128), FROM_64((n) + 192)

const RowNumber all_rows[BATCH_ROWS] = {FROM_256(0), FROM_256(256), FROM_256(512), FROM_256(768)};

static const TermId unbound_ids[BATCH_ROWS];
static const TermId *const unbound_column = unbound_ids;

void *
operator_create(const OperatorClass *class, Size size)
{
    Operator *self = palloc0(size);

    query_tick();
    self->class = class;
    return self;
}

Operator *
operator_after(Operator *input, Operator *step)
{
    step->engine = input->engine;
    step->input = input;
    step->estimate = input->estimate;
    return step;
}

void
operator_prepare(Operator *self, const VariableSet *needed)
{
    check_stack_depth();
    query_tick();
    self->engine->is_reusable &= self->class->is_reusable && self->estimate <= MOST_REUSED_ROWS;
    self->class->prepare(self, needed);
}

static pg_noinline bool
measure_next(Operator *self)
{
    double *caller = profiler_charge(self->engine->profiler, &self->milliseconds);
    bool more = self->class->next(self);

    if (more)
        self->rows = count_plus(self->rows, batch_total_count(&self->batch));
    profiler_charge(self->engine->profiler, caller);
    return more;
}

bool
operator_next(Operator *self)
{
    check_stack_depth();
    query_tick();
    if (!self->has_ended)
        self->has_ended =
            !(self->engine->profiler == NULL ? self->class->next(self) : measure_next(self));
    if (self->has_ended)
        self->batch.size = 0;
    return !self->has_ended;
}

Operator *
operator_reset(Operator *self)
{
    for (;; self = self->input)
    {
        self->has_ended = self->resumes = false;
        self->batch.size = self->limit = self->row = 0;
        if (self->class->reset != NULL)
            self->class->reset(self);
        if (self->input == NULL)
            return self;
    }
}

static InputRef
constant_column(const Engine *engine, Variable variable)
{
    if (!bms_is_member(variable, engine->parameters))
        return &unbound_column;
    return column_of_constant(engine->parameter_values[variable]);
}

InputRef
column_of_constant(TermId id)
{
    if (id == TERM_NONE)
        return &unbound_column;

    struct
    {
        const TermId *column;
        TermId ids[BATCH_ROWS];
    } *constant = palloc(sizeof *constant);

    for (int row = 0; row < BATCH_ROWS; row++)
        constant->ids[row] = id;
    constant->column = constant->ids;
    return &constant->column;
}

InputRef
operator_column(const Operator *self, Variable variable)
{
    int column = bms_member_index(self->layout, variable);

    return column >= 0 ? &self->batch.columns[column] : constant_column(self->engine, variable);
}

InputRef
operator_place(const Operator *self, Place place)
{
    return place.variable == NO_VARIABLE ? column_of_constant(place.id)
                                         : operator_column(self, place.variable);
}

InputRef *
operator_columns(const Operator *self, const VariableSet *variables)
{
    InputRef *columns = palloc(bms_num_members(variables) * sizeof(InputRef));
    int count = 0;

    query_tick();
    foreach_variable (variable, variables)
        columns[count++] = operator_column(self, variable);
    return columns;
}

void
operator_set_layout(Operator *self, const VariableSet *carried, const VariableSet *own)
{
    const Operator *input = self->input;
    int column = 0;

    self->layout = bms_add_members(bms_intersect(carried, input ? input->layout : NULL), own);
    self->width = bms_num_members(self->layout);
    self->first_rows = FIRST_LIMIT;
    self->most_rows = Min(Max(MOST_IDS / Max(self->width, 1), 1), BATCH_ROWS);
    memory_limit_reserve(3 * self->width * sizeof(void *));
    self->batch.columns = palloc(self->width * sizeof(TermId *));
    self->storage = palloc(self->width * sizeof(TermId *));
    self->carried = palloc(self->width * sizeof(InputRef));
    foreach_variable (variable, self->layout)
        self->carried[column++] =
            bms_is_member(variable, own) ? NULL : operator_column(input, variable);
}

void
operator_prepare_join(Operator *self, const VariableSet *needed, const VariableSet *reads,
                      const VariableSet *own)
{
    operator_prepare(self->input, bms_add_members(bms_difference(needed, own), reads));
    operator_set_layout(self, needed, own);
    self->settled = self->engine->settled;
    if (self->settled != NULL)
        self->origins = operator_column(self->input, self->engine->origin);
}

OutputRef
operator_output(const Operator *self, Variable variable)
{
    int column = variable == NO_VARIABLE ? -1 : bms_member_index(self->layout, variable);

    return column >= 0 && self->carried[column] == NULL ? &self->storage[column] : NULL;
}

OutputRef *
operator_outputs(const Operator *self, const VariableSet *variables)
{
    OutputRef *outputs = palloc(bms_num_members(variables) * sizeof(OutputRef));
    int count = 0;

    foreach_variable (variable, variables)
        outputs[count++] = operator_output(self, variable);
    return outputs;
}

/* One allocation holds the factors, the counts, every column and the parents, in this order. */
static void
allocate_batch(Operator *self)
{
    int capacity = self->limit;
    Size size = capacity * ((self->width + 2) * sizeof(TermId) + sizeof(RowNumber)) +
                PARENTS_SLACK * sizeof(RowNumber);

    if (self->factors != NULL)
        pfree(self->factors);
    memory_limit_reserve(size);
    self->factors = MemoryContextAlloc(self->engine->context, size);
    memcpy(self->factors, counts_of_one, capacity * sizeof(int64));
    self->counts = self->factors + capacity;

    TermId *ids = (TermId *) (self->counts + capacity);

    for (int column = 0; column < self->width; column++, ids += capacity)
        self->storage[column] = ids;
    self->parents = (RowNumber *) ids;
    self->capacity = capacity;
}

void
operator_begin_batch(Operator *self, int rows)
{
    if (self->batch.size >= self->limit)
        self->limit = Min(Max(self->limit * GROWTH, self->first_rows), self->most_rows);
    self->limit = Max(self->limit, rows);
    if (self->limit > self->capacity)
        allocate_batch(self);
    self->batch.size = 0;
    self->batch.counts = self->counts;
    for (int column = 0; column < self->width; column++)
        self->batch.columns[column] = self->storage[column];
}

static void
gather_counts(Operator *self, const int64 *source, bool keeps_rows)
{
    const RowNumber *parents = self->parents;
    int64 *counts = self->counts;
    int size = self->batch.size;

    if (self->has_factors)
    {
        for (int row = 0; row < size; row++)
            counts[row] = count_times(source[parents[row]], self->factors[row]);
        memcpy(self->factors, counts_of_one, size * sizeof(int64));
        self->has_factors = false;
    }
    else if (keeps_rows || source == counts_of_one)
        self->batch.counts = source;
    else
        for (int row = 0; row < size; row++)
            counts[row] = source[parents[row]];
}

void
operator_gather(Operator *self, const Batch *source)
{
    const RowNumber *parents = self->parents;
    int size = self->batch.size;
    bool keeps_rows =
        size == source->size && memcmp(parents, all_rows, size * sizeof(RowNumber)) == 0;

    for (int column = 0; column < self->width; column++)
    {
        if (self->carried[column] == NULL)
            continue;

        const TermId *from = *self->carried[column];
        TermId *to = self->storage[column];

        if (keeps_rows)
            self->batch.columns[column] = from;
        else
#pragma GCC unroll 4
            for (int row = 0; row < size; row++)
                to[row] = from[parents[row]];
    }
    gather_counts(self, self->drops_counts ? counts_of_one : source->counts, keeps_rows);
}

void
operator_keep_rows(Operator *self)
{
    for (int column = 0; column < self->width; column++)
        if (self->carried[column] != NULL)
            self->batch.columns[column] = *self->carried[column];
    self->batch.size = self->input->batch.size;
    self->batch.counts = self->input->batch.counts;
}

bool
operator_join_next(Operator *self)
{
    const Batch *input = &self->input->batch;

    do
    {
        bool is_new = self->row >= input->size;

        if (is_new && !operator_next(self->input))
            return false;
        operator_begin_batch(self, Min(input->size, self->most_rows));
        if (is_new)
            self->row = 0;
        if (is_new && self->class->start != NULL)
            self->class->start(self);
        while (self->row < input->size && operator_room(self) > 0)
        {
            query_tick();
            if (self->settled != NULL && self->settled[(*self->origins)[self->row]])
                operator_finish_row(self);
            else
                self->class->expand(self);
        }
    } while (self->batch.size == 0);
    operator_gather(self, input);
    return true;
}

bool
operator_pass_next(Operator *self)
{
    if (!operator_next(self->input))
        return false;
    operator_keep_rows(self);
    return true;
}

/* Eight are read before any row is written, since a read waits to learn where the writes go. */
int
select_rows(const uint8 *verdicts, int size, uint8 wanted, RowNumber *rows)
{
    uint64 flip = wanted ? 0 : UINT64CONST(0x0101010101010101);
    Size kept = 0;
    int row = 0;

    for (; row + 8 <= size; row += 8)
    {
        uint64 eight;

        memcpy(&eight, verdicts + row, sizeof eight);
#ifdef WORDS_BIGENDIAN
        eight = pg_bswap64(eight);
#endif
        eight ^= flip;
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
        {
            rows[kept] = row + i;
            kept += (uint8) (eight >> 8 * i);
        }
    }
    for (; row < size; row++)
    {
        rows[kept] = row;
        kept += verdicts[row] == wanted;
    }
    return kept;
}

int64
batch_total_count(const Batch *batch)
{
    int64 sum = 0;

    if (batch->counts == counts_of_one)
        return batch->size;
    for (int row = 0; row < batch->size; row++)
        sum = count_plus(sum, batch->counts[row]);
    return sum;
}
