/* rdfxml_writer.h: writes triples as RDF/XML. */
#ifndef RDF_RDFXML_WRITER_H
#define RDF_RDFXML_WRITER_H

#include "formats/sink.h"
#include "store/graph.h"

typedef struct RdfXmlWriter RdfXmlWriter;

/* prefixes is a List of Prefix. */
extern RdfXmlWriter *rdfxml_writer_begin(Graph *graph, Sink *sink, List *prefixes);

/* The fact's graph is left out. A character or predicate that XML cannot hold raises 22000. */
extern void rdfxml_writer_add(RdfXmlWriter *writer, const Fact *fact);

extern void rdfxml_writer_end(RdfXmlWriter *writer);

#endif
