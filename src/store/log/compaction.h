/* compaction.h: moves the recent changes and terms into the packed blocks and pages. */
#ifndef STORE_COMPACTION_H
#define STORE_COMPACTION_H

#include "store/state.h"

extern void graph_compact(Graph *graph);

/* Compacts in the middle of a call whose changes have outgrown their share of memory. */
extern void compact_if_full(Graph *graph);

/* Whether the recent changes are more than every reader should have to go through. */
extern bool compaction_is_due(const Graph *graph);

#endif
