/* execution.h: the state of one query, or one update operation, during one SQL call. */
#ifndef SPARQL_EXECUTION_H
#define SPARQL_EXECUTION_H

#include "sparql/call.h"
#include "sparql/functions/evaluator.h"
#include "sparql/source/sources.h"

typedef struct Execution
{
    SparqlCall *call;
    Graph *graph;
    const SparqlQuery *query;
    Dataset dataset;
    Engine *engine;
    Evaluator *evaluator;
    bool optimize;
    bool has_edges; /* every reifier is one, and its source has EXTRA_EDGE */

    TermId *first_row;       /* by Variable; binds the parameters alone */
    VariableSet *parameters; /* the variables that it binds */
    VariableSet *nulls;      /* the parameters that are null */
    Variable solution;       /* numbers the solutions that a volatile expression sees */

    Operator *plan;         /* the last of the chain */
    Existence **existences; /* of EXISTS, by slot */
    bool calls_service;     /* the plan can be shown, but not run */
} Execution;

/* Reads a plan's solutions one at a time. */
typedef struct SolutionReader
{
    const Execution *execution;
    const VariableSet *variables;
    InputRef *columns;
    int position; /* in the plan's batch */

    TermId *row; /* by Variable; binds those, and the parameters */
    int64 count; /* how often it occurs */
} SolutionReader;

/* with, unless NULL, is the default graph where the query chooses no dataset. */
extern Execution *execution_create(SparqlCall *call, const SparqlQuery *query, const RdfTerm *with);

/* Once it is planned: refuses what cannot be run, and makes the plan ready for operator_next. */
extern void execution_start(const Execution *execution);

/* For variables that the plan was made to give. */
extern SolutionReader solutions_begin(const Execution *execution, const VariableSet *variables);

/* Sets row and count. False at the end. */
extern bool solutions_next(SolutionReader *reader);

/* The id of a constant or a parameter; TERM_NONE for anything else. */
extern TermId execution_fixed_term(const Execution *execution, const PatternTerm *term);
extern TermId execution_fixed_value(const Execution *execution, const Expression *expression);

#endif
