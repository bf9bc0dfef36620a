/* parameters.h: the terms that the argument params binds to variables. */
#ifndef SPARQL_PARAMETERS_H
#define SPARQL_PARAMETERS_H

#include "nodes/pg_list.h"
#include "utils/jsonb.h"

#include "value/rdf/rdf_term.h"

/* Raises 22023. The terms point into the JSON. */
extern List *parameters_from_json(Jsonb *json);

/* NULL if the variable of that name is left unbound. */
extern const RdfTerm *parameters_find(const List *parameters, const char *name);

#endif
