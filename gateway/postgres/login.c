/* login.c: checks a password by connecting with it, and remembers the answer briefly. */
#include <gnutls/crypto.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>

#include "base/log.h"
#include "base/options.h"
#include "postgres/login.h"

/* HTTP sends the password with each request. A changed one stops working after this long. */
#define REMEMBERED_MILLISECONDS 10000
#define REMEMBERED_LOGINS 256

/* Checks connect outside the pool, so that wrong passwords take nothing from it. */
#define CHECKS_AT_ONCE 4

#define CONNECT_MILLISECONDS 10000

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct
{
    LoginKey key;
    int64_t until;
} remembered[REMEMBERED_LOGINS];
static unsigned int remembered_count;
static sem_t checks;
static unsigned char secret[32];

/* A later keyword overrides an earlier one, so --dsn cannot set the user. */
static const char *const keywords[] = {"connect_timeout",
                                       "fallback_application_name",
                                       "dbname",
                                       "client_encoding",
                                       "user",
                                       "password",
                                       NULL};

#define CONNECTION_VALUES(user, password)                                                          \
    ((const char *[]){"10", "graticule-gateway", options.dsn, "UTF8", user, password, NULL})

void
logins_start(void)
{
    char *problem = NULL;

    if (strchr(options.dsn, '=') != NULL || strstr(options.dsn, "://") != NULL)
        PQconninfoFree(PQconninfoParse(options.dsn, &problem));
    if (problem != NULL)
        log_and_exit("--dsn is malformed: %.*s", (int) strcspn(problem, "\n"), problem);
    if (gnutls_rnd(GNUTLS_RND_KEY, secret, sizeof secret) < 0)
        log_and_exit("there are no random numbers");
    sem_init(&checks, 0, CHECKS_AT_ONCE);
}

bool
login_keys_match(const LoginKey *a, const LoginKey *b)
{
    return memcmp(a->digest, b->digest, sizeof a->digest) == 0;
}

static _Noreturn void
refuse(void)
{
    fail(LOGIN_REFUSED, "the user or the password was not accepted");
}

/*
 * libpq gives no SQLSTATE for a failed connection, but has it in the text of a verbose error.
 * Classes 28, 3D and 42 are the server's refusals of a role or a database.
 */
static bool
was_refused(const PGconn *connection)
{
    const char *message = PQerrorMessage(connection);

    return strstr(message, ":  28") != NULL || strstr(message, ":  3D000") != NULL ||
           strstr(message, ":  42501") != NULL;
}

static void
log_notice(void *state, const char *message)
{
    log_line("PostgreSQL says: %s", message);
}

/* The step-by-step form lets errors be made verbose first, but leaves the timeout to us. */
static PGconn *
open_connection(const Login *login)
{
    PGconn *connection =
        PQconnectStartParams(keywords,
                             login->is_anonymous ? CONNECTION_VALUES(options.anonymous, NULL)
                                                 : CONNECTION_VALUES(login->user, login->password),
                             true);
    PostgresPollingStatusType status =
        PQstatus(connection) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;

    PQsetErrorVerbosity(connection, PQERRORS_VERBOSE);
    while ((status == PGRES_POLLING_WRITING || status == PGRES_POLLING_READING) &&
           poll(&(struct pollfd){PQsocket(connection),
                                 status == PGRES_POLLING_READING ? POLLIN : POLLOUT},
                1, CONNECT_MILLISECONDS) != 0)
        status = PQconnectPoll(connection);
    PQsetErrorVerbosity(connection, PQERRORS_DEFAULT);
    PQsetNoticeProcessor(connection, log_notice, NULL);
    return connection;
}

PGconn *
login_connect(const Login *login, Client *client)
{
    client_mark_waiting(client);

    PGconn *connection = open_connection(login);
    bool is_open = PQstatus(connection) == CONNECTION_OK;

    client_mark_active(client);
    if (is_open && (login->is_anonymous || PQconnectionUsedPassword(connection)))
        return connection;

    bool is_refusal = is_open || was_refused(connection);

    if (is_open)
        log_line("%s %s: PostgreSQL let \"%s\" in without checking the password; give the gateway "
                 "a scram-sha-256 rule in pg_hba.conf",
                 client->protocol, client->address, login->user);
    else
        log_line("%s %s: %s", client->protocol, client->address,
                 *PQerrorMessage(connection) != '\0' ? PQerrorMessage(connection)
                                                     : "PostgreSQL did not answer in time");
    PQfinish(connection);
    if (is_refusal)
        refuse();
    fail(CONNECTION_FAILED, "the gateway could not connect to PostgreSQL");
}

static bool
is_remembered(const LoginKey *key)
{
    int64_t now = clock_now();
    bool found = false;

    pthread_mutex_lock(&lock);
    for (unsigned int i = 0; i < REMEMBERED_LOGINS && !found; i++)
        found = remembered[i].until > now && login_keys_match(&remembered[i].key, key);
    pthread_mutex_unlock(&lock);
    return found;
}

typedef struct Check
{
    const Login *login;
    Client *client;
} Check;

static void
check_password(void *argument)
{
    const Check *check = argument;

    /* Another client may have had the same one checked while this one waited. */
    if (is_remembered(&check->login->key))
        return;
    PQfinish(login_connect(check->login, check->client));
    pthread_mutex_lock(&lock);

    unsigned int place = remembered_count++ % REMEMBERED_LOGINS;

    remembered[place].key = check->login->key;
    remembered[place].until = clock_now() + REMEMBERED_MILLISECONDS;
    pthread_mutex_unlock(&lock);
}

/* In place of an empty one, libpq would use the gateway's own user or password. */
static void
copy_credential(char *target, size_t size, Text text)
{
    if (text.length == 0 || text.length >= size || memchr(text.data, '\0', text.length) != NULL)
        refuse();
    memcpy(target, text.data, text.length);
}

void
login_with_password(Login *login, Client *client, Text user, Text password)
{
    char both[sizeof login->user + sizeof login->password];
    Failure failure;

    login_forget(login);
    copy_credential(login->user, sizeof login->user, user);
    copy_credential(login->password, sizeof login->password, password);
    memcpy(both, login->user, user.length + 1);
    memcpy(both + user.length + 1, login->password, password.length);
    if (gnutls_hmac_fast(GNUTLS_MAC_SHA256, secret, sizeof secret, both,
                         user.length + 1 + password.length, login->key.digest) < 0)
        refuse();
    if (!is_remembered(&login->key))
    {
        client_mark_waiting(client);
        while (sem_wait(&checks) != 0)
            continue;

        bool is_right = attempt(check_password, &(Check){login, client}, &failure);

        sem_post(&checks);
        client_mark_active(client);
        if (!is_right)
            fail_again(&failure);
    }
    login->is_valid = true;
    client->is_logged_in = true;
}

void
login_anonymously(Login *login, Client *client)
{
    login_forget(login);
    if (options.anonymous == NULL)
        fail(LOGIN_REFUSED, "a user and a password are needed");
    login->is_valid = login->is_anonymous = true;
    client->is_logged_in = true;
}

void
login_forget(Login *login)
{
    explicit_bzero(login, sizeof(Login));
}

bool
postgres_answers(void)
{
    while (sem_wait(&checks) != 0)
        continue;

    PGPing answer = PQpingParams(keywords, CONNECTION_VALUES(options.anonymous, NULL), true);

    sem_post(&checks);
    return answer == PQPING_OK;
}
