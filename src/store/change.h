/* change.h: adds and removes single facts. */
#ifndef STORE_CHANGE_H
#define STORE_CHANGE_H

#include "store/graph_types.h"

/* Each returns whether the graph changed. Every cursor sees the change from its next call on. */
extern bool graph_add(Graph *graph, const Fact *fact);
extern bool graph_remove(Graph *graph, const Fact *fact);

#endif
