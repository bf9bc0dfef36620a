/* backend.h: one connection to PostgreSQL, lent to one client. */
#ifndef POSTGRES_BACKEND_H
#define POSTGRES_BACKEND_H

#include "postgres/login.h"

#define STATEMENT_LIMIT 16

/*
 * It is prepared on first use, and gives one column. It has a letter for each argument: "b" for the
 * bytes of a text or a bytea, and "s" for a value of another type as SQL spells it.
 */
typedef struct Statement
{
    const char *name;
    const char *arguments;
    const char *sql;
} Statement;

typedef struct Backend
{
    struct Backend *next; /* in the pool */
    LoginKey key;
    int64_t idle_since;

    PGconn *connection;
    const Statement *prepared[STATEMENT_LIMIT];
    Client *client;
    int64_t deadline; /* by clock_now, at which a statement is canceled; 0 for none */
    PGresult *row;
    bool repeats_row;
} Backend;

/* Starts it. An argument that is no text is NULL. The last statement must have been read to its
 * end. */
extern void backend_send(Backend *backend, const Statement *statement, const Text *arguments);

/*
 * The next row, which is terminated, and valid until the next call. False at the end, by when a
 * statement outside a transaction is committed. Fails with PostgreSQL's error.
 */
extern bool backend_next(Backend *backend, Text *row);

/* Makes backend_next give the last row once more. */
extern void backend_put_back(Backend *backend);

/* Runs it to its end. Returns its last row, in request memory. */
extern Text backend_run(Backend *backend, const Statement *statement, const Text *arguments);

extern void backend_begin(Backend *backend, bool is_read_only);

/* Fails if the transaction had failed, and so was rolled back. */
extern void backend_commit(Backend *backend);

/* Gives a statement that many milliseconds from now. 0 or less is no limit. */
extern void backend_limit_time(Backend *backend, int64_t milliseconds);

/* For the pool: cancels and rolls back. False if the connection cannot be used again. */
extern bool backend_reset(Backend *backend);

#endif
