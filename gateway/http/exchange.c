/* exchange.c: reads a request's parts, and gives answers the headers that all of them have. */
#include "base/memory.h"
#include "base/options.h"
#include "http/exchange.h"
#include "http/origin.h"

Text
exchange_header(const Exchange *exchange, const char *name)
{
    return text_of(MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name));
}

Text
exchange_path(const Exchange *exchange)
{
    return (Text){exchange->target, strcspn(exchange->target, "?")};
}

Text
exchange_graph(const Exchange *exchange)
{
    Text rest = text_after(exchange_path(exchange), 1);

    return percent_decode(text_split(&rest, "/"));
}

Text
exchange_url(const Exchange *exchange)
{
    Text host = exchange_header(exchange, MHD_HTTP_HEADER_HOST);
    Text path = exchange_path(exchange);

    return text_of(memory_format("%s://%s%.*s", options.tls_key != NULL ? "https" : "http",
                                 host.data != NULL ? host.data : "localhost", (int) path.length,
                                 path.data));
}

Field *
exchange_query(const Exchange *exchange)
{
    Text rest = text_of(exchange->target);

    text_split(&rest, "?");
    return form_parse(rest, NULL);
}

bool
exchange_method_is(const Exchange *exchange, const char *method)
{
    return strcmp(exchange->method, method) == 0;
}

static void
add_header(struct MHD_Response *response, const char *name, const char *value)
{
    if (value != NULL)
        MHD_add_response_header(response, name, value);
}

static void
add_cors_headers(const Exchange *exchange, struct MHD_Response *response)
{
    add_header(response, "Access-Control-Allow-Origin",
               exchange_header(exchange, MHD_HTTP_HEADER_ORIGIN).data);
    add_header(response, "Access-Control-Allow-Credentials", "true");
    add_header(response, "Access-Control-Expose-Headers", "Location");
    if (exchange->route == NULL || !exchange_method_is(exchange, "OPTIONS"))
        return;
    add_header(response, "Access-Control-Allow-Methods", exchange->route->methods);
    add_header(response, "Access-Control-Allow-Headers", "Accept, Authorization, Content-Type");
    add_header(response, "Access-Control-Max-Age", "600");
}

void
exchange_respond(Exchange *exchange, unsigned int status, const char *type,
                 struct MHD_Response *response)
{
    if (response == NULL)
        return;
    add_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    add_header(response, MHD_HTTP_HEADER_LOCATION, exchange->location);
    add_header(response, MHD_HTTP_HEADER_VARY, "Accept, Origin");
    add_header(response, "X-Content-Type-Options", "nosniff");
    if (status == MHD_HTTP_UNAUTHORIZED)
        add_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE,
                   "Basic realm=\"Graticule\", charset=\"UTF-8\"");
    if (exchange->route != NULL &&
        (status == MHD_HTTP_METHOD_NOT_ALLOWED || exchange_method_is(exchange, "OPTIONS")))
        add_header(response, MHD_HTTP_HEADER_ALLOW, exchange->route->methods);
    if (origin_is_listed(exchange_header(exchange, MHD_HTTP_HEADER_ORIGIN)))
        add_cors_headers(exchange, response);
    exchange->is_answered = MHD_queue_response(exchange->connection, status, response) == MHD_YES;
    MHD_destroy_response(response);
}

void
exchange_reply(Exchange *exchange, unsigned int status, const char *type, Text body)
{
    exchange_respond(
        exchange, status, type,
        MHD_create_response_from_buffer(body.length, (void *) body.data, MHD_RESPMEM_MUST_COPY));
}

static unsigned int
status_of(const Exchange *exchange, const Failure *failure)
{
    static const struct
    {
        const char *sqlstate;
        unsigned int status;
    } statuses[] = {
        {"28", MHD_HTTP_UNAUTHORIZED},
        {NO_PRIVILEGE, MHD_HTTP_FORBIDDEN},
        {"25006", MHD_HTTP_FORBIDDEN},
        {"42704", MHD_HTTP_NOT_FOUND},
        {"42809", MHD_HTTP_NOT_ACCEPTABLE},
        {"23", MHD_HTTP_CONFLICT},
        {CANCELED, MHD_HTTP_SERVICE_UNAVAILABLE},
        {"42601", MHD_HTTP_BAD_REQUEST},
        {"42710", MHD_HTTP_CONFLICT},
        {"22", MHD_HTTP_BAD_REQUEST},
        {"54", MHD_HTTP_BAD_REQUEST},
        {UNSUPPORTED, MHD_HTTP_BAD_REQUEST},
        {MALFORMED, MHD_HTTP_BAD_REQUEST},
    };

    if (exchange->refusal != 0)
        return exchange->refusal;

    /* Some clients send their password only when they are asked. */
    if (failure_is(failure, NO_PRIVILEGE) && exchange->login.is_anonymous)
        return MHD_HTTP_UNAUTHORIZED;
    for (size_t i = 0; i < lengthof(statuses); i++)
        if (failure_is(failure, statuses[i].sqlstate))
            return statuses[i].status;
    return failure_is_transient(failure) ? MHD_HTTP_SERVICE_UNAVAILABLE
                                         : MHD_HTTP_INTERNAL_SERVER_ERROR;
}

void
exchange_reply_failure(Exchange *exchange, const Failure *failure)
{
    char body[sizeof failure->message + 1];

    exchange->location = NULL;
    exchange_reply(exchange, status_of(exchange, failure), PLAIN_TEXT,
                   (Text){body, snprintf(body, sizeof body, "%s\n", failure->message)});
}
