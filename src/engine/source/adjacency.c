/* adjacency.c: groups facts by their keys. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "engine/source/adjacency.h"

/* Keys that lie further apart than this for each fact are hashed. */
#define MAX_SPAN_PER_FACT 8

/* Consecutive facts with one key. */
typedef struct KeyRun
{
    TermId key;
    int64 start;
} KeyRun;

struct AdjacencyBuilder
{
    Adjacency *adjacency;
    int64 capacities[ADJACENCY_COLUMNS];
    KeyRun *runs; /* one more marks the end */
    int64 run_count;
    int64 run_capacity;
    bool is_sorted; /* by key, and then by the first column */
};

typedef struct Entry
{
    TermId ids[ADJACENCY_COLUMNS];
} Entry;

#define ST_SORT sort_entries
#define ST_ELEMENT_TYPE Entry
#define ST_COMPARE(a, b) (((a)->ids[0] > (b)->ids[0]) - ((a)->ids[0] < (b)->ids[0]))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

double
adjacency_peak_bytes(int width, int64 facts)
{
    return (double) facts * (2 * width * sizeof(TermId) + 3 * sizeof(KeyRun));
}

AdjacencyBuilder *
adjacency_begin(int width, int64 expected)
{
    AdjacencyBuilder *builder = palloc0(sizeof(AdjacencyBuilder));

    builder->adjacency = palloc(sizeof(Adjacency));
    *builder->adjacency = (Adjacency){.keys = row_set_make(1), .width = width};
    builder->is_sorted = true;
    for (int i = 0; i < width; i++)
        builder->adjacency->columns[i] =
            array_grow(NULL, &builder->capacities[i], expected + 1, sizeof(TermId));
    builder->runs = array_grow(NULL, &builder->run_capacity, expected + 1, sizeof(KeyRun));
    return builder;
}

void
adjacency_add(AdjacencyBuilder *builder, const TermId *keys, const TermId *const *columns,
              int count)
{
    Adjacency *adjacency = builder->adjacency;
    int64 start = adjacency->count;
    int64 run_count = builder->run_count;
    const TermId *values = adjacency->width > 0 ? columns[0] : keys;
    TermId key = run_count > 0 ? builder->runs[run_count - 1].key : TERM_NONE;
    TermId value = adjacency->width > 0 && start > 0 ? adjacency->columns[0][start - 1] : key;
    bool is_sorted = builder->is_sorted;

    if (start + count > PG_INT32_MAX)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "too many facts to hold in memory");

    KeyRun *runs = builder->runs =
        array_grow(builder->runs, &builder->run_capacity, run_count + count + 1, sizeof(KeyRun));

    /* Without branches, since runs are short and of unforeseeable length. */
    for (int i = 0; i < count; i++)
    {
        is_sorted &= (keys[i] > key) | ((keys[i] == key) & (values[i] >= value));
        runs[run_count] = (KeyRun){keys[i], start + i};
        run_count += keys[i] != key;
        key = keys[i];
        value = values[i];
    }
    for (int i = 0; i < adjacency->width; i++)
    {
        adjacency->columns[i] = array_grow(adjacency->columns[i], &builder->capacities[i],
                                           start + count, sizeof(TermId));
        memcpy(adjacency->columns[i] + start, columns[i], count * sizeof(TermId));
    }
    adjacency->count += count;
    builder->run_count = run_count;
    builder->is_sorted = is_sorted;
}

/* Replaces the key of each run by its number, and returns how many numbers there are. */
static int64
number_keys(AdjacencyBuilder *builder)
{
    Adjacency *adjacency = builder->adjacency;
    KeyRun *end = builder->runs + builder->run_count;
    TermId least = TERM_MAX;
    TermId greatest = TERM_NONE;

    for (const KeyRun *run = builder->runs; run < end; run++)
    {
        least = Min(least, run->key);
        greatest = Max(greatest, run->key);
    }
    if (least <= greatest && greatest - least < (uint64) adjacency->count * MAX_SPAN_PER_FACT)
    {
        adjacency->least_key = least;
        adjacency->span = greatest - least + 1;
    }
    for (KeyRun *run = builder->runs; run < end; run++)
    {
        CHECK_FOR_INTERRUPTS();
        run->key = adjacency->span > 0 ? run->key - least
                                       : (uint64) row_set_number(&adjacency->keys, &run->key);
    }
    return adjacency->span > 0 ? (int64) adjacency->span : adjacency->keys.count;
}

