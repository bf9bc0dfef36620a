/* handle.h: what an open graph knows beside its facts: its name, model, counters and prefixes. */
#ifndef STORE_HANDLE_H
#define STORE_HANDLE_H

#include "store/graph_types.h"

extern const char *graph_name(const Graph *graph);

/* A graph over tables has MODEL_PROPERTY. */
extern GraphModel graph_model(const Graph *graph);

/*
 * NULL unless it is a graph over tables. To read or count the facts of such a graph runs SQL, and
 * its estimates are guesses, which are 0 only where no fact can be.
 */
extern struct MappedGraph *graph_mapped(const Graph *graph);

/* Raises 0A000, naming the language to use, unless the graph has the model a writer needs. */
extern void graph_require_model(const Graph *graph, GraphModel model);

/* Raises 25006 for a graph that was opened to be read. */
extern void graph_require_write(const Graph *graph);

/* Rises with every change that this handle makes, so that callers can tell stale caches. */
extern uint64 graph_version(const Graph *graph);

/* Tells a later call what still holds of the ids and facts that this one sees. */
extern GraphEdition graph_edition(const Graph *graph);

/*
 * Whether what the call reads will be checked against other writers. It should then read no more
 * than its answer depends on, and so do without short cuts that ask about the whole graph.
 */
extern bool graph_tracks_reads(const Graph *graph);

/* The Prefixes seen at load, oldest first, in the current memory context. Names may repeat. */
extern List *graph_prefixes(Graph *graph);

/* The IRIs that loads have given this name, newest first, in the current memory context. */
extern List *graph_prefix_iris(Graph *graph, const char *name);

/* Remembers a prefix, beside any other IRI that the name has had. */
extern void graph_add_prefix(Graph *graph, const char *name, const char *iri);

#endif
