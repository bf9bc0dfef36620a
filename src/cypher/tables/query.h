/* query.h: the operator that gets the matches of a pattern from SQL, with a query for each way. */
#ifndef CYPHER_QUERY_H
#define CYPHER_QUERY_H

#include "cypher/tables/statement.h"

/* The plan must outlive it. */
extern Operator *sql_query_create(QueryPlan *plan);

#endif
