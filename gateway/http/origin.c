/* origin.c: checks the headers Host, Origin and Sec-Fetch-Site. */
#include <arpa/inet.h>

#include "base/memory.h"
#include "base/options.h"
#include "http/origin.h"
#include "net/tls.h"

static bool
is_listed(const Names *names, Text name)
{
    for (int i = 0; i < names->count; i++)
        if (text_is_any_case(name, names->items[i]))
            return true;
    return false;
}

bool
origin_is_listed(Text origin)
{
    return is_listed(&options.origins, origin);
}

/* A hostile site can point a name of its own at this server, but cannot be at its address. */
static bool
is_own_host(Text host)
{
    bool is_bracketed = host.length > 0 && host.data[0] == '[';
    Text rest = text_after(host, is_bracketed);
    Text name = text_split(&rest, is_bracketed ? "]" : ":");
    const char *string = text_to_string(name);
    struct in6_addr address;

    return inet_pton(is_bracketed ? AF_INET6 : AF_INET, string, &address) == 1 ||
           text_is_any_case(name, "localhost") || text_is_any_case(name, options.listen) ||
           is_listed(&options.hosts, name) || tls_covers(string);
}

/* Some WebSocket libraries give the server's own address as their origin. */
static bool
is_own_origin(Text origin, Text host)
{
    text_split(&origin, "://");
    return host.data != NULL && text_is_any_case(origin, host.data);
}

void
origin_check(Exchange *exchange)
{
    Text host = exchange_header(exchange, MHD_HTTP_HEADER_HOST);
    Text origin = exchange_header(exchange, MHD_HTTP_HEADER_ORIGIN);
    Text site = exchange_header(exchange, "Sec-Fetch-Site");

    if (host.data != NULL && !is_own_host(host))
        exchange_refuse(exchange, MHD_HTTP_FORBIDDEN,
                        "the host \"%.*s\" is not allowed; see --allow-host", EXCERPT(host));
    if (origin.data != NULL && !origin_is_listed(origin) && !is_own_origin(origin, host))
        exchange_refuse(exchange, MHD_HTTP_FORBIDDEN,
                        "the origin \"%.*s\" is not allowed; see --allow-origin", EXCERPT(origin));

    /* An image, a script or a link has no Origin. */
    if (origin.data == NULL && (text_is(site, "cross-site") || text_is(site, "same-site")))
        exchange_refuse(exchange, MHD_HTTP_FORBIDDEN,
                        "a page of another site may not send requests");
}
