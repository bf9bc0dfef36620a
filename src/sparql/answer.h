/* answer.h: the result of a query of any form, as rows of ids. */
#ifndef SPARQL_ANSWER_H
#define SPARQL_ANSWER_H

#include "sparql/execution.h"

typedef struct Answer Answer;

/*
 * The names of the columns, as C strings: the variables of a SELECT; "subject", "predicate" and
 * "object" for a graph; and "boolean" for an ASK, which gives one row.
 */
extern List *answer_columns(const SparqlQuery *query);

/* Plans the call's query. */
extern Answer *answer_prepare(SparqlCall *call);

extern Execution *answer_execution(const Answer *answer);

/* How many rows the planner expects. */
extern double answer_estimate(const Answer *answer);

/*
 * The next row, valid until the next call; NULL at the end. It has an id for each column, TERM_NONE
 * where a variable is unbound. Call it in the memory context that answer_prepare ran in.
 */
extern const TermId *answer_next(Answer *answer);

#endif
