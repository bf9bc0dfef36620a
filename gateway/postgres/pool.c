/* pool.c: lends connections, in the order in which clients ask. */
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "base/log.h"
#include "base/options.h"
#include "postgres/pool.h"

#define WAIT_SECONDS 30
#define IDLE_SECONDS 300

/* No server restarts this soon after it has answered. */
#define TRUSTED_MILLISECONDS 5

typedef struct Waiter
{
    struct Waiter *next;
    pthread_cond_t turn;
} Waiter;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Backend *idle; /* the last used comes first, since its caches are warm */
static int idle_count;
static int lent_count;
static Waiter *waiters;
static bool is_draining;

static void
close_backend(Backend *backend)
{
    if (backend != NULL)
        PQfinish(backend->connection);
    free(backend);
}

static void
wake_first(void)
{
    if (waiters != NULL && lent_count < options.pool_size)
        pthread_cond_signal(&waiters->turn);
}

static Waiter **
link_to(const Waiter *waiter)
{
    Waiter **link = &waiters;

    while (*link != waiter)
        link = &(*link)->next;
    return link;
}

/* Under the lock. False if it gave up. */
static bool
wait_for_turn(Client *client)
{
    Waiter self = {NULL, PTHREAD_COND_INITIALIZER};
    int seconds = 0;

    *link_to(NULL) = &self;
    while ((waiters != &self || lent_count == options.pool_size) && seconds < WAIT_SECONDS &&
           !is_draining)
    {
        struct timespec until;

        /* One that holds a backend may be waiting for itself, so it counts as stalled. */
        if (client->backends == 0)
            client_mark_waiting(client);
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec++;
        if (pthread_cond_timedwait(&self.turn, &lock, &until) != 0)
            seconds = client_has_left(client) ? WAIT_SECONDS : seconds + 1;
    }
    client_mark_active(client);
    *link_to(&self) = self.next;
    pthread_cond_destroy(&self.turn);
    return seconds < WAIT_SECONDS && !is_draining;
}

/* One with that key. Failing that, the oldest if it must make room; or else NULL. */
static Backend *
take_idle(const LoginKey *key)
{
    for (Backend **link = &idle; *link != NULL; link = &(*link)->next)
    {
        Backend *backend = *link;

        if (login_keys_match(&backend->key, key) ||
            (backend->next == NULL && lent_count + idle_count > options.pool_size))
        {
            *link = backend->next;
            idle_count--;
            return backend;
        }
    }
    return NULL;
}

/* The server says nothing to an idle connection, except that it is going down. */
static bool
is_alive(const Backend *backend)
{
    return clock_now() - backend->idle_since < TRUSTED_MILLISECONDS ||
           poll(&(struct pollfd){PQsocket(backend->connection), POLLIN}, 1, 0) == 0;
}

static void
give_back(Backend *backend)
{
    pthread_mutex_lock(&lock);
    if (backend != NULL)
    {
        backend->idle_since = clock_now();
        backend->next = idle;
        idle = backend;
        idle_count++;
    }
    lent_count--;
    wake_first();
    pthread_mutex_unlock(&lock);
}

typedef struct Opening
{
    const Login *login;
    Client *client;
    Backend *backend;
} Opening;

static void
open_backend(void *argument)
{
    Opening *opening = argument;
    PGconn *connection = login_connect(opening->login, opening->client);

    /* With this, a query ends even if the gateway is killed, or a cancel comes too early. */
    PQclear(PQexec(connection, "SET client_connection_check_interval = 1000"));
    opening->backend = malloc(sizeof(Backend));
    if (opening->backend == NULL)
    {
        PQfinish(connection);
        fail(OUT_OF_MEMORY, "the gateway is out of memory");
    }
    *opening->backend = (Backend){.key = opening->login->key, .connection = connection};
}

Backend *
pool_acquire(const Login *login, Client *client)
{
    Opening opening = {login, client};
    Failure failure;

    if (!login->is_valid)
        fail(LOGIN_REFUSED, "the client has not logged in");
    pthread_mutex_lock(&lock);

    bool has_turn = wait_for_turn(client);
    bool is_stopping = is_draining;

    lent_count += has_turn;
    opening.backend = has_turn ? take_idle(&login->key) : NULL;
    wake_first();
    pthread_mutex_unlock(&lock);
    if (is_stopping)
        fail(STOPPING, "the gateway is stopping");
    if (!has_turn)
        fail(TOO_MANY_CLIENTS, "all %d connections to PostgreSQL stayed busy", options.pool_size);
    if (opening.backend == NULL || !login_keys_match(&opening.backend->key, &login->key) ||
        !is_alive(opening.backend))
    {
        close_backend(opening.backend);
        if (!attempt(open_backend, &opening, &failure))
        {
            give_back(NULL);
            fail_again(&failure);
        }
    }
    opening.backend->client = client;
    client->backends++;
    return opening.backend;
}

void
pool_release(Backend **place)
{
    Backend *backend = *place;

    if (backend == NULL)
        return;
    *place = NULL;
    backend->client->backends--;
    if (!backend_reset(backend))
    {
        close_backend(backend);
        backend = NULL;
    }
    give_back(backend);
}

/* Under the lock. */
static void
close_idle(int64_t used_before)
{
    for (Backend **link = &idle; *link != NULL;)
    {
        Backend *backend = *link;

        if (backend->idle_since >= used_before && is_alive(backend))
            link = &backend->next;
        else
        {
            *link = backend->next;
            idle_count--;
            close_backend(backend);
        }
    }
}

bool
pool_sweep(void)
{
    pthread_mutex_lock(&lock);
    close_idle(clock_now() - IDLE_SECONDS * 1000);

    bool is_wanted = waiters != NULL;

    pthread_mutex_unlock(&lock);
    return is_wanted;
}

int
pool_drain(void)
{
    pthread_mutex_lock(&lock);
    is_draining = true;
    close_idle(INT64_MAX);

    int count = lent_count;

    pthread_mutex_unlock(&lock);
    return count;
}
