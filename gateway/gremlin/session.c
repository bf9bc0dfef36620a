/* session.c: a connection's transactions, and the names of those that ended against their will. */
#include <pthread.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/memory.h"
#include "gremlin/session.h"

#define NAME_SIZE 128
#define LOST_LIMIT 1024

/*
 * A driver may connect again and carry on with a session. Its later writes would then be committed
 * without its earlier ones.
 */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char lost[LOST_LIMIT][NAME_SIZE];
static unsigned int lost_count;

static bool
is_lost(Text name, bool forgets)
{
    bool found = false;

    pthread_mutex_lock(&lock);
    for (unsigned int i = 0; i < LOST_LIMIT && i < lost_count; i++)
    {
        if (!text_is(name, lost[i]))
            continue;
        found = true;
        if (forgets)
            lost[i][0] = '\0';
    }
    pthread_mutex_unlock(&lock);
    return found;
}

static _Noreturn void
fail_lost(void)
{
    fail(TRANSACTION_FAILED,
         "the session's transaction was rolled back when its connection closed");
}

Text
session_name(Text name)
{
    if (name.length == 0 || name.length >= NAME_SIZE)
        fail(MALFORMED, "a session's name must have 1 to %d bytes", NAME_SIZE - 1);
    return text_of(text_to_string(name));
}

static Session **
find(Session **sessions, Text name)
{
    while (*sessions != NULL && !text_is(name, (*sessions)->name))
        sessions = &(*sessions)->next;
    return sessions;
}

bool
session_is_open(Session **sessions, Text name)
{
    return *find(sessions, name) != NULL;
}

static void
remove_session(Session **link)
{
    Session *session = *link;

    *link = session->next;
    pool_release(&session->backend);
    free(session);
}

Backend *
session_backend(Session **sessions, Text name, const Login *login, Client *client)
{
    Session **link = find(sessions, name);

    if (*link != NULL && (*link)->backend != NULL)
        return (*link)->backend;
    if (*link != NULL)
        fail(TRANSACTION_FAILED, "the session's transaction has failed, and must be rolled back");
    if (is_lost(name, false))
        fail_lost();

    Session *session = calloc(1, sizeof(Session) + name.length + 1);

    if (session == NULL)
        fail(OUT_OF_MEMORY, "the gateway is out of memory");
    memcpy(session->name, name.data, name.length);
    *link = session;
    session->backend = pool_acquire(login, client);
    backend_begin(session->backend, false);
    return session->backend;
}

void
session_note_failure(Session **sessions, Text name, bool is_first_work)
{
    Session **link = find(sessions, name);

    if (*link != NULL && is_first_work)
        remove_session(link);
    else if (*link != NULL)
        pool_release(&(*link)->backend);
}

static void
commit(void *argument)
{
    const Session *session = argument;

    if (session->backend == NULL)
        fail(TRANSACTION_FAILED, "the transaction had failed, so it was rolled back");
    backend_limit_time(session->backend, 0);
    backend_commit(session->backend);
}

void
session_end(Session **sessions, Text name, bool commits)
{
    Session **link = find(sessions, name);
    Failure failure;

    if (*link == NULL)
    {
        if (is_lost(name, true) && commits)
            fail_lost();
        return;
    }

    bool succeeded = !commits || attempt(commit, *link, &failure);

    remove_session(link);
    if (!succeeded)
        fail_again(&failure);
}

void
sessions_abandon(Session **sessions)
{
    while (*sessions != NULL)
    {
        const Session *session = *sessions;

        if (session->backend != NULL)
            log_line("gremlin %s: the connection closed, so its transaction was rolled back",
                     session->backend->client->address);
        pthread_mutex_lock(&lock);
        memcpy(lost[lost_count++ % LOST_LIMIT], session->name, strlen(session->name) + 1);
        pthread_mutex_unlock(&lock);
        remove_session(sessions);
    }
}
