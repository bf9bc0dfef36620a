/* reader.h: loads an RDF document into a graph. */
#ifndef RDF_READER_H
#define RDF_READER_H

#include "formats/source.h"
#include "store/rdf_terms.h"

/*
 * Each reads a whole source into a graph that is open for writing, and returns how many quads
 * were new. base_iri may be NULL. What the document puts in the default graph goes to named_graph,
 * an absolute IRI, unless that is NULL.
 */
typedef int64 RdfReader(Graph *graph, Source *source, const char *base_iri,
                        const char *named_graph);

extern RdfReader turtle_read;
extern RdfReader trig_read;
extern RdfReader ntriples_read;
extern RdfReader nquads_read;
extern RdfReader rdfxml_read;

#endif
