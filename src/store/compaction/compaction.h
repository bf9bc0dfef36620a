/* compaction.h: moves the recent changes and terms into the packed blocks and pages. */
#ifndef STORE_COMPACTION_H
#define STORE_COMPACTION_H

#include "store/btree/tree.h"

/* The transaction must hold LOCK_PACKING, and see the newest base. */
extern void graph_compact(Graph *graph, MergeMode mode);

/* Puts cache->base in place of all the rows that the cache has applied. flags are EntryFlags. */
extern void compaction_store_base(Graph *graph, int flags);

/* How many changes one call may keep in memory, and put into one row. */
extern int64 call_change_limit(void);

/* Compacts in the middle of a call whose changes have outgrown their share of memory. */
extern void compact_if_full(Graph *graph);

/* Whether the recent changes are more than every reader should have to go through, or far more. */
extern bool compaction_is_due(const Graph *graph);
extern bool compaction_is_overdue(const Graph *graph);

#endif
