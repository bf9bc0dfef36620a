/*
 * mistakes.h: refuses the typing mistakes that SPARQL's specification lets pass in silence.
 *
 * To the specification each is only an unbound variable. So a query gives wrong rows, and an update
 * deletes the old values and inserts no new ones.
 */
#ifndef SPARQL_MISTAKES_H
#define SPARQL_MISTAKES_H

#include "sparql/algebra.h"
#include "store/graph_types.h"

/* Raises an error for a call of an unknown function, or with the wrong number of arguments. */
extern void require_known_functions(const SparqlQuery *query);

/*
 * Raises an error if an operation deletes, and what it inserts depends on a variable that nothing
 * can bind. given holds the parameters, null or not.
 */
extern void require_bound_replacements(const Update *update, const VariableSet *given);

/* Says so if all of an RDF graph's triples are in named graphs; once in a statement. */
extern void notice_empty_default_graph(Graph *graph);

#endif