static void *
allocate_zeroed(int64 count, Size size)
{
    return memset(array_grow(NULL, &(int64){0}, count + 1, size), 0, (count + 1) * size);
}

static void
group_column(const AdjacencyBuilder *builder, int column, int64 numbers)
{
    Adjacency *adjacency = builder->adjacency;
    TermId *grouped = array_grow(NULL, &(int64){0}, adjacency->count + 1, sizeof(TermId));
    uint32 *filled = allocate_zeroed(numbers, sizeof(uint32));

    for (const KeyRun *run = builder->runs; run < builder->runs + builder->run_count; run++)
    {
        CHECK_FOR_INTERRUPTS();
        for (int64 i = run->start; i < run[1].start; i++)
            grouped[adjacency->starts[run->key] + filled[run->key]++] =
                adjacency->columns[column][i];
    }
    pfree(filled);
    pfree(adjacency->columns[column]);
    adjacency->columns[column] = grouped;
}

static void
sort_ranges(Adjacency *adjacency, int64 numbers)
{
    Entry *entries = NULL;
    int64 capacity = 0;

    for (int64 number = 0; number < numbers; number++)
    {
        int64 start = adjacency->starts[number];
        int64 count = adjacency->starts[number + 1] - start;

        CHECK_FOR_INTERRUPTS();
        if (count < 2)
            continue;
        entries = array_grow(entries, &capacity, count, sizeof(Entry));
        for (int column = 0; column < adjacency->width; column++)
            for (int64 i = 0; i < count; i++)
                entries[i].ids[column] = adjacency->columns[column][start + i];
        sort_entries(entries, count);
        for (int column = 0; column < adjacency->width; column++)
            for (int64 i = 0; i < count; i++)
                adjacency->columns[column][start + i] = entries[i].ids[column];
    }
    if (entries != NULL)
        pfree(entries);
}

Adjacency *
adjacency_finish(AdjacencyBuilder *builder)
{
    Adjacency *adjacency = builder->adjacency;
    int64 numbers = number_keys(builder);
    uint32 *starts = adjacency->starts = allocate_zeroed(numbers, sizeof(uint32));

    builder->runs[builder->run_count].start = adjacency->count;
    for (const KeyRun *run = builder->runs; run < builder->runs + builder->run_count; run++)
        starts[run->key + 1] += run[1].start - run->start;
    for (int64 number = 0; number < numbers; number++)
        starts[number + 1] += starts[number];
    for (int column = 0; !builder->is_sorted && column < adjacency->width; column++)
        group_column(builder, column, numbers);
    if (!builder->is_sorted && adjacency->width > 0)
        sort_ranges(adjacency, numbers);
    pfree(builder->runs);
    pfree(builder);
    return adjacency;
}

Adjacency *
adjacency_create(int width, int64 most, TermId least_key, uint64 span)
{
    Adjacency *adjacency = palloc(sizeof(Adjacency));

    *adjacency = (Adjacency){least_key, span, row_set_make(1), .width = width, .most = most};
    adjacency->starts = palloc0((span + 1) * sizeof(uint32));
    for (int i = 0; i < width; i++)
        adjacency->columns[i] = palloc(most * sizeof(TermId));
    return adjacency;
}

void
adjacency_append(Adjacency *adjacency, const TermId *keys, const TermId *const *columns, int count)
{
    uint32 *counts = adjacency->starts + 1;
    TermId least = adjacency->least_key;
    uint64 span = adjacency->span;
    const TermId *key = keys;

    for (; key < keys + count && *key - least < span; key++)
        counts[*key - least]++;
    if (key < keys + count || count > adjacency->most - adjacency->count)
        fail(ERRCODE_DATA_CORRUPTED, "graph data is damaged: its facts are out of order");
    for (int i = 0; i < adjacency->width; i++)
        memcpy(adjacency->columns[i] + adjacency->count, columns[i], count * sizeof(TermId));
    adjacency->count += count;
}

void
adjacency_seal(Adjacency *adjacency)
{
    for (uint64 number = 0; number < adjacency->span; number++)
        adjacency->starts[number + 1] += adjacency->starts[number];
}
