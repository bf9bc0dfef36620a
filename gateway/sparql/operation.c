/* operation.c: calls the SQL functions, and passes a document on piece by piece. */
#include <stdlib.h>

#include "base/memory.h"
#include "sparql/formats.h"
#include "sparql/operation.h"

/* A shorter answer is sent whole, and so an error anywhere in it still gets its status. */
#define WHOLE_ANSWER_SIZE 65536
#define CHUNK_SIZE 32768

static const Statement query_statement = {
    "sparql_query", "bbsbsss", "SELECT graticule.sparql_stream($1, $2, $3, $4, $5, $6, $7)"};
static const Statement update_statement = {
    "sparql_update", "bbsbss", "SELECT graticule.sparql_update_using($1, $2, $3, $4, $5, $6)"};

typedef struct Download
{
    Client *client;
    Backend *backend; /* NULL after the last piece */
    Text unsent;
} Download;

void
operation_run(Operation *operation, void (*work)(void *operation))
{
    Failure failure;

    operation->graph = exchange_graph(operation->exchange);
    operation->backend = pool_acquire(&operation->exchange->login, operation->exchange->client);

    bool succeeded = attempt(work, operation, &failure);

    pool_release(&operation->backend);
    if (!succeeded)
        fail_again(&failure);
}

Text
sql_array_of(const Field *fields, const char *name)
{
    Buffer array = {0};

    for (; fields != NULL; fields = fields->next)
    {
        if (!text_is(fields->name, name))
            continue;
        buffer_add_string(&array, array.length == 0 ? "{\"" : ",\"");
        for (size_t i = 0; i < fields->value.length; i++)
        {
            if (fields->value.data[i] == '"' || fields->value.data[i] == '\\')
                buffer_add_byte(&array, '\\');
            buffer_add_byte(&array, fields->value.data[i]);
        }
        buffer_add_byte(&array, '"');
    }
    if (array.length > 0)
        buffer_add_byte(&array, '}');
    return (Text){array.data, array.length};
}

static void
send_statement(const Operation *operation, const Statement *statement, Text text, Text formats)
{
    backend_send(
        operation->backend, statement,
        (Text[]){operation->graph, text,
                 operation->parameters.data != NULL ? operation->parameters : text_of("{}"),
                 exchange_url(operation->exchange), operation->default_graphs,
                 operation->named_graphs, formats});
}

void
operation_update(Operation *operation, Text update)
{
    send_statement(operation, &update_statement, update, (Text){0});
    for (Text count; backend_next(operation->backend, &count);)
        continue;
}

bool
operation_ask(Operation *operation, Text query)
{
    bool answer = false;

    send_statement(operation, &query_statement, query, text_of("{json}"));
    for (Text piece; backend_next(operation->backend, &piece);)
        answer |= strstr(piece.data, "true") != NULL;
    return answer;
}

static void
fetch_piece(void *argument)
{
    Download *download = argument;

    while (download->unsent.length == 0 && download->backend != NULL)
        if (!backend_next(download->backend, &download->unsent))
            pool_release(&download->backend);
}

/* After an error the connection is cut, so that the client cannot take a part for the whole. */
static ssize_t
read_download(void *argument, uint64_t position, char *data, size_t size)
{
    Download *download = argument;
    Failure failure;

    client_mark_active(download->client);
    if (!attempt(fetch_piece, download, &failure))
    {
        client_log(download->client, &failure);
        memory_release_all();
        return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    if (download->unsent.length == 0)
        return MHD_CONTENT_READER_END_OF_STREAM;
    size = size < download->unsent.length ? size : download->unsent.length;
    memcpy(data, take_bytes(&download->unsent, size).data, size);
    return (ssize_t) size;
}

static void
end_download(void *argument)
{
    Download *download = argument;

    pool_release(&download->backend);
    free(download);
}

static struct MHD_Response *
start_download(Operation *operation, Text start)
{
    Download *download = malloc(sizeof(Download) + start.length);
    struct MHD_Response *response =
        download == NULL ? NULL
                         : MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, CHUNK_SIZE,
                                                             read_download, download, end_download);

    if (response == NULL)
    {
        free(download);
        fail(OUT_OF_MEMORY, "the gateway is out of memory");
    }
    *download = (Download){operation->exchange->client,
                           operation->backend,
                           {memcpy(download + 1, start.data, start.length), start.length}};
    operation->backend = NULL;
    return response;
}

void
operation_answer(Operation *operation, Text query)
{
    Exchange *exchange = operation->exchange;
    Offer offer = formats_accepted(exchange_header(exchange, MHD_HTTP_HEADER_ACCEPT));
    Buffer start = {0};
    Text piece = {0};

    send_statement(operation, &query_statement, query, offer_names(offer));
    backend_next(operation->backend, &piece);

    const char *type = offer_content_type(offer, piece);

    while (start.length < WHOLE_ANSWER_SIZE && backend_next(operation->backend, &piece))
        buffer_add(&start, piece);
    if (start.length < WHOLE_ANSWER_SIZE)
        exchange_reply(exchange, MHD_HTTP_OK, type, buffer_text(&start));
    else
        exchange_respond(exchange, MHD_HTTP_OK, type,
                         start_download(operation, buffer_text(&start)));
}
