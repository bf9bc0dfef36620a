/* operation.h: runs SPARQL for an HTTP request. */
#ifndef SPARQL_OPERATION_H
#define SPARQL_OPERATION_H

#include "http/exchange.h"
#include "postgres/pool.h"

typedef struct Operation
{
    Exchange *exchange;
    Backend *backend;
    Text graph;

    /* Arguments of the SQL functions, in SQL's notation. No text is NULL, or no parameters. */
    Text parameters;
    Text default_graphs;
    Text named_graphs;
    void *state;
} Operation;

/* Lends the operation a backend while work runs. */
extern void operation_run(Operation *operation, void (*work)(void *operation));

extern void operation_update(Operation *operation, Text update);
extern bool operation_ask(Operation *operation, Text query);

/* Answers the request with the result. The answer takes over the backend if it is long. */
extern void operation_answer(Operation *operation, Text query);

/* The values of all fields of that name as an array in SQL's notation, or no text. */
extern Text sql_array_of(const Field *fields, const char *name);

#endif
