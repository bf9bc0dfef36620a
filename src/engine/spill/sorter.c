/* sorter.c: gathers and sorts runs of rows, drops those that cannot be wanted, and merges runs. */
#include "graticule.h"

#include "lib/binaryheap.h"
#include "utils/memutils.h"

#include "base/settings.h"
#include "engine/operator.h"
#include "engine/spill/sorter.h"
#include "engine/spill/spool.h"

/* A top-k sort lets this many rows, or as many as it wants, gather before it drops the worst. */
#define MIN_SURPLUS 64

#define ROWS_PER_MEMORY_CHECK 64

/* However little room other operators leave, a run may take this share of the memory limit. */
#define LEAST_MEMORY_SHARE 64

/* So many runs of one size are merged into one, which bounds the pages and files in use. */
#define MERGE_WIDTH 32

/* The later keys of a row follow its Entry, and its ids follow them. */
typedef struct Entry
{
    int64 arrival; /* breaks ties, so that the sort is stable */
    int64 count;
    SortKey later_keys[FLEXIBLE_ARRAY_MEMBER];
} Entry;

typedef struct Item
{
    SortKey key;
    Entry *entry;
} Item;

/* On disk, a row's count follows its ids. */
typedef struct SortedRun
{
    Spool *spool;
    int merges; /* that its rows have been through */
    int64 position;
    Item head;
} SortedRun;

struct Sorter
{
    Engine *engine;
    SortOrder order;
    MemoryContext context; /* of items, entries and keys */
    Item *items;
    int64 count;
    int64 capacity;
    int64 arrivals;
    int64 last_wanted; /* the item that a new row must beat, or -1 */
    int64 position;    /* of the next item to read; -1 until the input ends */

    List *runs;
    binaryheap *heap; /* of the runs being merged */
    bool head_is_read;
    bool has_spilled;
};

static inline int
compare_keys(const Sorter *sorter, int key, const SortKey *a, const SortKey *b)
{
    const SortOrder *order = &sorter->order;
    bool descends = order->descending != NULL && order->descending[key];

    return sort_key_compare(descends ? b : a, descends ? a : b, order->terms->compare_details);
}

static inline int
compare_items(const Item *a, const Item *b, const Sorter *sorter)
{
    int result = compare_keys(sorter, 0, &a->key, &b->key);

    for (int key = 1; result == 0 && key < sorter->order.key_count; key++)
        result = compare_keys(sorter, key, &a->entry->later_keys[key - 1],
                              &b->entry->later_keys[key - 1]);
    if (result != 0)
        return result;
    return (a->entry->arrival > b->entry->arrival) - (a->entry->arrival < b->entry->arrival);
}

#define ST_SORT sort_items
#define ST_ELEMENT_TYPE Item
#define ST_COMPARE(a, b, sorter) compare_items(a, b, sorter)
#define ST_COMPARE_ARG_TYPE Sorter
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static SortKey
key_of_id(void *state, TermId id)
{
    return (SortKey){.prefix = id, .id = id};
}

static const TermOrder id_order = {.make_key = key_of_id};

Sorter *
sorter_create(Engine *engine, SortOrder order)
{
    Sorter *sorter = palloc(sizeof(Sorter));

    order.terms = order.terms != NULL ? order.terms : &id_order;
    order.wanted = order.wanted == 0 ? 1 : order.wanted;
    *sorter = (Sorter){
        .engine = engine,
        .order = order,
        .context = AllocSetContextCreate(engine->context, "graph sort", ALLOCSET_DEFAULT_SIZES),
        .last_wanted = -1,
        .position = -1};
    return sorter;
}

static void
forget_items(Sorter *sorter)
{
    MemoryContextReset(sorter->context);
    sorter->items = NULL;
    sorter->count = sorter->capacity = 0;
    sorter->last_wanted = -1;
}

static void
drop_runs_from(Sorter *sorter, int first)
{
    while (list_length(sorter->runs) > first)
    {
        spool_free(((SortedRun *) llast(sorter->runs))->spool);
        pfree(llast(sorter->runs));
        sorter->runs = list_delete_last(sorter->runs);
    }
    sorter->heap = NULL;
    forget_items(sorter);
}

