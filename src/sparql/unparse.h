/* unparse.h: parts of the algebra in SPARQL's syntax, to follow an operator's name in a plan. */
#ifndef SPARQL_UNPARSE_H
#define SPARQL_UNPARSE_H

#include "sparql/execution.h"

/* Each starts with a space, and is NULL unless the call lists its plan. */

/* A node's own parts, without the patterns inside it. */
extern const char *describe_node(const Execution *execution, const Algebra *node);

extern const char *describe_conditions(const Execution *execution, const List *conditions);

/* A triple term, with the reifier that is the subject of a triple pattern. */
extern const char *describe_edge(const Execution *execution, const Algebra *term,
                                 const Algebra *reification);

#endif
