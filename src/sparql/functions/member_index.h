/* member_index.h: finds a value among the constants of a long IN list without trying each. */
#ifndef SPARQL_MEMBER_INDEX_H
#define SPARQL_MEMBER_INDEX_H

#include "nodes/pg_list.h"

#include "sparql/expression.h"
#include "sparql/functions/operand.h"

/* A shorter list is gone through as quickly. */
#define LEAST_INDEXED_MEMBERS 8

typedef struct MemberIndex MemberIndex;

/* For an EXPRESSION_IN, in the current memory context. */
extern MemberIndex *member_index_create(Graph *graph, const Expression *membership);

/* The OR of "=" between the value and each member that the index holds. */
extern Truth member_index_find(const MemberIndex *index, Graph *graph, Operand *value);

/* The expressions that it does not hold. */
extern const List *member_index_rest(const MemberIndex *index);

#endif
