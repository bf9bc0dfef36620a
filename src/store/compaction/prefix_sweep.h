/* prefix_sweep.h: drops the prefixes under which the dictionary no longer has any IRI. */
#ifndef STORE_PREFIX_SWEEP_H
#define STORE_PREFIX_SWEEP_H

#include "store/state.h"

/* For a base that is being written, with no recent terms. */
extern void prefixes_sweep(Graph *graph);

#endif
