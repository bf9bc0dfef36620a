/* estimate.h: how many results a statement will give, for PostgreSQL's planner. */
#ifndef GREMLIN_ESTIMATE_H
#define GREMLIN_ESTIMATE_H

#include "gremlin/exec/statement.h"

/* Reads a few counts, and runs nothing. The session may lack some of the statement's parameters. */
extern double statement_estimate(const Session *session, const Statement *statement);

#endif
