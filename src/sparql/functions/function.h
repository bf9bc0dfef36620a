/* function.h: a row of a table of functions. */
#ifndef SPARQL_FUNCTION_H
#define SPARQL_FUNCTION_H

#define GEOF_NAMESPACE "http://www.opengis.net/def/function/geosparql/"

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

#endif
