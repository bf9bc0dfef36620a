/* modifiers.c: projection, DISTINCT, OFFSET and LIMIT, which give rows as soon as they can. */
#include "graticule.h"

#include "engine/operators/operators.h"
#include "engine/spill/distinct_set.h"

typedef struct Project
{
    Operator base;
    const VariableSet *kept;
} Project;

typedef struct Distinct
{
    Operator base;
    const VariableSet *variables;
    DistinctSet seen;
    InputRef *columns; /* the compared ones, and then the others */
    int *places;       /* of those in the layout */
    TermId *row;
} Distinct;

typedef struct Slice
{
    Operator base;
    int64 offset;
    int64 limit;
    int64 skipped;
    int64 given;
} Slice;

static void
project_prepare(Operator *self, const VariableSet *needed)
{
    operator_prepare_join(self, bms_intersect(((Project *) self)->kept, needed), NULL, NULL);
}

static const OperatorClass project_class = {NULL, project_prepare, operator_pass_next,
                                            .is_rowwise = true};

Operator *
project_create(const VariableSet *kept)
{
    Project *project = operator_create(&project_class, sizeof(Project));

    project->kept = kept;
    return &project->base;
}

static bool
distinct_next(Operator *self)
{
    Distinct *distinct = (Distinct *) self;
    const Batch *input = &self->input->batch;
    const TermId *deferred;

    while (operator_next(self->input))
    {
        operator_begin_batch(self, input->size);
        for (int row = 0; row < input->size; row++)
        {
            if (row % PREFETCHED_ROWS == 0)
                row_set_prefetch(&distinct->seen.seen, distinct->columns, row, input->size);
            columns_read_row(distinct->columns, self->width, row, distinct->row);
            self->parents[self->batch.size] = row;
            self->batch.size += distinct_set_add(&distinct->seen, distinct->row);
        }
        if (self->batch.size > 0)
        {
            operator_gather(self, input);
            return true;
        }
    }
    operator_begin_batch(self, 0);
    while (operator_room(self) > 0 && (deferred = distinct_set_next_deferred(&distinct->seen)))
    {
        for (int i = 0; i < self->width; i++)
            distinct->row[distinct->places[i]] = deferred[i];
        operator_put_row(self, distinct->row, 1);
    }
    return self->batch.size > 0;
}

static void
distinct_reset(Operator *self)
{
    distinct_set_clear(&((Distinct *) self)->seen);
}

static void
distinct_prepare(Operator *self, const VariableSet *needed)
{
    Distinct *distinct = (Distinct *) self;

    operator_prepare_join(self, bms_union(needed, distinct->variables), NULL, NULL);
    self->drops_counts = true;

    int compared = bms_num_members(bms_intersect(self->layout, distinct->variables));
    int next[] = {compared, 0}; /* by whether a column is compared */
    int place = 0;

    distinct->seen = distinct_set_make(self->engine, compared, self->width);
    distinct->row = palloc(self->width * sizeof(TermId));
    distinct->columns = palloc(self->width * sizeof(InputRef));
    distinct->places = palloc(self->width * sizeof(int));
    foreach_variable (variable, self->layout)
    {
        int number = next[bms_is_member(variable, distinct->variables)]++;

        distinct->columns[number] = self->carried[place];
        distinct->places[number] = place++;
    }
}

static const char *
distinct_note(const Operator *self)
{
    return ((const Distinct *) self)->seen.deferred != NULL ? "on disk" : NULL;
}

static const OperatorClass distinct_class = {"Distinct",
                                             distinct_prepare,
                                             distinct_next,
                                             .reset = distinct_reset,
                                             .note = distinct_note,
                                             .is_reusable = true};

Operator *
distinct_create(const VariableSet *variables)
{
    Distinct *distinct = operator_create(&distinct_class, sizeof(Distinct));

    distinct->variables = variables;
    return &distinct->base;
}

static bool
slice_next(Operator *self)
{
    Slice *slice = (Slice *) self;
    const Batch *input = &self->input->batch;

    do
    {
        if (slice->given == slice->limit || !operator_next(self->input))
            return false;
        operator_begin_batch(self, input->size);
        for (self->row = 0; self->row < input->size; self->row++)
        {
            int64 skipped = Min(input->counts[self->row], slice->offset - slice->skipped);
            int64 count = input->counts[self->row] - skipped;

            slice->skipped += skipped;
            if (slice->limit != NO_LIMIT)
            {
                count = Min(count, slice->limit - slice->given);
                slice->given += count;
            }
            if (count > 0)
                operator_add_row(self, count);
        }
    } while (self->batch.size == 0);
    operator_gather(self, input);
    return true;
}

static void
slice_reset(Operator *self)
{
    Slice *slice = (Slice *) self;

    slice->skipped = slice->given = 0;
}

static void
slice_prepare(Operator *self, const VariableSet *needed)
{
    const Slice *slice = (const Slice *) self;

    operator_prepare_join(self, needed, NULL, NULL);
    self->drops_counts = true;
    if (slice->offset == 0 && slice->limit > 0)
        for (Operator *step = self->input; step != NULL; step = step->input)
            step->first_rows = Min(step->first_rows, slice->limit);
}

static const char *
slice_note(const Operator *self)
{
    const Slice *slice = (const Slice *) self;

    if (slice->limit == NO_LIMIT)
        return psprintf("offset %lld", (long long) slice->offset);
    return psprintf("offset %lld, limit %lld", (long long) slice->offset, (long long) slice->limit);
}

static const OperatorClass slice_class = {"Slice",
                                          slice_prepare,
                                          slice_next,
                                          .reset = slice_reset,
                                          .note = slice_note,
                                          .is_reusable = true};

Operator *
slice_create(int64 offset, int64 limit)
{
    Slice *slice = operator_create(&slice_class, sizeof(Slice));

    slice->offset = offset;
    slice->limit = limit;
    return &slice->base;
}
