/* graph.h: opens a graph for the length of one SQL call. */
#ifndef STORE_GRAPH_H
#define STORE_GRAPH_H

#include "store/change.h"
#include "store/handle.h"

/*
 * Checks privileges and fixes what the call sees: the statement's snapshot and the transaction's
 * earlier writes. GRAPH_WRITE sees the latest commits at read committed, and is for use with
 * graph_write. GRAPH_READ_STABLE sees just what a table scan in the statement would, as a STABLE
 * function must, and works in parallel mode.
 *
 * Any SQL may run while a handle for reading is open, other calls on the same graph included.
 *
 * The handle lives in a child of the current memory context. An error needs no clean-up, and
 * discards the call's changes. Calls that follow each other get handles at the same address, so a
 * cursor can serve a later call, if it seeks first and graph_tracks_reads has not changed.
 */
extern Graph *graph_open(const char *name, GraphAccess access);

/* Stores the call's changes and frees the handle. Cursors must not be used afterwards. */
extern void graph_close(Graph *graph);

/* Frees a handle that has changed nothing, and gives up the locks that opening it took. */
extern void graph_withdraw(Graph *graph);

/* Makes this transaction the graph's only writer until it ends. No handle for writing may be open.
 */
extern void graph_lock_writers(const char *name);

/* The same, and keeps compactions out too, so that no call of any size has to be run again. */
extern void graph_lock_for_packing(const char *name);

/* Whether it may see writes that this transaction made after the running statement began. */
extern bool graph_is_ahead_of_statement(const Graph *graph);

#endif
