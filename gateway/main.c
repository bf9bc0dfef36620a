/* main.c: graticule-gateway. Starts the servers, enforces time limits, and stops on a signal. */
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/log.h"
#include "base/options.h"
#include "bolt/server.h"
#include "gremlin/server.h"
#include "http/server.h"
#include "net/listener.h"
#include "net/tls.h"
#include "postgres/pool.h"
#include "sparql/service.h"

#define SWEEP_MILLISECONDS 250
#define FINISH_MILLISECONDS 5000
#define LEAVE_MILLISECONDS 1000

static void
serve_health(Exchange *exchange)
{
    client_mark_waiting(exchange->client);

    bool answers = postgres_answers();

    client_mark_active(exchange->client);
    if (!answers)
        fail(CONNECTION_FAILED, "PostgreSQL does not answer");
    exchange_reply(exchange, MHD_HTTP_OK, PLAIN_TEXT, text_of("ok\n"));
}

static const Route routes[] = {
    {"/health", "GET, HEAD", .serve = serve_health},
    {"/gremlin", "GET", .serve = gremlin_serve},
    {"/*/sparql", "GET, HEAD, POST", true, sparql_serve_query},
    {"/*/update", "POST", true, sparql_serve_update},
    {"/*/data", "GET, HEAD, PUT, POST, DELETE", true, sparql_serve_store},
    {"/*/data/", "GET, HEAD, PUT, POST, DELETE", true, sparql_serve_store},
    {0},
};

/* Threads inherit the mask, so the signals reach only this descriptor. */
static int
catch_signals(void)
{
    sigset_t signals;

    signal(SIGPIPE, SIG_IGN);
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, 0);
}

static void
allow_many_sockets(void)
{
    struct rlimit limit;

    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static void
wait_for_none(int (*count)(void), int milliseconds)
{
    for (int64_t end = clock_now() + milliseconds; count() > 0 && clock_now() < end;)
        poll(NULL, 0, 10);
}

/* Closing only the reading half lets an answer that is ready still go out. */
static void
stop(void)
{
    log_line("stopping");
    wait_for_none(pool_drain, FINISH_MILLISECONDS);
    clients_shut_down(SHUT_RD);
    wait_for_none(clients_count, LEAVE_MILLISECONDS);
    clients_shut_down(SHUT_RDWR);
    wait_for_none(clients_count, LEAVE_MILLISECONDS);
    pool_drain();
    log_line("stopped");
}

int
main(int count, char **arguments)
{
    options_read(count, arguments);
    logins_start();
    tls_load();
    allow_many_sockets();

    struct pollfd events[] = {{catch_signals(), POLLIN}, {-1, POLLIN}};

    if (options.port != PORT_OFF)
        http_start(listener_open(options.port, "HTTP and WebSocket"), routes);
    if (options.bolt_port != PORT_OFF)
        events[1].fd = listener_open(options.bolt_port, "Bolt");
    log_line("ready");
    for (int64_t next_sweep = 0; events[0].revents == 0;)
    {
        poll(events, lengthof(events), SWEEP_MILLISECONDS);
        if (events[1].revents != 0)
            bolt_accept(events[1].fd);
        if (clock_now() >= next_sweep)
        {
            clients_sweep(pool_sweep());
            next_sweep = clock_now() + SWEEP_MILLISECONDS;
        }
    }
    close(events[1].fd);
    http_stop_accepting();
    stop();

    /* A thread may still be blocked on a server that hangs, so the libraries are not torn down. */
    _exit(0);
}
