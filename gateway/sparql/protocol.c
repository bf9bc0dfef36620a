/* protocol.c: finds the query or the update in a request, and its dataset. */
#include "sparql/operation.h"
#include "sparql/service.h"

#define FORM_TYPE "application/x-www-form-urlencoded"

static void
answer_query(void *argument)
{
    Operation *operation = argument;

    operation_answer(operation, *(Text *) operation->state);
}

static void
answer_update(void *argument)
{
    Operation *operation = argument;

    operation_update(operation, *(Text *) operation->state);
    exchange_reply(operation->exchange, MHD_HTTP_NO_CONTENT, NULL, text_of(""));
}

/* A body that is the query itself counts as one more field, which is put in own. */
static Field *
read_fields(Exchange *exchange, Field *own)
{
    Text header = exchange_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE);
    Text type = header_main_value(header);
    Text charset = header_parameter(header, "charset");
    Field *fields = exchange_query(exchange);
    bool is_query = text_is_any_case(type, "application/sparql-query");

    if (!exchange_method_is(exchange, "POST"))
        return fields;
    if (text_is_any_case(type, FORM_TYPE))
        return form_parse(buffer_text(&exchange->body), fields);
    if (!is_query && !text_is_any_case(type, "application/sparql-update"))
        exchange_refuse(exchange, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                        "the Content-Type must be application/sparql-query, "
                        "application/sparql-update or " FORM_TYPE);
    if (charset.data != NULL && !text_is_any_case(charset, "utf-8") &&
        !text_is_any_case(charset, "utf8"))
        exchange_refuse(exchange, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE, "SPARQL must be sent in UTF-8");
    *own = (Field){fields, text_of(is_query ? "query" : "update"), buffer_text(&exchange->body)};
    return own;
}

static void
serve(Exchange *exchange, bool takes_queries)
{
    Field body;
    const Field *fields = read_fields(exchange, &body);
    Text query = form_value(fields, "query");
    Text update = form_value(fields, "update");
    bool is_update = update.data != NULL;

    if (is_update == (query.data != NULL) || (!is_update && !takes_queries))
        fail(MALFORMED, "the request must have %s",
             takes_queries ? "one query or one update" : "one update, and no query");
    if (is_update && !exchange_method_is(exchange, "POST"))
        fail(MALFORMED, "an update must be sent with POST");

    Operation operation = {
        exchange,
        .default_graphs = sql_array_of(fields, is_update ? "using-graph-uri" : "default-graph-uri"),
        .named_graphs =
            sql_array_of(fields, is_update ? "using-named-graph-uri" : "named-graph-uri"),
        .state = is_update ? &update : &query};

    operation_run(&operation, is_update ? answer_update : answer_query);
}

void
sparql_serve_query(Exchange *exchange)
{
    serve(exchange, true);
}

void
sparql_serve_update(Exchange *exchange)
{
    serve(exchange, false);
}
