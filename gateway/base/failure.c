/* failure.c: raises and catches errors, in each thread by itself. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/failure.h"
#include "base/text.h"

typedef struct Handler
{
    jmp_buf place;
    Failure *failure;
} Handler;

static _Thread_local Handler *innermost;

bool
attempt(void (*work)(void *argument), void *argument, Failure *failure)
{
    Handler *outer = innermost;
    Handler handler = {.failure = failure};

    if (setjmp(handler.place) != 0)
    {
        innermost = outer;
        return false;
    }
    innermost = &handler;
    work(argument);
    innermost = outer;
    return true;
}

void
fail_again(const Failure *failure)
{
    *innermost->failure = *failure;
    longjmp(innermost->place, 1);
}

/* A message may quote a client's bytes, or be cut within a character. */
static void
mend_encoding(char *message)
{
    for (Text rest = text_of(message); rest.length > 0;)
    {
        size_t size = utf8_character_size(rest);

        if (size == 0)
            message[rest.data - message] = '?';
        rest = text_after(rest, size == 0 ? 1 : size);
    }
}

void
fail(const char *sqlstate, const char *format, ...)
{
    Failure failure;
    va_list arguments;

    snprintf(failure.sqlstate, sizeof failure.sqlstate, "%s", sqlstate);
    va_start(arguments, format);
    vsnprintf(failure.message, sizeof failure.message, format, arguments);
    va_end(arguments);
    mend_encoding(failure.message);
    fail_again(&failure);
}

bool
failure_is(const Failure *failure, const char *prefix)
{
    return strncmp(failure->sqlstate, prefix, strlen(prefix)) == 0;
}

bool
failure_is_transient(const Failure *failure)
{
    return failure_is(failure, "40") || failure_is(failure, "55P03") ||
           failure_is(failure, "57P") || failure_is(failure, CONNECTION_FAILED) ||
           failure_is(failure, TOO_MANY_CLIENTS);
}
