/* statement.h: runs one statement, and gives its rows as they are asked for. */
#ifndef CYPHER_STATEMENT_H
#define CYPHER_STATEMENT_H

#include "cypher/plan/plan.h"
#include "engine/parallel/worker.h"

typedef struct RunningStatement
{
    Execution *execution;
    StatementPlan plan;
    InputRef *columns; /* of plan.reads */
    TermId *row;
    int position; /* of the next row in the batch */

    /* When it was planned. */
    GraphEdition edition;
    bool tracked_reads;
} RunningStatement;

/* Plans it, or takes the plan that an earlier call kept. Its memory is a child of the current. */
extern RunningStatement *cypher_statement_begin(CypherCall *call, const Statement *statement,
                                                bool measures);

/*
 * Works out the next row's columns in the current memory context. Returns
 * how often the row occurs, or 0 at the end.
 */
extern int64 cypher_statement_next(RunningStatement *running, Value *values);

/* Runs it to its end, and drops the rows. */
extern void cypher_statement_drain(RunningStatement *running);

/* Plans a call's only statement, and does a parallel worker's share of it. */
extern void cypher_statement_assist(CypherCall *call, Worker *worker);

/* Once its engine is closed: leaves a short statement's plan with the script, if it is reusable. */
extern void cypher_statement_keep(RunningStatement *running);

/* Frees it. */
extern void cypher_statement_end(RunningStatement *running);

#endif
