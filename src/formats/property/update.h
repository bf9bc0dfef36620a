/* update.h: makes way for what a load says about an element that the graph has already. */
#ifndef FORMATS_PROPERTY_UPDATE_H
#define FORMATS_PROPERTY_UPDATE_H

#include "store/graph.h"
#include "value/id_map.h"

typedef struct ElementUpdate
{
    Graph *graph;
    IdMap replaced_in; /* for each key, the last update that replaced its values */
    int64 number;
} ElementUpdate;

static inline ElementUpdate
update_make(Graph *graph, MemoryContext memory)
{
    return (ElementUpdate){graph, {memory}};
}

/* Starts on the next element, all of whose facts must be written. */
extern void update_begin(ElementUpdate *update);

/* Gives a stored edge the ends of this fact, and perhaps its label. Its properties stay. */
extern void update_edge(ElementUpdate *update, Fact edge, bool sets_label);

/*
 * Removes the stored values of a key before the element's first new one. If they are just this
 * one, it stays instead: then the result is true, and the fact is given its extra column.
 */
extern bool update_keeps_property(ElementUpdate *update, Fact *property);

#endif
