/* removed_edges.c: a sorted list of facts, with a sample of its ids to spare reading the file. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/exec/removed_edges.h"
#include "engine/spill/row_buffer.h"
#include "value/id_set.h"

#define STRETCH_ROWS 128

struct RemovedEdges
{
    RowBuffer facts;
    TermId *firsts; /* of each stretch */
    int64 stretches;
    int64 capacity;
};

RemovedEdges *
removed_edges_create(Engine *engine)
{
    RemovedEdges *edges = MemoryContextAlloc(engine->context, sizeof(RemovedEdges));

    *edges = (RemovedEdges){{engine, FACT_COLUMNS}};
    return edges;
}

void
removed_edges_add(RemovedEdges *edges, const Fact *edge)
{
    if (edges->facts.count % STRETCH_ROWS == 0)
    {
        MemoryContext caller = MemoryContextSwitchTo(edges->facts.engine->context);

        edges->firsts =
            array_grow(edges->firsts, &edges->capacity, edges->stretches + 1, sizeof(TermId));
        edges->firsts[edges->stretches++] = edge->extra;
        MemoryContextSwitchTo(caller);
    }
    memcpy(row_buffer_append(&edges->facts), edge, sizeof(Fact));
}

bool
removed_edges_find(const RemovedEdges *edges, TermId id, Fact *edge)
{
    int64 end = ids_lower_bound(edges->firsts, edges->stretches, id + 1) * STRETCH_ROWS;
    int64 low = Max(end - STRETCH_ROWS, 0);

    for (int64 high = Min(end, edges->facts.count); low < high;)
    {
        int64 middle = (low + high) / 2;

        memcpy(edge, row_buffer_row(&edges->facts, middle), sizeof(Fact));
        if (edge->extra == id)
            return true;
        if (edge->extra < id)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}
