/* exchange.h: one HTTP request, and the ways to answer it. */
#ifndef HTTP_EXCHANGE_H
#define HTTP_EXCHANGE_H

#include <microhttpd.h>

#include "base/buffer.h"
#include "http/fields.h"
#include "postgres/login.h"

#define PLAIN_TEXT "text/plain; charset=utf-8"

typedef struct Exchange
{
    struct MHD_Connection *connection;
    Client *client;
    const struct Route *route;
    const char *method;
    char *target; /* the path and the query, as they were sent */
    Login login;
    Buffer body;
    bool has_begun; /* its headers have been checked */
    bool is_too_large;
    bool is_answered;
    unsigned int refusal; /* the status for a failure, where its SQLSTATE does not tell */
    const char *location; /* for the answer's header, or NULL */
} Exchange;

typedef struct Route
{
    const char *path; /* a star stands for the graph's name, and a last slash for any more */
    const char *methods;
    bool needs_login;
    void (*serve)(Exchange *exchange); /* answers, or fails */
} Route;

/* No text if it is absent. */
extern Text exchange_header(const Exchange *exchange, const char *name);

/* These are in request memory. The path is as it was sent; the graph's name is decoded. */
extern Text exchange_path(const Exchange *exchange);
extern Text exchange_graph(const Exchange *exchange);
extern Text exchange_url(const Exchange *exchange); /* less the query */
extern Field *exchange_query(const Exchange *exchange);

extern bool exchange_method_is(const Exchange *exchange, const char *method);

/* Takes over the response. type may be NULL. */
extern void exchange_respond(Exchange *exchange, unsigned int status, const char *type,
                             struct MHD_Response *response);
extern void exchange_reply(Exchange *exchange, unsigned int status, const char *type, Text body);
extern void exchange_reply_failure(Exchange *exchange, const Failure *failure);

/* Fails, with that status. */
#define exchange_refuse(exchange, status, ...)                                                     \
    ((exchange)->refusal = (status), fail(MALFORMED, __VA_ARGS__))

#endif
