/* export.h: writes a graph, or one graph of its dataset, in an RDF format. */
#ifndef RDF_EXPORT_H
#define RDF_EXPORT_H

#include "formats/rdf/writer.h"

typedef struct RdfExport
{
    const char *title; /* of the format */
    RdfLayout layout;
    bool holds_named_graphs;
    const char *named_graph; /* an IRI, "default", or NULL for all */
} RdfExport;

/* A property graph is written as SPARQL sees it, which is as a default graph. */
extern void rdf_export(Graph *graph, Sink *sink, RdfExport export);

#endif
