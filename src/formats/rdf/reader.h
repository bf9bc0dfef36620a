/* reader.h: the readers of RDF documents, as rows of the format table take them. */
#ifndef RDF_READER_H
#define RDF_READER_H

#include "formats/request.h"

extern int64 turtle_load(const LoadRequest *request);
extern int64 trig_load(const LoadRequest *request);
extern int64 ntriples_load(const LoadRequest *request);
extern int64 nquads_load(const LoadRequest *request);
extern int64 rdfxml_load(const LoadRequest *request);
extern int64 jsonld_load(const LoadRequest *request);

/* Whether a name in the rdf: namespace is syntax to RDF/XML, and so cannot be a predicate. */
extern bool rdfxml_is_syntax_name(const char *local);

#endif
