/* session.h: a session is a transaction, which starts with its first query after any commit. */
#ifndef GREMLIN_SESSION_H
#define GREMLIN_SESSION_H

#include "postgres/pool.h"

typedef struct Session
{
    struct Session *next;
    Backend *backend;
    char name[];
} Session;

/* Returns the name, which the functions below then take. Fails if it cannot be one. */
extern Text session_name(Text name);

/*
 * The connection's open transaction of that name, which is begun if there is none. Fails if the
 * name is that of a transaction that was lost with an earlier connection.
 */
extern Backend *session_backend(Session **sessions, Text name, const Login *login, Client *client);

extern bool session_is_open(Session **sessions, Text name);

/* Rolls back. Unless that loses no earlier work, the session refuses queries until it is ended. */
extern void session_note_failure(Session **sessions, Text name, bool is_first_work);

/* Commits or rolls back. With no open transaction it does nothing. */
extern void session_end(Session **sessions, Text name, bool commits);

/* For a connection that closes: rolls back all that it has open. */
extern void sessions_abandon(Session **sessions);

#endif
