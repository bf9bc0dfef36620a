/* sweep.h: removes from the dictionary the terms that no fact uses any more. */
#ifndef STORE_SWEEP_H
#define STORE_SWEEP_H

#include "store/log/entry.h"

/* How long deleted text waits, so that one rewriting of a page serves many deletions. */
#define ERASURE_DELAY_MS (15 * 1000)

static inline bool
sweep_is_wanted(const Graph *graph)
{
    return (graph->cache->recent.row_flags & ENTRY_REMOVES) != 0 ||
           graph->cache->base.roots[TREE_SUSPECTS].count > 0;
}

/* Only straight after graph_compact, and when no query holds a term's id. */
extern void graph_sweep(Graph *graph);

#endif