void
sorter_clear(Sorter *sorter)
{
    drop_runs_from(sorter, 0);
    sorter->position = -1;
}

void
sorter_free(Sorter *sorter)
{
    drop_runs_from(sorter, 0);
    MemoryContextDelete(sorter->context);
    pfree(sorter);
}

bool
sorter_has_spilled(const Sorter *sorter)
{
    return sorter->has_spilled;
}

static inline TermId *
item_ids(const Sorter *sorter, const Item *item)
{
    return (TermId *) &item->entry->later_keys[sorter->order.key_count - 1];
}

static inline SortKey
make_key(const Sorter *sorter, TermId id)
{
    return sorter->order.terms->make_key(sorter->order.terms->state, id);
}

static inline void
free_key(const Sorter *sorter, SortKey *key)
{
    if (key->detail != NULL)
        sorter->order.terms->free_key(key);
}

static Item
make_item(const Sorter *sorter, SortKey first_key, const TermId *row, int64 count, int64 arrival)
{
    const SortOrder *order = &sorter->order;
    Item item = {first_key,
                 palloc(offsetof(Entry, later_keys) + (order->key_count - 1) * sizeof(SortKey) +
                        order->width * sizeof(TermId))};

    item.entry->arrival = arrival;
    item.entry->count = count;
    memcpy(item_ids(sorter, &item), row, order->width * sizeof(TermId));
    for (int key = 1; key < order->key_count; key++)
        item.entry->later_keys[key - 1] = make_key(sorter, row[key]);
    return item;
}

static void
free_item(const Sorter *sorter, Item *item)
{
    free_key(sorter, &item->key);
    for (int key = 1; key < sorter->order.key_count; key++)
        free_key(sorter, &item->entry->later_keys[key - 1]);
    pfree(item->entry);
}

/* The heap keeps its greatest first. */
static int
compare_heads(Datum a, Datum b, void *sorter)
{
    return compare_items(&((SortedRun *) DatumGetPointer(b))->head,
                         &((SortedRun *) DatumGetPointer(a))->head, sorter);
}

static void
read_head(Sorter *sorter, SortedRun *run, int64 arrival)
{
    const TermId *row = spool_row(run->spool, run->position++);
    MemoryContext caller = MemoryContextSwitchTo(sorter->context);

    run->head = make_item(sorter, make_key(sorter, row[0]), row, row[sorter->order.width], arrival);
    MemoryContextSwitchTo(caller);
}

static void
begin_merge(Sorter *sorter, int first)
{
    MemoryContext caller = MemoryContextSwitchTo(sorter->context);

    sorter->heap = binaryheap_allocate(list_length(sorter->runs), compare_heads, sorter);
    sorter->head_is_read = false;
    MemoryContextSwitchTo(caller);
    for (int i = first; i < list_length(sorter->runs); i++)
    {
        read_head(sorter, list_nth(sorter->runs, i), i);
        binaryheap_add(sorter->heap, PointerGetDatum(list_nth(sorter->runs, i)));
    }
}

static const Item *
next_merged(Sorter *sorter)
{
    binaryheap *heap = sorter->heap;

    query_tick();
    if (sorter->head_is_read)
    {
        SortedRun *run = (SortedRun *) DatumGetPointer(binaryheap_first(heap));
        int64 arrival = run->head.entry->arrival;

        free_item(sorter, &run->head);
        if (run->position == spool_count(run->spool))
            binaryheap_remove_first(heap);
        else
        {
            read_head(sorter, run, arrival);
            binaryheap_replace_first(heap, PointerGetDatum(run));
        }
    }
    sorter->head_is_read = !binaryheap_empty(heap);
    return sorter->head_is_read ? &((SortedRun *) DatumGetPointer(binaryheap_first(heap)))->head
                                : NULL;
}

static void
write_item(const Sorter *sorter, Spool *spool, const Item *item)
{
    TermId *row = spool_append(spool);

    CHECK_FOR_INTERRUPTS();
    memcpy(row, item_ids(sorter, item), sorter->order.width * sizeof(TermId));
    row[sorter->order.width] = item->entry->count;
}

