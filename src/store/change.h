/* change.h: adds and removes single facts. */
#ifndef STORE_CHANGE_H
#define STORE_CHANGE_H

#include "store/graph_types.h"

/* Each returns whether the graph changed. Every cursor sees the change from its next call on. */
extern bool graph_add(Graph *graph, const Fact *fact);
extern bool graph_remove(Graph *graph, const Fact *fact);

/* The same without a search: for the first fact of a new element, and for one that was just read.
 */
extern void graph_add_new(Graph *graph, const Fact *fact);
extern void graph_remove_found(Graph *graph, const Fact *fact);

/* The call's new elements, and those that it gave a label or whose properties it changed. They may
 * repeat. */
extern int64 graph_changed_elements(const Graph *graph, const TermId **elements);

#endif
