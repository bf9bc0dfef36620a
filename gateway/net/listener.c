/* listener.c: binds a port, and logs which it is. */
#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>

#include "base/log.h"
#include "base/options.h"
#include "net/listener.h"

static bool
is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *) address)->sin6_addr);
    return ntohl(((const struct sockaddr_in *) address)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

int
listener_open(int port, const char *purpose)
{
    struct addrinfo *found;
    char service[12];

    snprintf(service, sizeof service, "%d", port);

    int problem = getaddrinfo(options.listen, service,
                              &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);

    if (problem != 0)
        log_and_exit("cannot listen on \"%s\": %s", options.listen, gai_strerror(problem));
    if (!is_loopback(found->ai_addr) && options.tls_key == NULL && !options.allows_plain_network)
        log_and_exit("%s is not a loopback address, so passwords would cross the network: give "
                     "--tls-certificate and --tls-key, or --insecure-no-tls",
                     options.listen);

    int listener = socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK, 0);

    /* Accepted sockets inherit these. Keep-alive finds a client whose machine has vanished. */
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    setsockopt(listener, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int));
    setsockopt(listener, IPPROTO_TCP, TCP_KEEPIDLE, &(int){60}, sizeof(int));
    setsockopt(listener, IPPROTO_TCP, TCP_KEEPINTVL, &(int){10}, sizeof(int));
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (listener < 0 || bind(listener, found->ai_addr, found->ai_addrlen) != 0 ||
        listen(listener, SOMAXCONN) != 0)
        log_and_exit("cannot listen on %s port %d: %s", options.listen, port, strerror(errno));
    getsockname(listener, found->ai_addr, &found->ai_addrlen);
    getnameinfo(found->ai_addr, found->ai_addrlen, NULL, 0, service, sizeof service,
                NI_NUMERICSERV);
    log_line("listening for %s on %s port %s%s", purpose, options.listen, service,
             options.tls_key != NULL ? ", with TLS" : "");
    freeaddrinfo(found);
    return listener;
}
