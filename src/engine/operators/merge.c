/*
 * merge.c: adds up the counts of equal rows, so that what follows is done once for them all.
 *
 * This is what makes counting the paths of a chain take time by its edges and not by its paths.
 * Merging changes no answer, so it is done only as far as it pays and as memory allows.
 */
#include "graticule.h"

#include "engine/operators/operators.h"
#include "engine/spill/distinct_set.h"

/* A single column's ids are counted in an array while it has this many places for each row. */
#define MAX_SPAN_PER_ROW 16

/* Past this many rows a hash table leaves the processor's caches, and must earn its keep. */
#define TRIAL_ROWS (1 << 18)
#define LEAST_ROWS_PER_MERGED 1.25

typedef struct Merge
{
    Operator base;
    const VariableSet *bound;
    bool ignores_counts;
    double expected_rows;
    InputRef *columns;
    TermId *row;
    int64 rows_seen;
    bool has_given_up;
    TermId last; /* of a single column, while its ids have only ascended */

    TermId least; /* the id that is counted first in window */
    uint64 span;
    int64 *window;

    RowSet hashed;
    int64 *counts; /* by the rows of hashed */
    int64 capacity;
    int64 hash_probes;

    bool is_emitting;
    uint64 position; /* in the window, and then in hashed */
} Merge;

static void
widen_window(Merge *merge, const TermId *ids, int size)
{
    TermId least = merge->span > 0 ? merge->least : ids[0];
    TermId greatest = merge->span > 0 ? merge->least + merge->span - 1 : ids[0];
    double most = Max(merge->expected_rows, merge->rows_seen) * MAX_SPAN_PER_ROW;

    for (int row = 0; row < size; row++)
        if ((double) (Max(greatest, ids[row]) - Min(least, ids[row])) < most)
        {
            least = Min(least, ids[row]);
            greatest = Max(greatest, ids[row]);
        }

    /* Half as much again on the side that grew, so that it is seldom copied. */
    uint64 slack = (greatest - least) / 2;
    TermId start = merge->span > 0 && least == merge->least ? least : least - Min(least, slack);
    uint64 span = greatest - start + 1 + (greatest >= merge->least + merge->span ? slack : 0);

    if (greatest - least < merge->span ||
        !engine_has_room(merge->base.engine, (double) span * sizeof(int64)))
        return;

    int64 *window = palloc0(span * sizeof(int64));

    if (merge->window != NULL)
    {
        memcpy(window + (merge->least - start), merge->window, merge->span * sizeof(int64));
        pfree(merge->window);
    }
    merge->window = window;
    merge->least = start;
    merge->span = span;
}

static bool
hashing_pays(const Merge *merge)
{
    const RowSet *hashed = &merge->hashed;

    return row_set_has_room(hashed, merge->base.engine, 2 * sizeof(int64)) &&
           (hashed->count < TRIAL_ROWS ||
            merge->hash_probes > hashed->count * LEAST_ROWS_PER_MERGED);
}

/* NULL if the row is not to be merged. */
static int64 *
find_hashed_count(Merge *merge, int row)
{
    int64 known = merge->hashed.count;

    if (merge->has_given_up)
        return NULL;
    if (row % PREFETCHED_ROWS == 0)
        row_set_prefetch(&merge->hashed, merge->columns, row, merge->base.input->batch.size);
    columns_read_row(merge->columns, merge->hashed.width, row, merge->row);

    int64 number = row_set_number(&merge->hashed, merge->row);

    merge->hash_probes++;
    if (number < known)
        return &merge->counts[number];
    merge->counts = array_grow(merge->counts, &merge->capacity, known + 1, sizeof(int64));
    merge->counts[number] = 0;
    merge->has_given_up = !hashing_pays(merge);
    return &merge->counts[number];
}

/* Counts the rows from one on while their ids are in the window, and returns the next. */
static int
count_in_window(Merge *merge, const TermId *ids, const Batch *input, int row)
{
    const int64 *counts = input->counts;
    int64 *window = merge->window;
    TermId least = merge->least;
    uint64 span = merge->span;

    for (int size = input->size; row < size && ids[row] - least < span; row++)
        window[ids[row] - least] = count_plus(window[ids[row] - least], counts[row]);
    return row;
}

