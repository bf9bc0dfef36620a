/* writer.h: writes triples and quads in any of the RDF formats. */
#ifndef RDF_WRITER_H
#define RDF_WRITER_H

#include "formats/rdf/term_text.h"
#include "formats/sink.h"
#include "store/model/rdf_terms.h"

typedef struct RdfWriter RdfWriter;

typedef enum RdfLayout
{
    RDF_LAYOUT_LINES,  /* canonical N-Triples, or N-Quads once a fact names a graph */
    RDF_LAYOUT_TURTLE, /* Turtle, or TriG once a fact names a graph */
    RDF_LAYOUT_XML,    /* RDF/XML, for triples only */
    RDF_LAYOUT_JSONLD
} RdfLayout;

/* prefixes is a List of Prefix (store/graph.h), which Turtle and RDF/XML use. */
extern RdfWriter *rdf_writer_begin(RdfLayout layout, Graph *graph, Sink *sink, List *prefixes);

/* Before the first fact: says that whole stored graphs follow, whose lists can be looked up. */
extern void rdf_writer_use_lists(RdfWriter *writer);

/* Any order will do, though Turtle is shorter when facts come by graph, subject and predicate. */
extern void rdf_writer_add(RdfWriter *writer, const Fact *fact);

extern void rdf_writer_end(RdfWriter *writer);

#endif
