/* function.h: a Cypher function is a row in a table, and catalog.c lists the tables. */
#ifndef CYPHER_FUNCTION_H
#define CYPHER_FUNCTION_H

#include "cypher/errors.h"
#include "cypher/values/types.h"

#define FUNCTION_ARGUMENTS 4

#define FUNCTION_TAKES_NULL 0x01 /* otherwise a null argument gives null, without a call */
#define FUNCTION_COALESCES                                                                         \
    0x02                       /* it gives the first of any number of arguments that is not null   \
                                */
#define FUNCTION_VOLATILE 0x04 /* it may give another result for the same arguments */

struct Execution;
struct FunctionDef;

/* The arguments have the declared types, and must not be changed. The result may share them. */
typedef struct FunctionCall
{
    struct Execution *execution;
    const struct FunctionDef *function;
    int count;
    const Value *arguments;
} FunctionCall;

/* A table ends with a row that has no name. */
typedef struct FunctionDef
{
    const char *name;                        /* with its namespace; any letter case finds it */
    Value (*call)(const FunctionCall *call); /* in short-lived memory. NULL for an aggregate */
    TypeSet result;
    int required;                          /* of the arguments */
    TypeSet arguments[FUNCTION_ARGUMENTS]; /* zero after the last */
    int flags;
    int variant;   /* for a call that serves several rows */
    TypeSet items; /* of a result that is a list, if they are known */

    double (*real)(double); /* optional: what it does to a lone number, as a float */
} FunctionDef;

extern const FunctionDef cypher_aggregates[];
extern const FunctionDef cypher_conversion_functions[];
extern const FunctionDef cypher_duration_functions[];
extern const FunctionDef cypher_element_functions[];
extern const FunctionDef cypher_geo_functions[];
extern const FunctionDef cypher_list_functions[];
extern const FunctionDef cypher_moment_functions[];
extern const FunctionDef cypher_number_functions[];
extern const FunctionDef cypher_point_functions[];
extern const FunctionDef cypher_string_functions[];

/* What the planner writes into a query, and no text can name. */
extern const FunctionDef cypher_require_node;         /* true unless null; an error for others */
extern const FunctionDef cypher_require_relationship; /* the same */
extern const FunctionDef cypher_are_disjoint; /* of two relationships, or the paths of some */
extern const FunctionDef cypher_path_stride;  /* every nth object of a path, from an offset */

/* NULL if there is none. nearest, unless NULL, is then given every name. */
extern const FunctionDef *cypher_find_function(const char *name, Spelling *nearest);

#endif
