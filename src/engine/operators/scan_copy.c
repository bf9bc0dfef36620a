/* scan_copy.c: tests, counts or lists the facts of many keys at once, in a copy. */
#include "graticule.h"

#include "engine/operators/scan_copy.h"

/* How many rows ahead a key's facts are asked into the processor's cache. */
#define PREFETCH_DISTANCE 4

/* How many neighbours can be put in a filter in the time of one binary search among them. */
#define MARKS_PER_SEARCH 8

#define SHORT_LIST 8

/* The end of the rows from the current one on that have a key, and fit if each gives one row. */
static int
end_of_keyed_rows(const Scan *scan, const TermId *keys)
{
    const Operator *self = &scan->base;
    int end = Min(self->input->batch.size, self->row + operator_room(self));

    if (scan->plan.given & 1 << scan->plan.key)
        return end;
    for (int row = self->row; row < end; row++)
        if (keys[row] == TERM_NONE)
            return row;
    return end;
}

static void
test_bitmap(Scan *scan, const FactCopy *copy, const TermId *keys, int end)
{
    Operator *self = &scan->base;
    RowNumber *parents = self->parents;
    const uint64 *bitmap = copy->bitmap;
    TermId least = copy->adjacency->least_key;
    uint64 span = copy->adjacency->span;
    int size = self->batch.size;

    for (int row = self->row; row < end; row++)
    {
        uint64 number = Min(keys[row] - least, span);

        parents[size] = row;
        size += bitmap[number / 64] >> number % 64 & 1;
    }
    self->batch.size = size;
    self->row = end;
}

static void
fetch_only_ends(Scan *scan, const FactCopy *copy, const TermId *keys, int end, TermId *out)
{
    Operator *self = &scan->base;
    RowNumber *parents = self->parents;
    const TermId *ends = copy->only_ends;
    TermId least = copy->adjacency->least_key;
    uint64 span = copy->adjacency->span;
    int size = self->batch.size;

    for (int row = self->row; row < end; row++)
    {
        TermId found = ends[Min(keys[row] - least, span)];

        parents[size] = row;
        out[size] = found;
        size += found != TERM_NONE;
    }
    self->batch.size = size;
    self->row = end;
}

static inline AdjacencyRange
find_in_copy(const Scan *scan, const Adjacency *adjacency, TermId key, int row)
{
    AdjacencyRange range = adjacency_find(adjacency, key);
    InputRef others = scan->inputs[other_end(scan->plan.key)];

    return others == NULL ? range : adjacency_narrow(adjacency, range, (*others)[row]);
}

static inline void
add_count(Operator *self, AdjacencyRange range)
{
    if (range.start < range.end)
        operator_add_row(self, range.end - range.start);
}

/* For rows that share a key, and give the other end as well. */
static void
count_for_key(Scan *scan, const Adjacency *adjacency, TermId key, int end)
{
    Operator *self = &scan->base;
    const TermId *others = *scan->inputs[other_end(scan->plan.key)];
    AdjacencyRange range = adjacency_find(adjacency, key);
    const TermId *ids = adjacency->columns[0] + range.start;
    int64 count = range.end - range.start;

    if (count >= (int64) (end - self->row - 1) * MARKS_PER_SEARCH)
    {
        for (; self->row < end; self->row++)
            add_count(self, adjacency_narrow(adjacency, range, others[self->row]));
        return;
    }
    if (scan->filter == NULL)
        scan->filter = palloc0(sizeof(IdFilter));
    id_filter_add(scan->filter, ids, count);
    for (int row = self->row; row < end; row++)
        if (id_filter_admits(scan->filter, others[row]))
        {
            self->row = row;
            add_count(self, adjacency_narrow(adjacency, range, others[row]));
        }
    id_filter_clear(scan->filter, ids, count);
    self->row = end;
}

/* Without a branch on whether a key has facts, which cannot be foreseen. */
static void
count_ranges(Operator *self, Adjacency adjacency, const TermId *keys, int end)
{
    RowNumber *parents = self->parents;
    int64 *factors = self->factors;
    int size = self->batch.size;

    for (int row = self->row; row < end; row++)
    {
        AdjacencyRange range = adjacency_find(&adjacency, keys[row]);

        parents[size] = row;
        factors[size] = Max(range.end - range.start, 1);
        size += range.start < range.end;
    }
    self->has_factors = true;
    self->batch.size = size;
    self->row = end;
}

static void
count_in_copy(Scan *scan, const Adjacency *adjacency, const TermId *keys, int end)
{
    Operator *self = &scan->base;

    if (scan->inputs[other_end(scan->plan.key)] == NULL)
        count_ranges(self, *adjacency, keys, end);
    for (int next = self->row; self->row < end;)
    {
        while (next < end && keys[next] == keys[self->row])
            next++;
        count_for_key(scan, adjacency, keys[self->row], next);
    }
}

/* Both arrays have room for most. A copy of fixed size needs no call, and no guess at the count. */
static inline void
copy_ids(TermId *to, const TermId *from, int count, int64 most)
{
    if (count <= SHORT_LIST && most >= SHORT_LIST)
        memcpy(to, from, SHORT_LIST * sizeof(TermId));
    else
        memcpy(to, from, count * sizeof(TermId));
}

static void
list_in_copy(Scan *scan, const Adjacency *adjacency, const TermId *keys, int end)
{
    Operator *self = &scan->base;
    OutputRef outputs[] = {scan->outputs[other_end(scan->plan.key)], scan->outputs[FACT_EXTRA]};

    for (; self->row < end && operator_room(self) > 0; operator_finish_row(self))
    {
        AdjacencyRange range = find_in_copy(scan, adjacency, keys[self->row], self->row);
        int64 start = self->resumes ? scan->position : range.start;
        int count = Min(range.end - start, operator_room(self));

        if (self->row + PREFETCH_DISTANCE < end)
            adjacency_prefetch(adjacency, keys[self->row + PREFETCH_DISTANCE]);
        for (size_t i = 0; i < lengthof(outputs); i++)
            if (outputs[i] != NULL)
                copy_ids(*outputs[i] + self->batch.size, adjacency->columns[i] + start, count,
                         Min(operator_room(self), adjacency->count - start));
        operator_add_rows(self, count);
        scan->position = start + count;
        self->resumes = scan->position < range.end;
        if (self->resumes)
            return;
    }
}

void
scan_join_with_copy(Scan *scan, const FactCopy *copy)
{
    Operator *self = &scan->base;
    const TermId *keys = *scan->inputs[scan->plan.key];
    FactColumn other = other_end(scan->plan.key);
    OutputRef own_keys = scan->outputs[scan->plan.key];
    int end = end_of_keyed_rows(scan, keys);
    int first = self->batch.size;

    if (scan->lazy.name.detail == COPY_COUNT && copy->bitmap != NULL)
        test_bitmap(scan, copy, keys, end);
    else if (scan->outputs[other] == NULL && scan->outputs[FACT_EXTRA] == NULL)
        count_in_copy(scan, copy->adjacency, keys, end);
    else if (scan->outputs[FACT_EXTRA] == NULL && copy->only_ends != NULL)
        fetch_only_ends(scan, copy, keys, end, *scan->outputs[other]);
    else
        list_in_copy(scan, copy->adjacency, keys, end);
    for (int number = first; own_keys != NULL && number < self->batch.size; number++)
        (*own_keys)[number] = keys[self->parents[number]];
}
