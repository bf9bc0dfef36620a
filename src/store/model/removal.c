/* removal.c: finds the facts of elements, and of the elements that depend on those. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "store/cursor.h"
#include "store/load/loader.h"
#include "store/model/removal.h"

/* A fact that has an id goes with that element. Returns whether there were any. */
static bool
remove_vertex_facts(Removal *removal, FactLoader *loader, FactCursor *cursor, TermId vertex)
{
    Fact fact = {.subject = vertex, .object = vertex};
    bool has_any = false;

    cursor_seek(cursor, &fact, 1);
    for (; cursor_next_fact(cursor, &fact); has_any = true)
    {
        query_tick();
        if (fact.extra == TERM_NONE)
            loader_add(loader, &fact);
        else
            id_sorter_add(&removal->dependents, fact.extra);
    }
    return has_any;
}

static int64
remove_vertices(Removal *removal, Graph *graph, FactLoader *loader)
{
    FactCursor *by_subject = cursor_open(graph, ORDER_SPOX, 0);
    FactCursor *by_object = cursor_open(graph, ORDER_OPSX, 0);
    int64 count = 0;

    for (TermId vertex; id_sorter_next(&removal->vertices, &vertex);)
    {
        query_tick();
        count += remove_vertex_facts(removal, loader, by_subject, vertex);
        remove_vertex_facts(removal, loader, by_object, vertex);
    }
    cursor_close(by_subject);
    cursor_close(by_object);
    return count;
}

/* Returns how many were edges. */
static int64
remove_dependents(Removal *removal, Graph *graph, FactLoader *loader)
{
    FactCursor *by_subject = cursor_open(graph, ORDER_SPOX, 0);
    FactCursor *by_extra = cursor_open(graph, ORDER_XSPO, 0);
    int64 count = 0;

    for (TermId element; id_sorter_next(&removal->dependents, &element);)
    {
        Fact fact = {.extra = element};

        query_tick();
        cursor_seek(by_extra, &fact, 1);
        if (!cursor_next_fact(by_extra, &fact))
            continue;
        loader_add(loader, &fact);
        count += term_is_edge(element);
        if (term_is_edge(element) && removal->note_edge != NULL)
            removal->note_edge(removal->argument, &fact);
        for (cursor_seek(by_subject, &(Fact){.subject = element}, 1);
             cursor_next_fact(by_subject, &fact); query_tick())
            loader_add(loader, &fact);
    }
    cursor_close(by_subject);
    cursor_close(by_extra);
    return count;
}

RemovalCounts
removal_finish(Removal *removal, Graph *graph)
{
    RemovalCounts counts = {0};

    if (id_sorter_is_empty(&removal->vertices) && id_sorter_is_empty(&removal->dependents))
        return counts;

    FactLoader *loader = loader_begin_removing(graph);

    counts.vertices = remove_vertices(removal, graph, loader);
    counts.edges = remove_dependents(removal, graph, loader);
    loader_finish(loader);
    return counts;
}
