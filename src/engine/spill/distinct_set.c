/* distinct_set.c: sorts the rows that found no room, once by kind and once back into order. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "engine/spill/distinct_set.h"

DistinctSet
distinct_set_make(Engine *engine, int compared, int width)
{
    return (DistinctSet){.engine = engine, .seen = row_set_make(compared), .width = width};
}

void
distinct_set_clear(DistinctSet *set)
{
    row_set_clear(&set->seen);
    if (set->is_full)
    {
        sorter_clear(set->deferred);
        sorter_clear(set->firsts);
    }
    set->is_full = false;
    set->arrivals = 0;
}

bool
row_set_has_room(const RowSet *set, const Engine *engine, Size bytes_per_row)
{
    /* A set that has nothing must be able to take something, or no work would get done. */
    return set->count < set->capacity || set->count == 0 ||
           engine_has_room(engine, row_set_growth(set, bytes_per_row));
}

static void
begin_deferring(DistinctSet *set)
{
    int width = set->width;

    set->is_full = true;
    if (set->deferred != NULL)
        return;
    set->deferred = sorter_create_by_ids(set->engine, width + 1, set->seen.width);
    set->firsts = sorter_create_by_ids(set->engine, width + 1, 1);
    set->scratch = palloc((width + 1) * sizeof(TermId));
}

bool
distinct_set_add_slowly(DistinctSet *set, const TermId *row)
{
    int width = set->width;

    if (row_set_find(&set->seen, row) >= 0)
        return false;
    if (!set->is_full && row_set_has_room(&set->seen, set->engine, 0))
        return row_set_add(&set->seen, row);
    if (!set->is_full)
        begin_deferring(set);
    memcpy(set->scratch, row, width * sizeof(TermId));
    set->scratch[width] = set->arrivals++;
    sorter_put(set->deferred, set->scratch, 1);
    return false;
}

static void
find_firsts(DistinctSet *set)
{
    int width = set->width;
    const TermId *row;
    int64 count;

    for (bool is_first = true; (row = sorter_next(set->deferred, &count)) != NULL; is_first = false)
    {
        query_tick();
        if (!is_first && rows_equal(row, set->scratch + 1, set->seen.width))
            continue;
        set->scratch[0] = row[width];
        memcpy(set->scratch + 1, row, width * sizeof(TermId));
        sorter_put(set->firsts, set->scratch, 1);
    }
    set->arrivals = 0;
}

const TermId *
distinct_set_next_deferred(DistinctSet *set)
{
    int64 count;

    if (!set->is_full)
        return NULL;
    if (set->arrivals > 0)
        find_firsts(set);

    const TermId *row = sorter_next(set->firsts, &count);

    return row == NULL ? NULL : row + 1;
}
