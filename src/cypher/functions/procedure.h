/* procedure.h: what CALL can name. */
#ifndef CYPHER_PROCEDURE_H
#define CYPHER_PROCEDURE_H

#include "cypher/functions/function.h"

#define PROCEDURE_COLUMNS 16

typedef struct ProcedureDef
{
    /* The call gives a list of rows, each a list with a value for each column. */
    FunctionDef function;
    const char *columns[PROCEDURE_COLUMNS]; /* NULL after the last */
    bool writes;
} ProcedureDef;

/* A table ends with a row that has no name. */
extern const ProcedureDef cypher_analytic_procedures[];
extern const ProcedureDef cypher_route_procedures[];

/* NULL if there is none. nearest is then given every name. */
extern const ProcedureDef *cypher_find_procedure(const char *name, Spelling *nearest);

#endif