static void
add_run(Sorter *sorter, Spool *spool, int merges)
{
    MemoryContext caller = MemoryContextSwitchTo(sorter->engine->context);
    SortedRun *run = palloc(sizeof(SortedRun));

    *run = (SortedRun){.spool = spool, .merges = merges};
    sorter->runs = lappend(sorter->runs, run);
    MemoryContextSwitchTo(caller);

    int first = list_length(sorter->runs) - MERGE_WIDTH;

    if (first < 0 || ((SortedRun *) list_nth(sorter->runs, first))->merges != merges)
        return;

    Spool *merged = spool_create(sorter->engine, sorter->order.width + 1);

    begin_merge(sorter, first);
    for (const Item *item; (item = next_merged(sorter)) != NULL;)
        write_item(sorter, merged, item);
    drop_runs_from(sorter, first);
    add_run(sorter, merged, merges + 1);
}

static void
spill_items(Sorter *sorter)
{
    Spool *spool = spool_create(sorter->engine, sorter->order.width + 1);

    sort_items(sorter->items, sorter->count, sorter);
    for (int64 i = 0; i < sorter->count; i++)
        write_item(sorter, spool, &sorter->items[i]);
    forget_items(sorter);
    add_run(sorter, spool, 0);
    sorter->has_spilled = true;
}

/* Its memory grows by doubling, so there must be room for as much again. */
static bool
is_full(const Sorter *sorter)
{
    double held = MemoryContextMemAllocated(sorter->context, false);

    return held > setting_memory_limit * 1024.0 / LEAST_MEMORY_SHARE &&
           !engine_has_room(sorter->engine, held);
}

static void
drop_unwanted(Sorter *sorter)
{
    int64 kept = 0;

    sort_items(sorter->items, sorter->count, sorter);
    for (int64 missing = sorter->order.wanted; missing > 0; kept++)
        missing -= sorter->items[kept].entry->count;
    while (sorter->count > kept)
        free_item(sorter, &sorter->items[--sorter->count]);
    sorter->last_wanted = kept - 1;
}

static void
keep_item(Sorter *sorter, Item item)
{
    int64 wanted = sorter->order.wanted;

    query_tick();
    if (sorter->last_wanted >= 0 &&
        compare_items(&item, &sorter->items[sorter->last_wanted], sorter) > 0)
    {
        free_item(sorter, &item);
        return;
    }
    sorter->items = array_grow(sorter->items, &sorter->capacity, sorter->count + 1, sizeof(Item));
    sorter->items[sorter->count++] = item;
    if (wanted != NO_LIMIT && sorter->count - wanted >= Max(wanted, MIN_SURPLUS))
        drop_unwanted(sorter);
    else if (sorter->count % ROWS_PER_MEMORY_CHECK == 0 && is_full(sorter))
        spill_items(sorter);
}

void
sorter_put(Sorter *sorter, const TermId *row, int64 count)
{
    MemoryContext caller = MemoryContextSwitchTo(sorter->context);
    SortKey key = make_key(sorter, row[0]);

    if (sorter->last_wanted >= 0 &&
        compare_keys(sorter, 0, &key, &sorter->items[sorter->last_wanted].key) > 0)
        free_key(sorter, &key);
    else
        keep_item(sorter, make_item(sorter, key, row, count, sorter->arrivals++));
    MemoryContextSwitchTo(caller);
}

TermId
sorter_bound(const Sorter *sorter)
{
    return sorter->last_wanted >= 0 ? item_ids(sorter, &sorter->items[sorter->last_wanted])[0]
                                    : TERM_NONE;
}

static void
end_input(Sorter *sorter)
{
    sorter->position = 0;
    if (sorter->runs != NIL && sorter->count > 0)
        spill_items(sorter);
    if (sorter->runs != NIL)
        begin_merge(sorter, 0);
    else if (sorter->count > 0)
        sort_items(sorter->items, sorter->count, sorter);
}

const TermId *
sorter_next(Sorter *sorter, int64 *count)
{
    const Item *item = NULL;

    if (sorter->position < 0)
        end_input(sorter);
    if (sorter->heap != NULL)
        item = next_merged(sorter);
    else if (sorter->position < sorter->count)
        item = &sorter->items[sorter->position++];
    if (item == NULL)
    {
        drop_runs_from(sorter, 0);
        return NULL;
    }
    *count = item->entry->count;
    return item_ids(sorter, item);
}
