/* plain.h: terms as SQL users want them: values, without their RDF wrapping. */
#ifndef SPARQL_PLAIN_H
#define SPARQL_PLAIN_H

#include "store/model/rdf_terms.h"
#include "value/record.h"

/*
 * Numbers and booleans are themselves, a triple term is an object of its parts, a blank node is
 * "_:" and its label, and anything else is its text. Allocates in the current memory context.
 */
extern JsonbValue plain_json(Graph *graph, TermId id);

extern void plain_fill_column(Graph *graph, TermId id, RecordColumn *column);

/* Orders the keys of a jsonb object as the format requires. */
extern int plain_compare_keys(const char *a, const char *b);

#endif
