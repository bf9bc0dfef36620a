/* execution.h: the state of one query, or one update operation, during one SQL call. */
#ifndef SPARQL_EXECUTION_H
#define SPARQL_EXECUTION_H

#include "portability/instr_time.h"

#include "sparql/call.h"
#include "sparql/functions/evaluator.h"
#include "sparql/source/source.h"

typedef struct Execution
{
    SparqlCall *call;
    Graph *graph;
    const SparqlQuery *query;
    Dataset dataset;
    TripleSource *source;
    Evaluator *evaluator;
    MemoryContext context;
    bool optimize;

    int width;               /* of a row: the number of variables */
    TermId *first_row;       /* binds the parameters alone */
    VariableSet *parameters; /* the variables that it binds */
    VariableSet *nulls;      /* the parameters that are null */

    TripleScan *estimators[2][2]; /* by whether they read named graphs, and lead by object */
    struct Operator *plan;
    struct Probe **probes; /* of EXISTS, by slot */
    List *adjacencies;     /* built so far, for any operator to use */
    int operator_count;
    bool calls_service; /* the plan can be shown, but not run */

    struct Operator *running; /* when measured: whose time this is, and since when */
    instr_time running_since;
} Execution;

/*
 * Takes a solution that occurs count times, and returns whether more are wanted. It must leave
 * the row as it found it.
 */
typedef bool (*SolutionFunction)(void *state, TermId *row, int64 count);

/* with, unless NULL, is the default graph where the query chooses no dataset. */
extern Execution *execution_create(SparqlCall *call, const SparqlQuery *query, const RdfTerm *with);

/* Plans the query's pattern to end in receive, which reads only the variables needed. */
extern void execution_plan(Execution *execution, VariableSet *needed, SolutionFunction receive,
                           void *state);

extern void execution_run(Execution *execution);

/* A row of the execution's width, with only the parameters bound. */
extern TermId *execution_new_row(const Execution *execution);

/* The id of a constant or a parameter; TERM_NONE for any other variable. */
extern TermId execution_fixed_term(const Execution *execution, const PatternTerm *term);

#endif
