/* graph_store.c: reads, replaces, adds to and deletes one named graph, or the default graph. */
#include <gnutls/crypto.h>
#include <inttypes.h>

#include "base/json.h"
#include "base/memory.h"
#include "sparql/formats.h"
#include "sparql/operation.h"
#include "sparql/service.h"

static const Statement load_statement = {"load", "bbbbb",
                                         "SELECT graticule.graph_load($1, $2::bytea, $3, $4, $5)"};
static const Statement lock_statement = {"lock", "b", "SELECT graticule.graph_lock($1)"};

/* The documents of a request, and the graph that it is about. */
typedef struct Target
{
    Text name; /* no text for the default graph */
    Part *documents;
} Target;

static bool
exists(Operation *operation)
{
    return ((const Target *) operation->state)->name.data == NULL ||
           operation_ask(operation, text_of("ASK { ?s ?p ?o }"));
}

/* The store keeps no empty graph. */
static void
require_graph(Operation *operation)
{
    if (!exists(operation))
        exchange_refuse(operation->exchange, MHD_HTTP_NOT_FOUND, "there is no graph <%.*s>",
                        EXCERPT(((const Target *) operation->state)->name));
}

static void
get(void *operation)
{
    require_graph(operation);
    operation_answer(operation, text_of("CONSTRUCT WHERE { ?s ?p ?o }"));
}

static void
clear(const Operation *operation)
{
    Text name = ((const Target *) operation->state)->name;
    Operation update = {operation->exchange, operation->backend, operation->graph};
    Buffer parameters = {0};

    if (name.data != NULL)
    {
        buffer_add_string(&parameters, "{\"g\": {\"type\": \"uri\", \"value\": ");
        json_write_string(&parameters, name);
        buffer_add_string(&parameters, "}}");
        update.parameters = buffer_text(&parameters);
    }
    operation_update(
        &update,
        text_of(name.data == NULL ? "CLEAR DEFAULT" : "DELETE WHERE { GRAPH ?g { ?s ?p ?o } }"));
}

static const Format *
format_of_part(Exchange *exchange, const Part *part)
{
    const Format *format = format_of_document(part->type, part->file_name);

    if (format == NULL)
        exchange_refuse(exchange, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                        "the Content-Type must be that of an RDF format, such as text/turtle");
    return format;
}

/* The lock keeps two replacements from ending in a mixture of both. */
static void
change(void *argument)
{
    Operation *operation = argument;
    Exchange *exchange = operation->exchange;
    const Target *target = operation->state;
    bool adds = exchange_method_is(exchange, "POST");

    backend_begin(operation->backend, false);
    if (!adds)
        backend_run(operation->backend, &lock_statement, &operation->graph);
    if (exchange_method_is(exchange, "DELETE"))
        require_graph(operation);

    bool existed = exists(operation);

    if (existed && !adds)
        clear(operation);
    for (const Part *part = target->documents; part != NULL; part = part->next)
        backend_run(operation->backend, &load_statement,
                    (Text[]){operation->graph, part->content,
                             text_of(format_of_part(exchange, part)->name),
                             target->name.data != NULL ? target->name : exchange_url(exchange),
                             target->name});
    backend_commit(operation->backend);
    exchange_reply(exchange, existed ? MHD_HTTP_NO_CONTENT : MHD_HTTP_CREATED, NULL, text_of(""));
}

static Part *
read_documents(Exchange *exchange)
{
    Text type = exchange_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE);
    Part *whole = memory_take(sizeof(Part));

    if (text_is_any_case(header_main_value(type), "multipart/form-data"))
        return multipart_parse(buffer_text(&exchange->body), header_parameter(type, "boundary"));
    *whole = (Part){.type = type, .content = buffer_text(&exchange->body)};
    return whole;
}

static bool
holds_datasets(Exchange *exchange, const Part *part)
{
    bool found = false;

    for (; part != NULL; part = part->next)
        found |= format_of_part(exchange, part)->has_graphs;
    return found;
}

static Text
new_name(Exchange *exchange)
{
    uint64_t random[2];

    if (gnutls_rnd(GNUTLS_RND_NONCE, random, sizeof random) < 0)
        fail(SYSTEM_ERROR, "there are no random numbers");
    exchange->location = memory_format("%s/%016" PRIx64 "%016" PRIx64, exchange_url(exchange).data,
                                       random[0], random[1]);
    return text_of(exchange->location);
}

/* A graph is named by ?graph=, by ?default, or by the address itself if that goes on. */
static Text
read_name(Exchange *exchange, bool gives_datasets)
{
    const Field *fields = exchange_query(exchange);
    Text name = form_value(fields, "graph");
    bool is_direct = exchange->route->path[strlen(exchange->route->path) - 1] == '/';
    int count = (name.data != NULL) + (form_value(fields, "default").data != NULL) + is_direct;

    if (count == 0 && exchange_method_is(exchange, "POST"))
        return gives_datasets ? (Text){0} : new_name(exchange);
    if (count != 1)
        fail(MALFORMED, "the request must name one graph, with ?graph=IRI or ?default");
    if (gives_datasets)
        exchange_refuse(
            exchange, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
            "TriG and N-Quads name graphs of their own, so POST them with no graph's name");
    return is_direct ? exchange_url(exchange) : text_is(name, "default") ? (Text){0} : name;
}

void
sparql_serve_store(Exchange *exchange)
{
    bool reads = exchange_method_is(exchange, "GET") || exchange_method_is(exchange, "HEAD");
    Target target = {.documents = reads || exchange_method_is(exchange, "DELETE")
                                      ? NULL
                                      : read_documents(exchange)};
    Operation operation = {exchange, .state = &target};

    target.name = read_name(exchange, holds_datasets(exchange, target.documents));
    if (target.name.data != NULL)
        operation.default_graphs =
            sql_array_of(&(Field){NULL, text_of("graph"), target.name}, "graph");
    operation_run(&operation, reads ? get : change);
}
