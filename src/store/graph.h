/* graph.h: opens a graph for the length of one SQL call. */
#ifndef STORE_GRAPH_H
#define STORE_GRAPH_H

#include "store/change.h"
#include "store/handle.h"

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

#endif
