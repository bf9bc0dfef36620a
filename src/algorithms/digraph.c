/* digraph.c: reads all the edges, and sorts them by each end. */
#include "graticule.h"

#include "utils/memutils.h"

#include "algorithms/digraph.h"
#include "base/memory_limit.h"
#include "store/derived.h"
#include "store/heap/bytes.h"
#include "value/id_set.h"

typedef struct EdgeArrays
{
    uint32 *ends[2]; /* the numbers of their sources and their targets */
    double *weights;
    int64 count;
} EdgeArrays;

void *
array_of(int64 count, Size item_size)
{
    memory_limit_reserve(count * item_size);
    return palloc0(count * item_size);
}

static void
read_vertices(Digraph *digraph, Graph *graph)
{
    FactCursor *cursor = cursor_open(graph, ORDER_PSOX, WANT_SUBJECT);

    cursor_seek(cursor, &(Fact){.predicate = TERM_LABEL}, 1);

    int64 room = cursor_count(cursor);

    digraph->vertices = array_of(room, sizeof(TermId));
    for (FactBatch batch; cursor_next(cursor, &batch);)
        for (int i = 0; i < batch.count && digraph->count < room; i++)
            if (digraph->count == 0 ||
                digraph->vertices[digraph->count - 1] != batch.column[FACT_SUBJECT][i])
                digraph->vertices[digraph->count++] = batch.column[FACT_SUBJECT][i];
    cursor_close(cursor);
}

/* Ids are often consecutive, and then the first guess is right. */
static inline uint32
number_of(const Digraph *digraph, TermId vertex)
{
    uint64 place = digraph->count == 0 ? 0 : vertex - digraph->vertices[0];

    if (place >= digraph->count || digraph->vertices[place] != vertex)
        place = ids_lower_bound(digraph->vertices, digraph->count, vertex);
    if (place == digraph->count || digraph->vertices[place] != vertex)
        fail_damaged("an edge ends at no vertex");
    return place;
}

static void
add_edges(EdgeArrays *edges, const Digraph *digraph, const EdgeReader *reader,
          const FactBatch *batch)
{
    for (int i = 0; i < batch->count; i++)
    {
        double weight =
            reader->has_weight ? edge_cost(reader, batch->column[FACT_EXTRA][i], false) : 1;

        if (weight < 0)
            continue;
        if (reader->has_weight)
            edges->weights[edges->count] = weight;
        edges->ends[0][edges->count] = number_of(digraph, batch->column[FACT_SUBJECT][i]);
        edges->ends[1][edges->count++] = number_of(digraph, batch->column[FACT_OBJECT][i]);
    }
}

static EdgeArrays
read_edges(const Digraph *digraph, const EdgeReader *reader)
{
    FactCursor *cursor = cursor_open(reader->graph, ORDER_PSOX, WANT_ALL & ~WANT_PREDICATE);
    int64 room = 0;

    for (int i = 0; i < reader->label_count; i++)
    {
        cursor_seek_range(cursor, &(Fact){0}, 0, reader->labels[i]);
        room += cursor_count(cursor);
    }

    EdgeArrays edges = {{array_of(room, sizeof(uint32)), array_of(room, sizeof(uint32))},
                        reader->has_weight ? array_of(room, sizeof(double)) : NULL};

    for (int i = 0; i < reader->label_count; i++)
    {
        cursor_seek_range(cursor, &(Fact){0}, 0, reader->labels[i]);
        for (FactBatch batch; cursor_next(cursor, &batch);)
        {
            query_tick();
            if (edges.count + batch.count > room)
                fail_damaged("a tree holds more facts than it counts");
            add_edges(&edges, digraph, reader, &batch);
        }
    }
    return edges;
}

static ArcLists
group_by_end(const EdgeArrays *edges, uint32 vertex_count, int near)
{
    ArcLists lists = {array_of((int64) vertex_count + 2, sizeof(uint32)),
                      array_of(edges->count, sizeof(uint32)),
                      edges->weights == NULL ? NULL : array_of(edges->count, sizeof(double))};

    /* Counted two places on, so that filling leaves each start in its place. */
    for (int64 i = 0; i < edges->count; i++)
        lists.starts[edges->ends[near][i] + 2]++;
    for (uint32 vertex = 0; vertex < vertex_count; vertex++)
        lists.starts[vertex + 2] += lists.starts[vertex + 1];
    for (int64 i = 0; i < edges->count; i++)
    {
        uint32 arc = lists.starts[edges->ends[near][i] + 1]++;

        CHECK_FOR_INTERRUPTS();
        lists.ends[arc] = edges->ends[!near][i];
        if (lists.weights != NULL)
            lists.weights[arc] = edges->weights[i];
    }
    return lists;
}

Digraph *
digraph_open(Graph *graph, const EdgeChoice *choice)
{
    Digraph *digraph = derived_take(graph, edge_choice_name(choice, "digraph"));

    if (digraph != NULL)
        return digraph;

    EdgeReader reader = edge_reader_open(graph, choice);
    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "graph arrays", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(memory);

    digraph = palloc0(sizeof(Digraph));
    digraph->memory = memory;
    read_vertices(digraph, graph);
    MemoryContextSwitchTo(caller);

    EdgeArrays edges = read_edges(digraph, &reader);

    MemoryContextSwitchTo(memory);
    digraph->out = group_by_end(&edges, digraph->count, 0);
    digraph->in = group_by_end(&edges, digraph->count, 1);
    MemoryContextSwitchTo(caller);
    pfree(edges.ends[0]);
    pfree(edges.ends[1]);
    return digraph;
}

void
digraph_close(Digraph *digraph, Graph *graph, const EdgeChoice *choice)
{
    derived_leave(graph, edge_choice_name(choice, "digraph"), digraph, digraph->memory);
}
