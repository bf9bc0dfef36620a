/* fold.h: moves the recent changes and terms into the packed blocks and pages. */
#ifndef STORE_FOLD_H
#define STORE_FOLD_H

#include "store/state.h"

extern void graph_fold(Graph *graph);

/* Folds in the middle of a call whose changes have outgrown their share of memory. */
extern void fold_if_full(Graph *graph);

/* Whether the recent changes are more than every reader should have to go through. */
extern bool fold_is_due(const Graph *graph);

/* Raises 25006 for a graph that was opened to be read. */
extern void graph_require_write(const Graph *graph);

#endif
