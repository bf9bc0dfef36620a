/* graph.h: opens a graph for the length of one SQL call, and changes single facts. */
#ifndef STORE_GRAPH_H
#define STORE_GRAPH_H

#include "nodes/pg_list.h"

#include "store/fact.h"

typedef struct Graph Graph;

typedef enum GraphModel
{
    MODEL_PROPERTY = 1,
    MODEL_RDF = 2
} GraphModel;

typedef enum GraphAccess
{
    GRAPH_READ,
    GRAPH_WRITE
} GraphAccess;

/*
 * Checks privileges and fixes what the call sees: the statement's snapshot and the transaction's
 * earlier writes. GRAPH_WRITE first waits for the graph's turn, which it keeps until the
 * transaction ends, and then sees every earlier writer's work.
 *
 * The handle lives in a child of the current memory context. An error needs no clean-up, and
 * discards the call's changes.
 */
extern Graph *graph_open(const char *name, GraphAccess access);

/* Stores the call's changes and frees the handle. Cursors must not be used afterwards. */
extern void graph_close(Graph *graph);

extern const char *graph_name(const Graph *graph);
extern GraphModel graph_model(const Graph *graph);

/* Raises 0A000, naming the language to use, unless the graph has the model a writer needs. */
extern void graph_require_model(const Graph *graph, GraphModel model);

/* Each returns whether the graph changed. Every cursor sees the change from its next call on. */
extern bool graph_add(Graph *graph, const Fact *fact);
extern bool graph_remove(Graph *graph, const Fact *fact);

/* Rises with every change that this handle makes, so that callers can tell stale caches. */
extern uint64 graph_version(const Graph *graph);

/* A number that the graph has never given before, for a new element or blank node. */
extern uint64 graph_next_serial(Graph *graph);

/* Keeps graph_next_serial above a number that a user has chosen. */
extern void graph_reserve_serial(Graph *graph, uint64 serial);

typedef struct Prefix
{
    const char *name; /* without the colon */
    const char *iri;
} Prefix;

/* The Prefixes seen at load, oldest first, in the current memory context. Names may repeat. */
extern List *graph_prefixes(Graph *graph);

/* The IRIs that loads have given this name, newest first, in the current memory context. */
extern List *graph_prefix_iris(Graph *graph, const char *name);

/* Remembers a prefix, beside any other IRI that the name has had. */
extern void graph_add_prefix(Graph *graph, const char *name, const char *iri);

#endif
