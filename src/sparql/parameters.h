/* parameters.h: the terms that the argument params binds to variables. */
#ifndef SPARQL_PARAMETERS_H
#define SPARQL_PARAMETERS_H

#include "nodes/pg_list.h"
#include "utils/jsonb.h"

#include "sparql/algebra.h"
#include "store/graph_types.h"

typedef struct Parameter
{
    const char *name;
    bool is_null; /* it is unbound to expressions and templates, and no pattern matches it */
    bool is_array;
    RdfTerm term;
    List *items; /* of an array, its RdfTerms. Nulls are left out, since they match nothing */
} Parameter;

/* Raises 22023, also for a name that the request does not use. The terms point into the JSON. */
extern List *parameters_from_json(Jsonb *json, const Request *request);

/* The GivenValues of the arrays, with each term once. */
extern List *parameters_as_values(const List *parameters, Graph *graph);

/* NULL if there is none of that name. */
extern const Parameter *parameters_find(const List *parameters, const char *name);

#endif
