/* loader.c: sorts a load's facts into every order, and merges them into the trees. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "base/settings.h"
#include "store/load/id_sorter.h"
#include "store/load/key_sort.h"
#include "store/load/loader.h"
#include "store/load/runs.h"
#include "store/compaction/compaction.h"
#include "store/compaction/suspects.h"
#include "store/log/base_row.h"
#include "store/write/alone.h"

#define FIRST_CAPACITY 1024
#define LEAST_RUN (64 * 1024)
#define RECENT_SUSPECTS 256
#define SUSPECTS_AT_ONCE (32 * 1024)

struct FactLoader
{
    Graph *graph;
    MemoryContext context;
    KeyArray facts; /* by column name; scratch is allocated by the first sort */
    int64 capacity;
    int64 run_size;
    Runs runs;

    int weight;        /* 1 to add, or -1 to remove */
    IdSorter suspects; /* the dictionary's terms in the facts that are removed */
};

FactLoader *
loader_begin(Graph *graph)
{
    MemoryContext context =
        AllocSetContextCreate(graph->context, "graph load", ALLOCSET_DEFAULT_SIZES);
    FactLoader *loader = MemoryContextAllocZero(context, sizeof(FactLoader));

    graph_require_write(graph);
    loader->graph = graph;
    loader->context = context;
    loader->weight = 1;
    loader->capacity = FIRST_CAPACITY;
    loader->facts.keys = MemoryContextAlloc(context, FIRST_CAPACITY * sizeof(Key));
    loader->suspects.memory = context;

    /* Half the memory, since the other half is for new terms, and sorting needs two arrays. */
    loader->run_size = Max(sorting_memory() / 4 / sizeof(Key), LEAST_RUN);
    return loader;
}

FactLoader *
loader_begin_removing(Graph *graph)
{
    FactLoader *loader = loader_begin(graph);

    loader->weight = -1;
    return loader;
}

/* From so many facts on, it tries to write blocks. */
static int64
packing_threshold(const FactLoader *loader)
{
    return loader->weight > 0 ? setting_fold_threshold : call_change_limit();
}

static void
note_suspects(FactLoader *loader)
{
    TermId recent[RECENT_SUSPECTS] = {0}; /* keeps out most repeats of labels and keys */

    for (int64 i = 0; i < loader->facts.count; i++)
        for (int column = 0; column < FACT_COLUMNS; column++)
        {
            TermId id = loader->facts.keys[i].part[column];

            if (!term_in_dictionary(id) || recent[id % RECENT_SUSPECTS] == id)
                continue;
            recent[id % RECENT_SUSPECTS] = id;
            id_sorter_add(&loader->suspects, id);
        }
}

static void
store_suspects(FactLoader *loader)
{
    TermId *ids = palloc(SUSPECTS_AT_ONCE * sizeof(TermId));

    while (!id_sorter_is_empty(&loader->suspects))
    {
        int count = 0;

        while (count < SUSPECTS_AT_ONCE && id_sorter_next(&loader->suspects, &ids[count]))
            count++;
        if (count > 0)
            suspects_add(loader->graph, ids, count);
    }
}

/* Hands the facts, which are sorted in this order, to its tree or its runs. */
static void
emit(FactLoader *loader, FactOrder order, bool spill)
{
    const KeyArray *facts = &loader->facts;

    if (spill)
    {
        runs_write(&loader->runs, order, facts->keys, facts->count);
        return;
    }
    for (int64 i = 0; i < facts->count; i++)
        facts->scratch[i] = key_from_fact(order, facts->keys[i].part);
    tree_merge_keys(loader->graph, order, facts->scratch, facts->count, loader->weight,
                    MERGE_REWRITE);
}

