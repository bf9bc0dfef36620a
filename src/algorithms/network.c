/* network.c: reads a vertex's edges into arcs. */
#include "graticule.h"

#include "utils/memutils.h"

#include "algorithms/network.h"
#include "base/memory_limit.h"
#include "store/derived.h"

/* Far below where a call's searches could bring the stamps round to those of old visits. */
#define MOST_STAMPS (PG_UINT32_MAX / 2)

static Network *
create_network(void)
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
        network = create_network();
    network->name = name;
    network->reader = edge_reader_open(graph, choice);
    network->cursors[0] = cursor_open(graph, ORDER_SPOX, 0);
    network->cursors[1] = cursor_open(graph, ORDER_OPSX, 0);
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
add_arc(Network *network, Arc arc, TermId edge)
{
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

static void
read_edges(Network *network, TermId vertex, bool is_inward, bool is_reverse)
{
    const EdgeReader *reader = &network->reader;
    FactCursor *cursor = network->cursors[is_inward];

    for (int i = 0; i < reader->label_count; i++)
    {
        Fact fact = {.subject = vertex, .object = vertex};

        cursor_seek_range(cursor, &fact, 1, reader->labels[i]);
        while (cursor_next_fact(cursor, &fact))
        {
            double cost = edge_cost(reader, fact.extra, is_reverse);

            query_tick();
            if (cost >= 0)
                add_arc(
                    network,
                    (Arc){cost, network_number(network, is_inward ? fact.subject : fact.object)},
                    fact.extra);
        }
    }
}

ArcSpan
network_read_arcs(Network *network, uint32 vertex, Heading heading)
{
    uint32 first = network->arc_count;

    read_edges(network, network_vertex(network, vertex), heading == BACKWARD, false);
    if (network->reader.has_reverse_weight)
        read_edges(network, network_vertex(network, vertex), heading == FORWARD, true);
    return network->visits[heading][vertex].arcs = (ArcSpan){first, network->arc_count};
}
