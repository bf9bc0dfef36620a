/* sweep.h: removes from the dictionary the terms that no fact uses any more. */
#ifndef STORE_SWEEP_H
#define STORE_SWEEP_H

#include "store/state.h"

/* Whether writes have left enough behind to pay for reading the whole graph. */
extern bool sweep_is_due(const Graph *graph);

/* Compacts first. Only for the end of a call, when no query holds a term's id. */
extern void graph_sweep(Graph *graph);

#endif
