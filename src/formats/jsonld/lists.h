/* lists.h: finds the RDF lists of a stored graph that JSON-LD can write as "@list". */
#ifndef JSONLD_LISTS_H
#define JSONLD_LISTS_H

#include "store/graph.h"
#include "value/id_set.h"

typedef struct GraphLists
{
    Graph *graph;
    TermId first, rest, nil, type, list; /* in the rdf: namespace; may be TERM_NONE */
    IdSet cells;                         /* the blank nodes that need not be written */
} GraphLists;

extern GraphLists *lists_find(Graph *graph);

/* Moves from one of the cells to the next, or to rdf:nil, and returns the item that it held. */
extern TermId lists_take_item(const GraphLists *lists, TermId *cell);

#endif
