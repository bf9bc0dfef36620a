/* statement.h: the SELECT for one assignment, and the reading of its rows. */
#ifndef CYPHER_TABLES_STATEMENT_H
#define CYPHER_TABLES_STATEMENT_H

#include "cypher/tables/assignment.h"

typedef struct QueryPlan
{
    Execution *execution;
    List *assignments;
    VariableSet *elements;
    List *properties;     /* of KnownColumn. More may be added until the operator is prepared */
    VariableSet *results; /* the elements that will be shown with all their properties */

    bool groups;     /* equal rows may come as one, with their number */
    bool pages;      /* the first few rows may be all that is read */
    int64 limit;     /* or NO_LIMIT */
    List *orderings; /* with a limit, by assignment: what follows ORDER BY, or NULL */
} QueryPlan;

typedef struct SqlStatement
{
    Execution *execution;
    Assignment *assignment;
    struct Output *outputs;
    int width;
    const char *text; /* without a limit */
    bool is_counted;  /* its last column says how often the row occurs */
} SqlStatement;

extern SqlStatement statement_make(const QueryPlan *plan, int number, const VariableSet *variables);

/* Sets an id for each variable, and after them how often the row occurs, which may be 0. */
extern void statement_read_row(const SqlStatement *statement, const Datum *values,
                               const bool *nulls, TermId *row);

/* Without the schemas of what is built in, which only get in a reader's way. */
extern void statement_show(StringInfo out, const SqlStatement *statement);

#endif
