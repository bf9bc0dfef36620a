/* adjacency.c: decides when to copy a predicate's triples into memory, and copies them. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "base/settings.h"
#include "sparql/operators/adjacency.h"
#include "value/id_set.h"

#define LOOKUPS_BEFORE_PRICING 32
#define TRIPLES_PER_SEEK 32 /* copying this many costs about one seek */
#define PEAK_BYTES_PER_TRIPLE 64
#define MAX_SPAN_PER_TRIPLE 8

/* Triples in the order read, with each run of one key noted once. */
typedef struct Runs
{
    TermId *values;
    int64 value_count;
    int64 value_capacity;
    struct Run
    {
        TermId key;
        int64 start;
    } * runs;
    int64 count;
    int64 capacity;
    bool sorted; /* by key, then value */
} Runs;

LazyAdjacency
lazy_adjacency(AdjacencyName name, double expected_lookups)
{
    return (LazyAdjacency){
        .countdown = LOOKUPS_BEFORE_PRICING, .expected_lookups = expected_lookups, .name = name};
}

static void
add_batch(Runs *runs, const TermId *keys, const TermId *values, int count)
{
    runs->values =
        array_grow(runs->values, &runs->value_capacity, runs->value_count + count, sizeof(TermId));
    runs->runs =
        array_grow(runs->runs, &runs->capacity, runs->count + count + 1, sizeof(struct Run));

    TermId key = runs->count > 0 ? runs->runs[runs->count - 1].key : TERM_NONE;
    TermId value = runs->count > 0 ? runs->values[runs->value_count - 1] : TERM_NONE;
    int64 run_count = runs->count;
    bool sorted = runs->sorted;

    /* Without branches, since runs are short and of unforeseeable length. */
    for (int i = 0; i < count; i++)
    {
        sorted &= (keys[i] > key) | ((keys[i] == key) & (values[i] > value));
        runs->runs[run_count] = (struct Run){keys[i], runs->value_count + i};
        run_count += keys[i] != key;
        key = keys[i];
        value = values[i];
    }
    memcpy(runs->values + runs->value_count, values, count * sizeof(TermId));
    runs->value_count += count;
    runs->count = run_count;
    runs->sorted = sorted;
    runs->runs[run_count].start = runs->value_count;
}

static void
index_by_distance(Adjacency *adjacency, const Runs *runs)
{
    uint64 number = 0;

    adjacency->starts = palloc((adjacency->span + 1) * sizeof(uint32));
    for (int64 i = 0; i < runs->count; i++)
        while (number <= runs->runs[i].key - adjacency->least_key)
            adjacency->starts[number++] = runs->runs[i].start;
    adjacency->starts[number] = runs->value_count;
}

/* Also groups the runs of a source that gave them out of order. */
static void
index_by_hash(Adjacency *adjacency, const Runs *runs)
{
    uint32 *starts = palloc0((runs->count + 2) * sizeof(uint32));

    adjacency->keys = row_set_make(1);
    adjacency->starts = starts;
    for (const struct Run *run = runs->runs; run < runs->runs + runs->count; run++)
    {
        CHECK_FOR_INTERRUPTS();
        starts[row_set_number(&adjacency->keys, &run->key) + 1] += run[1].start - run->start;
    }
    for (int64 i = 0; i < adjacency->keys.count; i++)
        starts[i + 1] += starts[i];
    if (runs->sorted)
        return;

    uint32 *filled = palloc0(adjacency->keys.count * sizeof(uint32));

    adjacency->values = palloc(runs->value_count * sizeof(TermId));
    for (const struct Run *run = runs->runs; run < runs->runs + runs->count; run++)
    {
        int64 number = row_set_find(&adjacency->keys, &run->key);

        CHECK_FOR_INTERRUPTS();
        for (int64 i = run->start; i < run[1].start; i++)
            adjacency->values[starts[number] + filled[number]++] = runs->values[i];
    }
    for (int64 i = 0; i < adjacency->keys.count; i++)
        ids_sort_distinct(adjacency->values + starts[i], filled[i]);
    pfree(filled);
    pfree(runs->values);
}

static Adjacency *
build(AdjacencyName name, TripleScan *scan, int64 estimate)
{
    Adjacency *adjacency = palloc0(sizeof(Adjacency));
    FactColumn other = other_end(name.key);
    Runs runs = {.sorted = true};
    FactBatch batch;

    runs.values = array_grow(NULL, &runs.value_capacity, estimate + 1, sizeof(TermId));
    runs.runs = array_grow(NULL, &runs.capacity, estimate + 1, sizeof(struct Run));
    while (scan->next(scan, &batch))
    {
        query_tick();
        add_batch(&runs, batch.column[name.key], batch.column[other], batch.count);
    }
    if (runs.value_count > (int64) (MaxAllocSize / PEAK_BYTES_PER_TRIPLE) * 2)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "too many triples to hold in memory");
    adjacency->name = name;
    adjacency->values = runs.values;
    if (runs.count > 0 && runs.sorted &&
        runs.runs[runs.count - 1].key - runs.runs[0].key <
            (uint64) runs.value_count * MAX_SPAN_PER_TRIPLE)
    {
        adjacency->least_key = runs.runs[0].key;
        adjacency->span = runs.runs[runs.count - 1].key - adjacency->least_key + 1;
        index_by_distance(adjacency, &runs);
    }
    else
        index_by_hash(adjacency, &runs);
    pfree(runs.runs);
    return adjacency;
}

static const Adjacency *
find_built(const Execution *execution, const AdjacencyName *name)
{
    ListCell *cell;

    foreach (cell, execution->adjacencies)
    {
        const AdjacencyName *other = &((const Adjacency *) lfirst(cell))->name;

        if (other->key == name->key && other->named == name->named &&
            rows_equal(other->pattern.term, name->pattern.term, FACT_COLUMNS))
            return lfirst(cell);
    }
    return NULL;
}

/* The copy is only ever a short cut, so it must not be what takes a query past its limit. */
static bool
fits_in_memory(const Execution *execution, int64 triples)
{
    double bytes = (double) triples * PEAK_BYTES_PER_TRIPLE;
    double used = MemoryContextMemAllocated(execution->context, true);

    return bytes < MaxAllocSize && used + bytes < setting_memory_limit * 1024.0 / 2;
}

void
lazy_adjacency_decide(LazyAdjacency *lazy, Execution *execution)
{
    lazy->built = find_built(execution, &lazy->name);
    if (lazy->built != NULL || !source_is_stated(execution->source, lazy->name.pattern.predicate))
        return;

    bool exact;
    ScanOptions options = {lazy->name.named, WANT_SUBJECT | WANT_OBJECT, lazy->name.key};
    TripleScan *scan = execution->source->open(execution->source, options);

    scan->seek(scan, &lazy->name.pattern, NULL);

    int64 triples = scan->estimate(scan, &exact);
    int64 price = triples / TRIPLES_PER_SEEK;

    if (!lazy->priced && price > LOOKUPS_BEFORE_PRICING && lazy->expected_lookups < price)
    {
        lazy->priced = true;
        lazy->countdown = price;
    }
    else if (fits_in_memory(execution, triples))
    {
        Adjacency *adjacency = build(lazy->name, scan, triples);

        execution->adjacencies = lappend(execution->adjacencies, adjacency);
        lazy->built = adjacency;
    }
}
