/* element_view.h: how the writers of values look into elements. */
#ifndef FORMATS_ELEMENT_VIEW_H
#define FORMATS_ELEMENT_VIEW_H

#include "store/graph.h"
#include "value/property/value.h"

/* Gremlin puts its own functions here to show an RDF graph, or a graph that a strategy filters. */
typedef struct ElementView
{
    TermReader terms;

    /* These are given terms.source. */
    Value (*vertex_label)(void *source, TermId vertex);
    ValueList *(*properties)(void *source, Value element);
    Value (*full_name)(void *source, Value name); /* of a key that has a short one; may be NULL */
} ElementView;

/* Shows a property graph as it is stored. */
extern ElementView element_view_of_graph(Graph *graph);

/* For each key, the list of the properties that an element has under it. */
extern ValueMap *element_view_properties(const ElementView *view, Value element);

/* Null for an element of an RDF graph that has no id. */
extern Value element_view_id(const ElementView *view, Value element);

#endif
