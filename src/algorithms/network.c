/* network.c: reads a vertex's edges into arcs. */
#include "graticule.h"

#include "utils/memutils.h"

#include "algorithms/network.h"
#include "base/memory_limit.h"
#include "store/derived.h"

/* Far below where a call's searches could bring the stamps round to those of old visits. */
#define MOST_STAMPS (PG_UINT32_MAX / 2)

Network *
network_create(void)
{
    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "graph network", ALLOCSET_DEFAULT_SIZES);
    Network *network = MemoryContextAlloc(memory, sizeof(Network));

    *network = (Network){.memory = memory, .vertices = {memory}, .arc_count = 1};
    return network;
}

Network *
network_open(Graph *graph, const EdgeChoice *choice)
{
    const char *name = edge_choice_name(choice, "network");
    Network *network = derived_take(graph, name);

    if (network == NULL || network->stamp > MOST_STAMPS)
        network = network_create();
    network->name = name;
    network->reader = edge_reader_open(graph, choice);
    return network;
}

void
network_close(Network *network)
{
    derived_leave(network->reader.graph, network->name, network, network->memory);
}

/* Grows two arrays that share a capacity. */
static void
grow_pair(Network *network, void *arrays[2], const Size sizes[2], int64 *capacity, int64 needed)
{
    MemoryContext caller = MemoryContextSwitchTo(network->memory);

    arrays[0] = array_grow(arrays[0], &(int64){*capacity}, needed, sizes[0]);
    arrays[1] = array_grow(arrays[1], capacity, needed, sizes[1]);
    MemoryContextSwitchTo(caller);
}

uint32
network_number(Network *network, TermId vertex)
{
    int64 *place = id_map_enter(&network->vertices, vertex);
    uint32 count = network->vertices.count;

    if (*place != 0)
        return *place - 1;
    if (count > network->vertex_capacity)
    {
        void *arrays[] = {network->visits[FORWARD], network->visits[BACKWARD]};

        grow_pair(network, arrays, (Size[]){sizeof(Visit), sizeof(Visit)},
                  &network->vertex_capacity, count);
        network->visits[FORWARD] = arrays[0];
        network->visits[BACKWARD] = arrays[1];
    }
    network->visits[FORWARD][count - 1] = network->visits[BACKWARD][count - 1] = (Visit){0};
    *place = count;
    return count - 1;
}

static void
add_arc(void *context, TermId far_end, TermId edge, double cost)
{
    Network *network = context;
    Arc arc = {cost, network_number(network, far_end)};

    if (network->arc_count >= network->arc_capacity)
    {
        void *arrays[] = {network->arcs, network->edges};

        grow_pair(network, arrays, (Size[]){sizeof(Arc), sizeof(TermId)}, &network->arc_capacity,
                  network->arc_count + 1);
        network->arcs = arrays[0];
        network->edges = arrays[1];
    }
    network->arcs[network->arc_count] = arc;
    network->edges[network->arc_count++] = edge;
}

ArcSpan
network_read_arcs(Network *network, uint32 vertex, Heading heading)
{
    uint32 first = network->arc_count;
    TermId term = network_vertex(network, vertex);

    edges_at(&network->reader, term, heading == BACKWARD, false, add_arc, network);
    if (network->reader.has_reverse_weight)
        edges_at(&network->reader, term, heading == FORWARD, true, add_arc, network);
    return network->visits[heading][vertex].arcs = (ArcSpan){first, network->arc_count};
}
