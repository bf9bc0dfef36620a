/*
 * failure.h: errors. As in PostgreSQL, one has a SQLSTATE and is a longjmp, so whatever is held
 * across a call that may fail must be request memory, or belong to the connection.
 */
#ifndef BASE_FAILURE_H
#define BASE_FAILURE_H

#include <stdbool.h>

/* The gateway's own failures take the codes that PostgreSQL would give them. */
#define CONNECTION_FAILED "08006"
#define CLIENT_GONE "08003"
#define COMMIT_UNKNOWN "08007"
#define MALFORMED "08P01"
#define UNSUPPORTED "0A000"
#define INVALID_ARGUMENT "22023"
#define TRANSACTION_FAILED "25P02"
#define LOGIN_REFUSED "28000"
#define NO_PRIVILEGE "42501"
#define OUT_OF_MEMORY "53200"
#define TOO_MANY_CLIENTS "53300"
#define TOO_LARGE "54000"
#define TOO_DEEP "54001"
#define CANCELED "57014"
#define STOPPING "57P01"
#define SYSTEM_ERROR "58000"

typedef struct Failure
{
    char sqlstate[6];
    char message[2048]; /* valid UTF-8; a detail and a hint have lines of their own */
} Failure;

/* Runs work. If that fails, fills failure and returns false. */
extern bool attempt(void (*work)(void *argument), void *argument, Failure *failure);

extern _Noreturn void fail(const char *sqlstate, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
extern _Noreturn void fail_again(const Failure *failure);

/* Whether its SQLSTATE starts with these characters. */
extern bool failure_is(const Failure *failure, const char *prefix);

/* Whether the same request may succeed later. */
extern bool failure_is_transient(const Failure *failure);

#endif
