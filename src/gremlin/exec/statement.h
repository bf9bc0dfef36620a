/* statement.h: runs planned statements. */
#ifndef GREMLIN_STATEMENT_H
#define GREMLIN_STATEMENT_H

#include "gremlin/exec/run.h"

/* Takes a result that stands for bulk equal ones. */
typedef void (*ResultVisitor)(void *context, Run *run, Value result, int64 bulk);

/* What the statements of one SQL call share. */
typedef struct Session
{
    Graph *graph;
    const ValueMap *parameters; /* by string */
    bool writes;
    bool only_plans; /* no statement is run, so a nested one that writes has no value */
} Session;

/* visit may be NULL. */
extern void statement_run(const Session *session, const Statement *statement, ResultVisitor visit,
                          void *context);

/* Gives each line of the plan as a string. If runs, the statement is run and measured. */
extern void statement_explain(const Session *session, const Statement *statement, bool runs,
                              ResultVisitor visit, void *context);

#endif
