/* derived.h: keeps what a call has worked out from a graph for later calls, until the graph
 * changes. */
#ifndef STORE_DERIVED_H
#define STORE_DERIVED_H

#include "store/graph_types.h"

/*
 * What an earlier call left under this name, or NULL. Its memory becomes a child of the current
 * context, so an error discards it. A call whose reads are checked against other writers gets
 * nothing, since it must make those reads itself.
 */
extern void *derived_take(Graph *graph, const char *name);

/*
 * Leaves an item with all its memory, which is freed at once if graticule.cache_size has no room.
 * It may hold the term ids of facts, since those last as long as it does.
 */
extern void derived_leave(Graph *graph, const char *name, void *item, MemoryContext memory);

#endif
