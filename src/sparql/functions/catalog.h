/* catalog.h: finds SPARQL's built-in functions, casts and extension functions by name. */
#ifndef SPARQL_CATALOG_H
#define SPARQL_CATALOG_H

#include "nodes/pg_list.h"

#include "sparql/functions/function.h"
#include "value/rdf/rdf_term.h"

/* Both give NULL for an unknown name. A keyword's case does not matter. */
extern const SparqlFunction *sparql_function_by_keyword(RdfText keyword);
extern const SparqlFunction *sparql_function_by_iri(RdfText iri);

/* Every keyword and every IRI, as C strings, for hints. */
extern List *sparql_function_keywords(void);
extern List *sparql_function_iris(void);

#endif