/* Such rows, which a scan often gives, have nothing to be merged with. */
static bool
keeps_ascending(Merge *merge)
{
    int size = merge->base.input->batch.size;

    if (merge->base.width != 1 || merge->rows_seen > 0)
        return false;

    const TermId *ids = *merge->columns[0];
    bool ascends = ids[0] >= merge->last;

    for (int row = 1; row < size; row++)
        ascends &= ids[row] > ids[row - 1];
    merge->last = ids[size - 1];
    return ascends;
}

/* Counts the input's rows. Those that go on at once are left as the parents of the batch. */
static void
take_batch(Merge *merge)
{
    Operator *self = &merge->base;
    const Batch *input = &self->input->batch;
    const TermId *ids = self->width == 1 ? *merge->columns[0] : NULL;
    bool may_widen = ids != NULL;

    merge->rows_seen += input->size;
    if (self->width == 0 && !merge->ignores_counts && merge->hashed.count > 0)
    {
        merge->counts[0] = count_plus(merge->counts[0], batch_total_count(input));
        return;
    }
    for (int row = 0; row < input->size; row++)
    {
        if (ids != NULL && !merge->ignores_counts &&
            (row = count_in_window(merge, ids, input, row)) == input->size)
            break;
        if (unlikely(may_widen && ids[row] - merge->least >= merge->span))
        {
            widen_window(merge, ids, input->size);
            may_widen = false;
        }

        int64 *count = ids != NULL && ids[row] - merge->least < merge->span
                           ? &merge->window[ids[row] - merge->least]
                           : find_hashed_count(merge, row);

        if (count == NULL || (merge->ignores_counts && *count == 0))
            self->parents[self->batch.size++] = row;
        if (count != NULL)
            *count = count_plus(*count, input->counts[row]);
    }
}

static void
emit_merged(Merge *merge)
{
    Operator *self = &merge->base;

    for (; merge->position < merge->span && operator_room(self) > 0; merge->position++)
    {
        self->storage[0][self->batch.size] = merge->least + merge->position;
        self->counts[self->batch.size] = merge->window[merge->position];
        self->batch.size += merge->window[merge->position] > 0;
    }
    for (; merge->position < merge->span + merge->hashed.count && operator_room(self) > 0;
         merge->position++)
        operator_put_row(self, row_set_row(&merge->hashed, merge->position - merge->span),
                         merge->counts[merge->position - merge->span]);
}

static void
merge_reset(Operator *self)
{
    Merge *merge = (Merge *) self;

    if (merge->window != NULL)
        pfree(merge->window);
    merge->window = NULL;
    merge->least = merge->span = merge->position = merge->rows_seen = merge->hash_probes = 0;
    merge->last = TERM_NONE;
    merge->has_given_up = merge->is_emitting = false;
    row_set_free(&merge->hashed);
}

static bool
merge_next(Operator *self)
{
    Merge *merge = (Merge *) self;

    if (self->is_idle)
        return operator_pass_next(self);
    while (!merge->is_emitting && operator_next(self->input))
    {
        if (keeps_ascending(merge))
        {
            operator_keep_rows(self);
            return true;
        }
        operator_begin_batch(self, self->input->batch.size);
        take_batch(merge);
        if (self->batch.size > 0)
        {
            operator_gather(self, &self->input->batch);
            return true;
        }
    }
    merge->is_emitting = true;
    operator_begin_batch(self, 0);
    if (!merge->ignores_counts)
        emit_merged(merge);
    if (self->batch.size == 0)
        merge_reset(self);
    return self->batch.size > 0;
}

static void
merge_prepare(Operator *self, const VariableSet *needed)
{
    Merge *merge = (Merge *) self;

    operator_prepare(self->input, needed);
    operator_set_layout(self, needed, NULL);
    self->is_idle = bms_is_subset(merge->bound, needed);
    merge->columns = self->carried;
    merge->row = palloc(self->width * sizeof(TermId));
    merge->hashed = row_set_make(self->width);
}

static const OperatorClass merge_class = {"Merge", merge_prepare, merge_next, .reset = merge_reset,
                                          .is_rowwise = true};

Operator *
merge_create(const VariableSet *bound, bool ignores_counts, double rows)
{
    Merge *merge = operator_create(&merge_class, sizeof(Merge));

    merge->bound = bound;
    merge->ignores_counts = ignores_counts;
    merge->expected_rows = rows;
    merge->base.reorders = !ignores_counts;
    return &merge->base;
}

bool
operator_merges(const Operator *step)
{
    return step->class == &merge_class;
}
