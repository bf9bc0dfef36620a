/* removal.c: finds the facts of elements, and of the elements that depend on those. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "store/cursor.h"
#include "store/load/loader.h"
#include "store/model/elements.h"
#include "store/model/removal.h"
#include "value/id_set.h"

typedef struct Search
{
    FactLoader *loader;
    FactCursor *by_subject;
    FactCursor *by_object;
    FactCursor *by_extra;
    Removal dependents; /* edges and vertex properties, for the next round */
    IdSet seen;
    RemovalCounts counts;
} Search;

void
removal_add(Removal *removal, TermId element)
{
    if (removal->count == removal->capacity)
    {
        MemoryContext outer = MemoryContextSwitchTo(removal->memory);

        removal->ids =
            array_grow(removal->ids, &removal->capacity, removal->count + 1, sizeof(TermId));
        MemoryContextSwitchTo(outer);
    }
    removal->ids[removal->count++] = element;
}

/* A fact that has an id goes with that element. Returns whether there were any. */
static bool
remove_matches(Search *search, FactCursor *cursor, Fact fact)
{
    bool has_any = false;

    cursor_seek(cursor, &fact, 1);
    for (; cursor_next_fact(cursor, &fact); has_any = true)
    {
        query_tick();
        if (fact.extra == TERM_NONE)
            loader_add(search->loader, &fact);
        else if (id_set_add(&search->seen, fact.extra))
            removal_add(&search->dependents, fact.extra);
    }
    return has_any;
}

static void
remove_element(Search *search, TermId element)
{
    bool has_facts = remove_matches(search, search->by_subject, (Fact){.subject = element});
    Fact fact = {.extra = element};

    if (term_is_vertex(element))
    {
        search->counts.vertices += has_facts;
        remove_matches(search, search->by_object, (Fact){.object = element});
        return;
    }
    cursor_seek(search->by_extra, &fact, 1);
    if (!cursor_next_fact(search->by_extra, &fact))
        return;
    loader_add(search->loader, &fact);
    search->counts.edges += term_is_edge(element);
}

/* Frees the round's ids. */
static void
remove_round(Search *search, Removal round)
{
    int64 count = ids_sort_distinct(round.ids, round.count);

    for (int64 i = 0; i < count; i++)
    {
        query_tick();
        remove_element(search, round.ids[i]);
    }
    pfree(round.ids);
}

RemovalCounts
removal_finish(Removal *removal, Graph *graph)
{
    if (removal->count == 0)
        return (RemovalCounts){0};

    MemoryContext memory =
        AllocSetContextCreate(removal->memory, "graph removal", ALLOCSET_DEFAULT_SIZES);
    MemoryContext outer = MemoryContextSwitchTo(memory);
    Search search = {loader_begin_removing(graph),
                     cursor_open(graph, ORDER_SPOX, 0),
                     cursor_open(graph, ORDER_OPSX, 0),
                     cursor_open(graph, ORDER_XSPO, 0),
                     *removal,
                     id_set_make(memory)};

    *removal = (Removal){removal->memory};
    for (int64 i = 0; i < search.dependents.count; i++)
    {
        query_tick();
        if (!term_is_vertex(search.dependents.ids[i]))
            id_set_add(&search.seen, search.dependents.ids[i]);
    }
    while (search.dependents.count > 0)
    {
        Removal round = search.dependents;

        search.dependents = (Removal){memory};
        remove_round(&search, round);
    }
    loader_finish(search.loader);
    MemoryContextSwitchTo(outer);
    MemoryContextDelete(memory);
    return search.counts;
}
