/* modifiers.c: projection, DISTINCT, OFFSET and LIMIT, none of which holds a row back. */
#include "graticule.h"

#include "sparql/operators/operators.h"
#include "sparql/operators/row_set.h"

typedef struct Project
{
    Operator base;
    VariableSet *kept;
    Columns columns;
    TermId *row;
} Project;

typedef struct Distinct
{
    Operator base;
    Columns columns;
    TermId *key;
    RowSet seen;
} Distinct;

typedef struct Slice
{
    Operator base;
    int64 offset;
    int64 limit;
    int64 skipped;
    int64 emitted;
} Slice;

static bool
project_push(Operator *self, TermId *row, int64 count)
{
    Project *project = (Project *) self;

    for (int i = 0; i < project->columns.count; i++)
        project->row[project->columns.variables[i]] = row[project->columns.variables[i]];
    return operator_emit(self, project->row, count);
}

static VariableSet *
project_prepare(Operator *self)
{
    Project *project = (Project *) self;
    VariableSet *needed = bms_intersect(project->kept, self->needed);

    project->columns = columns_of(needed);
    project->row = execution_new_row(self->execution);
    return needed;
}

static const OperatorClass project_class = {NULL, project_push, project_prepare};

Operator *
project_create(VariableSet *kept)
{
    Project *project = operator_create(&project_class, sizeof(Project));

    project->kept = kept;
    return &project->base;
}

static bool
distinct_push(Operator *self, TermId *row, int64 count)
{
    Distinct *distinct = (Distinct *) self;

    columns_read(distinct->columns, row, distinct->key);
    return !row_set_add(&distinct->seen, distinct->key) || operator_emit(self, row, 1);
}

static void
distinct_finish(Operator *self)
{
    row_set_clear(&((Distinct *) self)->seen);
}

static const OperatorClass distinct_class = {"Distinct", distinct_push, NULL, distinct_finish};

Operator *
distinct_create(VariableSet *variables)
{
    Distinct *distinct = operator_create(&distinct_class, sizeof(Distinct));

    distinct->base.reads = variables;
    distinct->columns = columns_of(variables);
    distinct->key = palloc(distinct->columns.count * sizeof(TermId));
    distinct->seen = row_set_make(distinct->columns.count);
    return &distinct->base;
}

static bool
slice_push(Operator *self, TermId *row, int64 count)
{
    Slice *slice = (Slice *) self;
    int64 skipped = Min(count, slice->offset - slice->skipped);

    slice->skipped += skipped;
    count -= skipped;
    if (slice->limit != NO_LIMIT)
    {
        count = Min(count, slice->limit - slice->emitted);
        slice->emitted += count;
    }
    return (count == 0 || operator_emit(self, row, count)) && slice->emitted != slice->limit;
}

static void
slice_finish(Operator *self)
{
    Slice *slice = (Slice *) self;

    slice->skipped = slice->emitted = 0;
}

static const char *
slice_note(const Operator *self)
{
    const Slice *slice = (const Slice *) self;

    if (slice->limit == NO_LIMIT)
        return psprintf("offset %lld", (long long) slice->offset);
    return psprintf("offset %lld, limit %lld", (long long) slice->offset, (long long) slice->limit);
}

static const OperatorClass slice_class = {"Slice", slice_push, NULL, slice_finish, slice_note};

Operator *
slice_create(int64 offset, int64 limit)
{
    Slice *slice = operator_create(&slice_class, sizeof(Slice));

    slice->offset = offset;
    slice->limit = limit;
    return &slice->base;
}