/* The sort is stable, so each order follows from the one before by sorting on a column or two. */
static void
emit_all_orders(FactLoader *loader, bool spill)
{
    KeyArray *facts = &loader->facts;
    int64 kept = 0;

    if (facts->scratch == NULL)
        facts->scratch = MemoryContextAllocHuge(loader->context, loader->capacity * sizeof(Key));
    if (loader->weight < 0)
        note_suspects(loader);
    keys_sort(facts);
    emit(loader, ORDER_SPOX, spill);
    keys_sort_by(facts, FACT_PREDICATE);
    emit(loader, ORDER_PSOX, spill);
    keys_sort_by(facts, FACT_OBJECT);
    emit(loader, ORDER_OPSX, spill);
    keys_sort_by(facts, FACT_PREDICATE);
    emit(loader, ORDER_POSX, spill);

    for (int64 i = 0; i < facts->count; i++)
        if (order_holds(ORDER_XSPO, facts->keys[i].part))
            facts->keys[kept++] = facts->keys[i];
    facts->count = kept;
    keys_sort_by(facts, FACT_SUBJECT);
    keys_sort_by(facts, FACT_EXTRA);
    emit(loader, ORDER_XSPO, spill);
    facts->count = 0;
}

static void
make_room(FactLoader *loader)
{
    MemoryContext caller = MemoryContextSwitchTo(loader->context);

    /* Sooner rather than later, since the load starts again if it must wait for other writers. */
    if (loader->capacity >= Min(call_change_limit(), loader->run_size))
        writer_require_packing(loader->graph);
    else if (loader->capacity >= packing_threshold(loader))
        (void) writer_try_packing(loader->graph);
    if (loader->capacity < loader->run_size)
    {
        loader->capacity = Min(2 * loader->capacity, loader->run_size);
        loader->facts.keys = repalloc_huge(loader->facts.keys, loader->capacity * sizeof(Key));
    }
    else
        emit_all_orders(loader, true);
    MemoryContextSwitchTo(caller);
}

void
loader_add(FactLoader *loader, const Fact *fact)
{
    if (loader->facts.count == loader->capacity)
        make_room(loader);
    memcpy(&loader->facts.keys[loader->facts.count++], fact, sizeof(Key));
}

static int64
apply_as_changes(FactLoader *loader)
{
    int64 changed = 0;

    for (int64 i = 0; i < loader->facts.count; i++)
    {
        Fact fact;

        CHECK_FOR_INTERRUPTS();
        memcpy(&fact, &loader->facts.keys[i], sizeof fact);
        changed += (loader->weight > 0 ? graph_add : graph_remove)(loader->graph, &fact);
    }
    return changed;
}

/* The arrays make way for a block of each run. */
static void
merge_runs(FactLoader *loader)
{
    MemoryContext merging =
        AllocSetContextCreate(loader->context, "graph runs", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(merging);

    pfree(loader->facts.keys);
    pfree(loader->facts.scratch);
    for (FactOrder order = 0; order < FACT_ORDERS; order++)
    {
        tree_merge(loader->graph, order, runs_merge(&loader->runs, order, loader->weight),
                   MERGE_REWRITE);
        MemoryContextReset(merging);
    }
    MemoryContextSwitchTo(caller);
    runs_close(&loader->runs);
}

static int64
apply_as_blocks(FactLoader *loader)
{
    Graph *graph = loader->graph;
    const TreeRoot *root = &graph->cache->base.roots[ORDER_SPOX];
    bool spill = loader->runs.file != NULL;

    graph_compact(graph, MERGE_PATCH);

    int64 before = root->count;

    base_begin(graph->cache);
    emit_all_orders(loader, spill);
    if (spill)
        merge_runs(loader);
    store_suspects(loader);
    compaction_store_base(graph, ENTRY_HIDES_CHANGES);
    return (root->count - before) * loader->weight;
}

int64
loader_finish(FactLoader *loader)
{
    MemoryContext caller = MemoryContextSwitchTo(loader->context);
    bool is_large = loader->runs.file != NULL || loader->facts.count >= packing_threshold(loader);
    int64 changed = is_large && writer_try_packing(loader->graph) ? apply_as_blocks(loader)
                                                                  : apply_as_changes(loader);

    MemoryContextSwitchTo(caller);
    MemoryContextDelete(loader->context);
    return changed;
}
