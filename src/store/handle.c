/* handle.c: reads and sets what an open graph knows beside its facts. */
#include "graticule.h"

#include "store/handle.h"
#include "store/mapped.h"
#include "store/state.h"

const MappedMethods *mapped_methods;

/* Every backend reads all of a graph's prefixes, and every compaction writes them. */
#define MAX_PREFIX_MEGABYTES 64

const char *
graph_name(const Graph *graph)
{
    return graph->name;
}

GraphModel
graph_model(const Graph *graph)
{
    return graph->mapped != NULL ? MODEL_PROPERTY : graph->cache->base.model;
}

struct MappedGraph *
graph_mapped(const Graph *graph)
{
    return graph->mapped;
}

uint64
graph_version(const Graph *graph)
{
    return graph->version;
}

GraphEdition
graph_edition(const Graph *graph)
{
    return graph->cache->recent.edition;
}

void
graph_require_model(const Graph *graph, GraphModel model)
{
    bool is_rdf = graph_model(graph) == MODEL_RDF;

    if (graph_model(graph) != model)
        ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                        errmsg("graph \"%s\" is %s graph, which only %s can write", graph->name,
                               is_rdf ? "an RDF" : "a property", is_rdf ? "SPARQL" : "Gremlin"),
                        errhint("Use %s.", is_rdf ? "sparql_update, or load an RDF format"
                                                  : "gremlin, or load CSV, GraphSON or GraphML")));
}

void
graph_require_write(const Graph *graph)
{
    if (graph->access != GRAPH_WRITE)
        fail(ERRCODE_READ_ONLY_SQL_TRANSACTION, "graph \"%s\" is open for reading only",
             graph->name);
}

bool
graph_tracks_reads(const Graph *graph)
{
    return graph->writing.reads != NULL;
}

List *
graph_prefixes(Graph *graph)
{
    List *copy = NIL;
    ListCell *cell;

    foreach (cell, graph->cache->recent.prefixes.prefixes)
    {
        const Prefix *known = lfirst(cell);
        Prefix *prefix = palloc(sizeof(Prefix));

        *prefix = (Prefix){pstrdup(known->name), pstrdup(known->iri)};
        copy = lappend(copy, prefix);
    }
    return copy;
}

List *
graph_prefix_iris(Graph *graph, const char *name)
{
    return prefix_table_iris(&graph->cache->recent.prefixes, name);
}

void
graph_add_prefix(Graph *graph, const char *name, const char *iri)
{
    Recent *recent = &graph->cache->recent;

    graph_require_write(graph);
    (void) prefix_table_add(&graph->writing.prefixes, graph->context, (Prefix){name, iri});
    if (!prefix_table_add(&recent->prefixes, graph->cache->recent_context, (Prefix){name, iri}))
        return;
    graph->version++;
    if (recent->prefixes.bytes > (Size) MAX_PREFIX_MEGABYTES * 1024 * 1024)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "the prefixes of graph \"%s\" would take over %d MB",
             graph->name, MAX_PREFIX_MEGABYTES);
}
