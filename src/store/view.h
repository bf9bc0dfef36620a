/*
 * view.h: lets a parallel worker see a graph just as its leader does, with the same id for each
 * term. Left to itself, each backend numbers the recent terms in the order that it met them.
 */
#ifndef STORE_VIEW_H
#define STORE_VIEW_H

#include "lib/stringinfo.h"
#include "utils/snapshot.h"

#include "store/graph_types.h"

/* The worker must open the graph with this. */
extern Snapshot view_snapshot(const Graph *graph);

/* For a handle that only reads. */
extern void view_write(const Graph *graph, StringInfo view);

/* Renumbers the backend's cache, for later handles too. False if the graph is not the same. */
extern bool view_adopt(Graph *graph, StringInfo view);

#endif
