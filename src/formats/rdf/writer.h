/* writer.h: writes triples and quads as N-Triples, N-Quads, Turtle or TriG. */
#ifndef RDF_WRITER_H
#define RDF_WRITER_H

#include "formats/rdf/term_text.h"
#include "formats/sink.h"
#include "store/model/rdf_terms.h"

typedef struct RdfWriter RdfWriter;

typedef enum RdfLayout
{
    RDF_LAYOUT_LINES, /* canonical N-Triples, or N-Quads once a fact names a graph */
    RDF_LAYOUT_TURTLE /* Turtle, or TriG once a fact names a graph */
} RdfLayout;

/* prefixes is a List of Prefix (store/graph.h), which only Turtle uses. */
extern RdfWriter *rdf_writer_begin(RdfLayout layout, Graph *graph, Sink *sink, List *prefixes);

/* Any order will do, though Turtle is shorter when facts come by graph, subject and predicate. */
extern void rdf_writer_add(RdfWriter *writer, const Fact *fact);

extern void rdf_writer_end(RdfWriter *writer);

/* A whole graph, as rows of the format table take it. The first two refuse named graphs. */
extern void ntriples_export(Graph *graph, Sink *sink);
extern void turtle_export(Graph *graph, Sink *sink);
extern void nquads_export(Graph *graph, Sink *sink);
extern void trig_export(Graph *graph, Sink *sink);

#endif
