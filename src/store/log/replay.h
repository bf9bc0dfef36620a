/* replay.h: brings a graph's cache up to date with the table "recent". */
#ifndef STORE_REPLAY_H
#define STORE_REPLAY_H

#include "store/log/entry.h"

/* Leaves the cache with just the rows that the snapshot sees, and drops any unstored changes. */
extern void log_replay(Graph *graph);

/* Does it all again from the base, with some recent terms added before any row's. */
typedef void (*TermSeeder)(TermTable *terms, void *argument);

extern void log_replay_after(Graph *graph, TermSeeder seed, void *argument);

#endif
