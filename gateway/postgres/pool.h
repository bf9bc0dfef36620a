/*
 * pool.h: the connections to PostgreSQL. One is lent only for the user and password that opened
 * it. Clients send no SQL, so a transaction is all the state that they can leave in it.
 */
#ifndef POSTGRES_POOL_H
#define POSTGRES_POOL_H

#include "postgres/backend.h"

/* Waits its turn if all are lent. */
extern Backend *pool_acquire(const Login *login, Client *client);

/* Cancels and rolls back what is unfinished, and sets the pointer, which may be NULL, to NULL. */
extern void pool_release(Backend **place);

/* Closes those that have long been idle. Returns whether any client is waiting. */
extern bool pool_sweep(void);

/* Lends no more, and closes those that are idle. Returns how many are still lent. */
extern int pool_drain(void);

#endif
