/* digraph.c: reads all the edges, and sorts them by each end. */
#include "graticule.h"

#include "utils/memutils.h"

#include "algorithms/digraph.h"
#include "base/memory_limit.h"
#include "store/derived.h"
#include "store/heap/bytes.h"
#include "value/id_set.h"

void *
array_of(int64 count, Size item_size)
{
    memory_limit_reserve(count * item_size);
    return palloc0(count * item_size);
}

/* Ids are often consecutive, and then the first guess is right. */
int64
digraph_find(const Digraph *digraph, TermId vertex)
{
    uint64 place = digraph->count == 0 ? 0 : vertex - digraph->vertices[0];

    if (place >= digraph->count || digraph->vertices[place] != vertex)
        place = ids_lower_bound(digraph->vertices, digraph->count, vertex);
    return place == digraph->count || digraph->vertices[place] != vertex ? -1 : (int64) place;
}

static inline uint32
number_of(const Digraph *digraph, TermId vertex)
{
    int64 number = digraph_find(digraph, vertex);

    if (number < 0)
        fail_damaged("an edge ends at no vertex");
    return number;
}

void
digraph_add_edges(void *edge_arrays, const EdgeBatch *batch)
{
    EdgeArrays *edges = edge_arrays;
    int64 needed = edges->count + batch->count;

    if (needed > edges->capacity)
    {
        if (batch->costs != NULL)
            edges->weights =
                array_grow(edges->weights, &(int64){edges->capacity}, needed, sizeof(double));
        edges->ends[0] =
            array_grow(edges->ends[0], &(int64){edges->capacity}, needed, sizeof(uint32));
        edges->ends[1] = array_grow(edges->ends[1], &edges->capacity, needed, sizeof(uint32));
    }
    for (int i = 0; i < batch->count; i++)
    {
        if (batch->costs != NULL && batch->costs[i] < 0)
            continue;
        if (batch->costs != NULL)
            edges->weights[edges->count] = batch->costs[i];
        edges->ends[0][edges->count] = number_of(edges->digraph, batch->sources[i]);
        edges->ends[1][edges->count++] = number_of(edges->digraph, batch->targets[i]);
    }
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

void
digraph_link(Digraph *digraph, EdgeArrays *edges)
{
    digraph->out = group_by_end(edges, digraph->count, 0);
    digraph->in = group_by_end(edges, digraph->count, 1);
    if (edges->weights != NULL)
        pfree(edges->weights);
    for (int end = 0; end < 2 && edges->capacity > 0; end++)
        pfree(edges->ends[end]);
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
    digraph->vertices = vertices_all(&reader, &digraph->count);
    MemoryContextSwitchTo(caller);

    EdgeArrays edges = {digraph};

    edges_all(&reader, digraph_add_edges, &edges);
    MemoryContextSwitchTo(memory);
    digraph_link(digraph, &edges);
    MemoryContextSwitchTo(caller);
    return digraph;
}

void
digraph_close(Digraph *digraph, Graph *graph, const EdgeChoice *choice)
{
    derived_leave(graph, edge_choice_name(choice, "digraph"), digraph, digraph->memory);
}
