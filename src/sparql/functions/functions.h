/* functions.h: finds SPARQL's built-in functions, casts and extension functions by name. */
#ifndef SPARQL_FUNCTIONS_H
#define SPARQL_FUNCTIONS_H

#include "nodes/pg_list.h"

#include "value/rdf/rdf_term.h"

#define ANY_ARGUMENT_COUNT PG_INT32_MAX

/* The function gives another value at each call, so it must run once for each solution. */
#define FUNCTION_VOLATILE 1

/* It may succeed when an argument fails or is unbound, and evaluates its arguments itself. */
#define FUNCTION_LAZY 2

/* It looks only at its arguments' ids or kinds, so they need not be read from the dictionary. */
#define FUNCTION_TAKES_IDS 4

/* It is a relation that never holds between geometries that lie apart. */
#define FUNCTION_NEEDS_CONTACT 8

/* It gives the distance between two geometries, in metres or in a unit that comes third. */
#define FUNCTION_IS_DISTANCE 16

struct Call;
struct Operand;

typedef struct SparqlFunction
{
    const char *name; /* a keyword, spelt as the specification spells it, or an IRI */
    int min_arguments;
    int max_arguments;

    /* False is SPARQL's type error. See functions/call.h. */
    bool (*compute)(const struct Call *call, struct Operand *result);
    int variant; /* tells apart the functions that share a compute */
    int flags;
} SparqlFunction;

/* Both give NULL for an unknown name. A keyword's case does not matter. */
extern const SparqlFunction *sparql_function_by_keyword(RdfText keyword);
extern const SparqlFunction *sparql_function_by_iri(RdfText iri);

/* Every keyword, as C strings, for hints. */
extern List *sparql_function_keywords(void);

#endif
