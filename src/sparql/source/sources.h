/* sources.h: the sources of a query's triples: an RDF graph, or a property graph seen as one. */
#ifndef SPARQL_SOURCES_H
#define SPARQL_SOURCES_H

#include "engine/source/source.h"
#include "value/id_set.h"

/* Names of graphs, ascending and distinct. */
typedef struct GraphNames
{
    int count;
    TermId *names;
} GraphNames;

typedef struct Dataset
{
    GraphNames merged; /* into the default graph; TERM_NONE names the store's own default one */
    bool merges_all;   /* and so is every named graph of the store */
    bool all_named;    /* every named graph of the store is in the dataset */
    GraphNames named;  /* otherwise, these are */
} Dataset;

/* The quads of an RDF graph. It has no EXTRA_EDGE. The dataset must outlive the source. */
extern Source *stored_source_create(Graph *graph, const Dataset *dataset);

/* A property graph, read as formats/rdf/property_view.h says. An edge is a triple's reifier. */
extern Source *viewed_source_create(Graph *graph, const Dataset *dataset);

#endif
