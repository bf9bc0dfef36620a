/* server.c: takes a request from libmicrohttpd, checks it, gathers its body and routes it. */
#include <stdlib.h>
#include <unistd.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/options.h"
#include "http/origin.h"
#include "http/server.h"
#include "net/tls.h"

/* It holds a request's line and headers, and the library clears it after each request. */
#define CONNECTION_MEMORY (64 << 10)

static struct MHD_Daemon *daemon_of_port;
static const Route *routes;

static bool
path_matches(const char *pattern, Text path)
{
    for (; *pattern != '\0' && path.length > 0; pattern++)
    {
        size_t count = *pattern == '*' ? strcspn(path.data, "/?") : *pattern == path.data[0];

        if (count == 0)
            return false;
        path = text_after(path, count);
    }
    return *pattern == '\0' && (path.length == 0 || pattern[-1] == '/');
}

bool
http_log_in(const Exchange *exchange, Login *login)
{
    Text header = exchange_header(exchange, MHD_HTTP_HEADER_AUTHORIZATION);

    if (header.data == NULL)
        return false;
    if (!text_is_any_case(text_split(&header, " "), "Basic"))
        fail(LOGIN_REFUSED, "only Basic authentication is supported");

    Text password = base64_decode(text_trim(header));
    Text user = text_split(&password, ":");

    login_with_password(login, exchange->client, user, password);
    return true;
}

static _Noreturn void
refuse_size(Exchange *exchange)
{
    exchange_refuse(exchange, MHD_HTTP_CONTENT_TOO_LARGE,
                    "a request may have at most %d MB; see --max-message",
                    options.max_message >> 20);
}

/* All that can be refused before the body is read. */
static void
check_headers(void *argument)
{
    Exchange *exchange = argument;
    Text length = exchange_header(exchange, MHD_HTTP_HEADER_CONTENT_LENGTH);
    const Route *route = routes;

    origin_check(exchange);
    while (route->path != NULL && !path_matches(route->path, exchange_path(exchange)))
        route++;
    if (route->path == NULL)
        exchange_refuse(exchange, MHD_HTTP_NOT_FOUND,
                        "there is nothing at %.*s; the paths are /GRAPH/sparql, /GRAPH/update, "
                        "/GRAPH/data, /gremlin and /health",
                        EXCERPT(exchange_path(exchange)));
    exchange->route = route;
    if (length.data != NULL && strtoull(length.data, NULL, 10) > (size_t) options.max_message)
        refuse_size(exchange);
    if (exchange_method_is(exchange, "OPTIONS"))
        return;
    if (!header_lists(text_of(route->methods), exchange->method))
        exchange_refuse(exchange, MHD_HTTP_METHOD_NOT_ALLOWED, "the methods here are %s",
                        route->methods);
    if (route->needs_login && !http_log_in(exchange, &exchange->login))
        login_anonymously(&exchange->login, exchange->client);
}

static void
serve(void *argument)
{
    Exchange *exchange = argument;

    if (exchange->is_too_large)
        refuse_size(exchange);
    if (exchange_method_is(exchange, "OPTIONS"))
        exchange_reply(exchange, MHD_HTTP_NO_CONTENT, NULL, text_of(""));
    else
        exchange->route->serve(exchange);
}

typedef struct Upload
{
    Exchange *exchange;
    Text piece;
} Upload;

/* No answer can be sent in the middle of a body, so the rest of a large one is passed over. */
static void
gather(void *argument)
{
    const Upload *upload = argument;
    Exchange *exchange = upload->exchange;

    exchange->is_too_large |= upload->piece.length > options.max_message - exchange->body.length;
    if (!exchange->is_too_large && exchange->login.is_valid)
        buffer_add(&exchange->body, upload->piece);
}

/* Called after the headers, for each piece of the body, and after the body. */
static enum MHD_Result
on_request(void *unused, struct MHD_Connection *connection, const char *url, const char *method,
           const char *version, const char *data, size_t *size, void **state)
{
    Exchange *exchange = *state;
    Failure failure;

    if (exchange == NULL)
        return MHD_NO;
    if (*size > 0)
    {
        Upload upload = {exchange, {data, *size}};

        *size = 0;
        return attempt(gather, &upload, &failure) ? MHD_YES : MHD_NO;
    }

    bool is_whole = exchange->has_begun;

    exchange->method = method;
    exchange->has_begun = true;
    exchange->client->has_spoken = true;
    client_mark_active(exchange->client);

    bool succeeded = attempt(is_whole ? serve : check_headers, exchange, &failure);

    if (!succeeded)
    {
        client_log(exchange->client, &failure);
        exchange_reply_failure(exchange, &failure);
    }
    memory_release_all();
    return exchange->is_answered || (succeeded && !is_whole) ? MHD_YES : MHD_NO;
}

/* Only here is the target seen before it is decoded, after which %2F is a slash. */
static void *
on_target(void *unused, const char *target, struct MHD_Connection *connection)
{
    Client *client =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    size_t size = target == NULL ? 0 : strlen(target) + 1;
    Exchange *exchange = client == NULL || target == NULL ? NULL : malloc(sizeof(Exchange) + size);

    if (exchange != NULL)
        *exchange = (Exchange){connection, client, .target = memcpy(exchange + 1, target, size),
                               .body = LASTING_BUFFER};
    return exchange;
}

static void
on_request_end(void *unused, struct MHD_Connection *connection, void **state,
               enum MHD_RequestTerminationCode reason)
{
    Exchange *exchange = *state;

    if (exchange == NULL)
        return;
    login_forget(&exchange->login);
    buffer_free(&exchange->body);
    free(exchange);
    *state = NULL;
}

static void
on_connection(void *unused, struct MHD_Connection *connection, void **client,
              enum MHD_ConnectionNotificationCode event)
{
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;

    if (event == MHD_CONNECTION_NOTIFY_STARTED)
    {
        *client = client_add(socket, "http");
        if (*client == NULL)
            shutdown(socket, SHUT_RDWR);
    }
    else if (*client != NULL)
        client_remove(*client);
}

static void
on_log(void *unused, const char *format, va_list arguments)
{
    char message[512];

    vsnprintf(message, sizeof message, format, arguments);
    log_line("http: %s", message);
}

void
http_start(int listener, const Route *all_routes)
{
    bool uses_tls = tls.credentials != NULL;
    struct MHD_OptionItem tls_options[] = {
        {uses_tls ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, tls.certificate.data},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, tls.key.data},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, TLS_PRIORITIES},
        {MHD_OPTION_END},
    };
    /* The library's own limit lies above ours, which counts Bolt's clients too. */
    struct MHD_OptionItem settings[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener},
        {MHD_OPTION_CONNECTION_LIMIT, 2 * options.max_clients + 100},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t) on_connection},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t) on_target},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t) on_request_end},
        {MHD_OPTION_END},
    };

    routes = all_routes;
    daemon_of_port = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
            MHD_ALLOW_UPGRADE | MHD_USE_ERROR_LOG | (uses_tls ? MHD_USE_TLS : 0),
        0, NULL, NULL, on_request, NULL, MHD_OPTION_EXTERNAL_LOGGER, on_log, NULL, MHD_OPTION_ARRAY,
        settings, MHD_OPTION_ARRAY, tls_options, MHD_OPTION_END);
    if (daemon_of_port == NULL)
        log_and_exit("cannot start the HTTP server");
}

/* The library's thread may still be polling the socket, so it is shut down and not closed. */
void
http_stop_accepting(void)
{
    if (daemon_of_port != NULL)
        shutdown(MHD_quiesce_daemon(daemon_of_port), SHUT_RDWR);
}
