/* bulk_delete.c: Cypher's rules and counts, around the store's removal of many elements. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "cypher/exec/elements.h"
#include "cypher/exec/removed_edges.h"
#include "cypher/write/bulk_delete.h"
#include "cypher/write/changes.h"
#include "store/model/removal.h"

struct BulkDelete
{
    Execution *execution;
    bool detaches;
    Removal removal;
    IdSorter nodes;      /* that may go only if they have no relationships */
    RemovedEdges *edges; /* NULL until one is noted */
};

BulkDelete *
bulk_delete_create(Execution *execution, bool detaches)
{
    BulkDelete *bulk = MemoryContextAlloc(execution->memory, sizeof(BulkDelete));

    *bulk = (BulkDelete){execution, detaches, removal_make(execution->memory), {execution->memory}};
    return bulk;
}

bool
bulk_delete_take(BulkDelete *bulk, TermId id)
{
    if ((!term_is_edge(id) && !term_is_vertex(id)) || cypher_is_deleted_singly(bulk->execution, id))
        return false;
    if (term_is_vertex(id) && !bulk->detaches)
        id_sorter_add(&bulk->nodes, id);
    else
        removal_add(&bulk->removal, id);
    return true;
}

static void
note_edge(void *argument, const Fact *edge)
{
    BulkDelete *bulk = argument;
    Execution *execution = bulk->execution;

    if (bulk->edges == NULL)
    {
        MemoryContext outer = MemoryContextSwitchTo(execution->memory);

        bulk->edges = removed_edges_create(execution->engine);
        execution->removed_edges = lappend(execution->removed_edges, bulk->edges);
        MemoryContextSwitchTo(outer);
    }
    removed_edges_add(bulk->edges, edge);
}

static void
remove_gathered(BulkDelete *bulk, bool is_read_later)
{
    Execution *execution = bulk->execution;

    bulk->removal.note_edge = is_read_later ? note_edge : NULL;
    bulk->removal.argument = bulk;

    RemovalCounts removed = removal_finish(&bulk->removal, execution->graph);

    bulk->edges = NULL;
    execution->has_removed_nodes |= is_read_later && removed.vertices > 0;
    execution->call->counts.nodes_deleted += removed.vertices;
    execution->call->counts.relationships_deleted += removed.edges;
}

/* The relationships go first, which may leave the nodes without any. */
void
bulk_delete_finish(BulkDelete *bulk, bool is_read_later)
{
    Execution *execution = bulk->execution;

    remove_gathered(bulk, is_read_later);
    for (TermId node; id_sorter_next(&bulk->nodes, &node);)
    {
        query_tick();
        if (cypher_is_deleted_singly(execution, node) || cypher_has_relationships(execution, node))
            cypher_delete(execution, value_vertex(node), false);
        else
            removal_add(&bulk->removal, node);
    }
    remove_gathered(bulk, is_read_later);
}
