/* suspects.h: lists the terms that a compaction may have left unused, for a sweep to check. */
#ifndef STORE_SUSPECTS_H
#define STORE_SUSPECTS_H

#include "store/state.h"

/* Adds to TREE_SUSPECTS the terms of the removed facts, the doubtful recent ones, and others. */
extern void suspects_add(Graph *graph, const TermId *others, int64 count);

#endif
