/*
 * client.h: the connected clients. Each is served by a thread of its own, which simply blocks.
 * Time limits are enforced from outside, by shutting down the client's socket.
 */
#ifndef NET_CLIENT_H
#define NET_CLIENT_H

#include <netinet/in.h>
#include <stdatomic.h>

#include "base/failure.h"

#define WAIT_FOREVER (-1)

/* What a protocol makes of input that arrives while a query runs. */
typedef enum Attention
{
    ATTENTION_GO_ON,
    ATTENTION_ENOUGH, /* the rest must wait */
    ATTENTION_INTERRUPT
} Attention;

typedef struct Client
{
    struct Client *previous;
    struct Client *next;
    int socket;
    char address[INET6_ADDRSTRLEN + 8];
    bool is_dismissed;

    /* The client's thread writes these, and the sweep reads them. */
    const char *_Atomic protocol;
    _Atomic int64_t idle_since; /* 0 while it waits for PostgreSQL */
    atomic_int backends;        /* how many it holds */
    atomic_bool has_spoken;     /* it has sent a whole request or handshake */
    atomic_bool is_logged_in;

    int input; /* where its bytes are read, which TLS may make another socket */
    Attention (*attend)(void *state); /* reads what has come, without waiting; or NULL */
    void *state;
} Client;

/* NULL if there are too many, or the gateway is stopping. The caller closes the socket, afterwards.
 */
extern Client *client_add(int socket, const char *protocol);
extern void client_remove(Client *client);

/* Starts its idle time anew, or stops that while the delay is PostgreSQL's. */
extern void client_mark_active(Client *client);
extern void client_mark_waiting(Client *client);

/*
 * Waits until a socket can be read, or returns false after that many milliseconds. Fails if the
 * client leaves or interrupts.
 */
extern bool client_wait_for(Client *client, int socket, int milliseconds);
extern bool client_has_left(const Client *client);

extern void client_log(const Client *client, const Failure *failure);

/* Dismisses those that have been idle too long, which is sooner if others need their backends. */
extern void clients_sweep(bool backends_are_wanted);

/* Takes no more clients, and calls shutdown() on the sockets of those that there are. */
extern void clients_shut_down(int how);
extern int clients_count(void);

/* Runs serve in a detached thread. False if there is none to be had. */
extern bool thread_start(void *(*serve)(void *argument), void *argument);

#endif
