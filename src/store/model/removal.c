/* removal.c: finds the facts of elements, and of the elements that depend on those. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "store/cursor.h"
#include "store/load/loader.h"
#include "store/load/runs.h"
#include "store/model/removal.h"
#include "value/id_set.h"

/* Of the memory for sorting, for each vertex that is remembered. A set takes a quarter at worst. */
#define BYTES_FOR_A_VERTEX 192

/* Reads the facts that an order has for each of some ascending ids. */
typedef struct Reader
{
    Graph *graph;
    FactCursor *cursor;
    FactColumn leading;
    FactBatch batch;
    int row;
    TermId current;
    TermId read_up_to; /* no fact is left for the ids up to this */
    TermId selected_up_to;
} Reader;

static Reader
reader_open(Graph *graph, FactOrder order)
{
    return (Reader){graph, cursor_open(graph, order, WANT_ALL), fact_order_columns[order][0]};
}

/* It reads ahead, unless other writers could then conflict with what it does not need. */
static bool
read_batch(Reader *reader, TermId id)
{
    if (id <= reader->read_up_to)
        return false;
    if (id != reader->current)
    {
        reader->selected_up_to = graph_tracks_reads(reader->graph) ? id : PG_UINT64_MAX;
        reader->current = id;
        cursor_seek_range(reader->cursor, &(Fact){0}, 0, (TermRange){id, reader->selected_up_to});
    }
    reader->row = 0;
    if (cursor_next(reader->cursor, &reader->batch))
        return true;
    reader->read_up_to = reader->selected_up_to;
    return false;
}

static inline bool
reader_next(Reader *reader, TermId id, Fact *fact)
{
    const FactBatch *batch = &reader->batch;

    query_tick();
    while (reader->row < batch->count && batch->column[reader->leading][reader->row] < id)
        reader->row++;
    if ((reader->row == batch->count && !read_batch(reader, id)) ||
        batch->column[reader->leading][reader->row] != id)
        return false;
    for (int i = 0; i < FACT_COLUMNS; i++)
        fact->term[i] = batch->column[i][reader->row];
    reader->row++;
    reader->current = id;
    return true;
}

/*
 * A fact that has an id goes with that element, which an edge to an earlier vertex has done
 * already. Returns whether there were any facts.
 */
static bool
remove_vertex_facts(Removal *removal, FactLoader *loader, Reader *reader, TermId vertex,
                    const IdSet *earlier)
{
    FactColumn far_end = reader->leading == FACT_SUBJECT ? FACT_OBJECT : FACT_SUBJECT;
    bool has_any = false;

    for (Fact fact; reader_next(reader, vertex, &fact); has_any = true)
        if (fact.extra == TERM_NONE)
            loader_add(loader, &fact);
        else if (!id_set_contains(earlier, fact.term[far_end]))
            id_sorter_add(&removal->dependents, fact.extra);
    return has_any;
}

static int64
remove_vertices(Removal *removal, Graph *graph, FactLoader *loader)
{
    Reader by_subject = reader_open(graph, ORDER_SPOX);
    Reader by_object = reader_open(graph, ORDER_OPSX);
    IdSet *earlier = id_set_create(CurrentMemoryContext);
    int64 room = sorting_memory() / BYTES_FOR_A_VERTEX;
    int64 count = 0;

    for (TermId vertex; id_sorter_next(&removal->vertices, &vertex); room--)
    {
        count += remove_vertex_facts(removal, loader, &by_subject, vertex, earlier);
        remove_vertex_facts(removal, loader, &by_object, vertex, earlier);
        if (room > 0)
            id_set_add(earlier, vertex);
    }
    id_set_free(earlier);
    cursor_close(by_subject.cursor);
    cursor_close(by_object.cursor);
    return count;
}

/* Returns how many were edges. */
static int64
remove_dependents(Removal *removal, Graph *graph, FactLoader *loader)
{
    Reader by_subject = reader_open(graph, ORDER_SPOX);
    Reader by_extra = reader_open(graph, ORDER_XSPO);
    int64 count = 0;

    for (TermId element; id_sorter_next(&removal->dependents, &element);)
    {
        Fact fact;

        if (!reader_next(&by_extra, element, &fact))
            continue;
        loader_add(loader, &fact);
        count += term_is_edge(element);
        if (term_is_edge(element) && removal->note_edge != NULL)
            removal->note_edge(removal->argument, &fact);
        while (reader_next(&by_subject, element, &fact))
            loader_add(loader, &fact);
    }
    cursor_close(by_subject.cursor);
    cursor_close(by_extra.cursor);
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
