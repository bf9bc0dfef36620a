/* client.c: keeps the list of clients, and their limits of number and time. */
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/options.h"
#include "net/client.h"

#define FIRST_REQUEST_SECONDS 10
#define CONTESTED_SECONDS 5

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Client *clients;
static int count;
static bool is_closed;

static void
dismiss(Client *client, const char *reason)
{
    log_line("%s %s: disconnected, because %s", client->protocol, client->address, reason);
    client->is_dismissed = true;
    shutdown(client->socket, SHUT_RDWR);
}

/* Clients that never log in must not keep out those that would. */
static bool
make_room(void)
{
    Client *oldest = NULL;

    for (Client *client = clients; client != NULL; client = client->next)
        if (!client->is_dismissed && !client->is_logged_in && client->idle_since != 0)
            oldest = client;
    if (oldest != NULL)
        dismiss(oldest, "it has not logged in, and --max-clients is reached");
    return oldest != NULL;
}

static void
describe_peer(Client *client)
{
    struct sockaddr_storage peer;
    socklen_t size = sizeof peer;
    char host[INET6_ADDRSTRLEN] = "?";
    char port[6] = "?";

    if (getpeername(client->socket, (struct sockaddr *) &peer, &size) == 0)
        getnameinfo((struct sockaddr *) &peer, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(client->address, sizeof client->address, "%s:%s", host, port);
}

Client *
client_add(int socket, const char *protocol)
{
    Client *client = malloc(sizeof(Client));

    if (client == NULL)
        return NULL;
    *client = (Client){
        .socket = socket, .input = socket, .protocol = protocol, .idle_since = clock_now()};
    describe_peer(client);
    pthread_mutex_lock(&lock);

    bool fits = !is_closed && (count < options.max_clients || make_room());

    if (fits)
    {
        client->next = clients;
        if (clients != NULL)
            clients->previous = client;
        clients = client;
        count++;
    }
    else
        log_line("%s %s: refused, because %s", protocol, client->address,
                 is_closed ? "the gateway is stopping" : "--max-clients is reached");
    pthread_mutex_unlock(&lock);
    if (fits)
        return client;
    free(client);
    return NULL;
}

void
client_remove(Client *client)
{
    pthread_mutex_lock(&lock);
    *(client->previous == NULL ? &clients : &client->previous->next) = client->next;
    if (client->next != NULL)
        client->next->previous = client->previous;
    count--;
    pthread_mutex_unlock(&lock);
    free(client);
}

void
client_mark_active(Client *client)
{
    client->idle_since = clock_now();
}

void
client_mark_waiting(Client *client)
{
    client->idle_since = 0;
}

bool
client_has_left(const Client *client)
{
    return poll(&(struct pollfd){client->input, POLLRDHUP}, 1, 0) > 0;
}

bool
client_wait_for(Client *client, int socket, int milliseconds)
{
    struct pollfd sockets[] = {{socket, POLLIN},
                               {client->input, POLLRDHUP | (client->attend != NULL ? POLLIN : 0)}};

    for (int64_t end = milliseconds == WAIT_FOREVER ? 0 : clock_now() + milliseconds;;)
    {
        client_mark_waiting(client);
        poll(sockets, 2, milliseconds);
        client_mark_active(client);
        if (sockets[1].revents & ~POLLIN)
            fail(CLIENT_GONE, "the client went away, so its query was canceled");

        Attention attention =
            sockets[1].revents != 0 ? client->attend(client->state) : ATTENTION_GO_ON;

        if (attention == ATTENTION_INTERRUPT)
            fail(CLIENT_GONE, "the client canceled its query");
        if (attention == ATTENTION_ENOUGH)
            sockets[1].events = POLLRDHUP;
        if (sockets[0].revents != 0 || (end != 0 && end <= client->idle_since))
            return sockets[0].revents != 0;
        if (end != 0)
            milliseconds = (int) (end - client->idle_since);
    }
}

void
client_log(const Client *client, const Failure *failure)
{
    log_line("%s %s: %s %s", client->protocol, client->address, failure->sqlstate,
             failure->message);
}

/* NULL if it may stay. */
static const char *
reason_to_dismiss(const Client *client, bool backends_are_wanted)
{
    int64_t since = client->idle_since;
    int64_t seconds = since == 0 ? 0 : (clock_now() - since) / 1000;

    if (!client->has_spoken && seconds >= FIRST_REQUEST_SECONDS)
        return "its first request took too long";
    if (client->backends == 0)
        return seconds >= options.idle_timeout ? "--idle-timeout has passed" : NULL;
    if (seconds >= options.transaction_timeout)
        return "--transaction-timeout has passed";
    return backends_are_wanted && seconds >= CONTESTED_SECONDS
               ? "it stalled while others waited for the pool"
               : NULL;
}

void
clients_sweep(bool backends_are_wanted)
{
    pthread_mutex_lock(&lock);
    for (Client *client = clients; client != NULL; client = client->next)
    {
        const char *reason = reason_to_dismiss(client, backends_are_wanted);

        if (reason != NULL && !client->is_dismissed)
            dismiss(client, reason);
    }
    pthread_mutex_unlock(&lock);
}

void
clients_shut_down(int how)
{
    pthread_mutex_lock(&lock);
    is_closed = true;
    for (Client *client = clients; client != NULL; client = client->next)
        shutdown(client->socket, how);
    pthread_mutex_unlock(&lock);
}

int
clients_count(void)
{
    pthread_mutex_lock(&lock);

    int result = count;

    pthread_mutex_unlock(&lock);
    return result;
}

bool
thread_start(void *(*serve)(void *argument), void *argument)
{
    pthread_t thread;

    if (pthread_create(&thread, NULL, serve, argument) != 0)
    {
        log_line("could not start a thread for a client");
        return false;
    }
    pthread_detach(thread);
    return true;
}
