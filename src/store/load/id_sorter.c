/* id_sorter.c: sorts ids as keys of one column, with the runs of a load. */
#include "graticule.h"

#include "utils/memutils.h"

#include "store/load/id_sorter.h"
#include "store/load/key_sort.h"
#include "store/load/runs.h"

#define FIRST_CAPACITY 16

#define LEAST_RUN (32 * 1024)

/* Longer runs would outgrow the processor's caches, and be slower to sort than to merge. */
#define LONGEST_RUN (256 * 1024)

/* Of the memory for sorting, since a removal has a few sorters beside its loader. */
#define MEMORY_SHARE 8

/* In this order, a key is its fact. */
#define ONLY_LIST ORDER_SPOX

typedef struct IdSort
{
    MemoryContext memory;
    KeyArray ids;
    int64 capacity;
    Runs runs;
    bool is_sorted;
    ChangeStream *merged; /* NULL if all are in memory */
    int64 next;
    TermId last; /* that was read */
} IdSort;

static IdSort *
sort_begin(MemoryContext parent)
{
    MemoryContext memory = AllocSetContextCreate(parent, "graph id sort", ALLOCSET_DEFAULT_SIZES);
    IdSort *sort = MemoryContextAlloc(memory, sizeof(IdSort));

    *sort = (IdSort){
        memory, {MemoryContextAlloc(memory, FIRST_CAPACITY * sizeof(Key))}, FIRST_CAPACITY};
    return sort;
}

static bool
may_grow(const IdSort *sort)
{
    Size bytes = 2 * sizeof(Key) * 2 * sort->capacity;

    return sort->runs.file == NULL &&
           (sort->capacity < LEAST_RUN ||
            (sort->capacity < LONGEST_RUN && bytes <= sorting_memory() / MEMORY_SHARE));
}

static void
sort_in_memory(IdSort *sort)
{
    if (sort->ids.scratch == NULL)
        sort->ids.scratch = MemoryContextAlloc(sort->memory, sort->capacity * sizeof(Key));
    keys_sort_by(&sort->ids, 0);
}

static void
write_run(IdSort *sort)
{
    MemoryContext caller = MemoryContextSwitchTo(sort->memory);

    sort_in_memory(sort);
    runs_write(&sort->runs, ONLY_LIST, sort->ids.keys, sort->ids.count);
    sort->ids.count = 0;
    MemoryContextSwitchTo(caller);
}

void
id_sorter_add(IdSorter *sorter, TermId id)
{
    if (sorter->sort == NULL)
        sorter->sort = sort_begin(sorter->memory);

    IdSort *sort = sorter->sort;

    Assert(!sort->is_sorted);
    if (sort->ids.count == sort->capacity && !may_grow(sort))
        write_run(sort);
    else if (sort->ids.count == sort->capacity)
    {
        sort->capacity *= 2;
        sort->ids.keys = repalloc(sort->ids.keys, sort->capacity * sizeof(Key));
    }
    sort->ids.keys[sort->ids.count++] = (Key){{id}};
}

static void
finish_sorting(IdSort *sort)
{
    sort->is_sorted = true;
    if (sort->runs.file == NULL)
    {
        sort_in_memory(sort);
        return;
    }
    write_run(sort);
    pfree(sort->ids.keys);
    pfree(sort->ids.scratch);

    MemoryContext caller = MemoryContextSwitchTo(sort->memory);

    sort->merged = runs_merge(&sort->runs, ONLY_LIST, 1);
    MemoryContextSwitchTo(caller);
}

static bool
next_with_repeats(IdSort *sort, TermId *id)
{
    Change change;

    if (sort->merged != NULL ? !sort->merged->next(sort->merged, &change)
                             : sort->next == sort->ids.count)
        return false;
    *id = sort->merged != NULL ? change.key.part[0] : sort->ids.keys[sort->next].part[0];
    sort->next++;
    return true;
}

bool
id_sorter_next(IdSorter *sorter, TermId *id)
{
    IdSort *sort = sorter->sort;

    if (sort == NULL)
        return false;
    if (!sort->is_sorted)
        finish_sorting(sort);
    while (next_with_repeats(sort, id))
        if (sort->next == 1 || *id != sort->last)
        {
            sort->last = *id;
            return true;
        }
    runs_close(&sort->runs);
    MemoryContextDelete(sort->memory);
    sorter->sort = NULL;
    return false;
}
