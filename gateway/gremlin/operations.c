/* operations.c: runs scripts and bytecode, and sends the results in batches. */
#include "base/memory.h"
#include "base/options.h"
#include "gremlin/bytecode.h"
#include "gremlin/operations.h"

#define DEFAULT_BATCH_SIZE 64

/* Drivers limit the size of a message, some to 4 MB. */
#define BATCH_BYTES (1 << 20)

static const Statement statement = {"gremlin", "bbs",
                                    "SELECT graticule.gremlin_graphson($1, $2, $3)"};

void
gremlin_respond(Gremlin *gremlin, Status status, const Batch *batch, const Failure *failure)
{
    websocket_send(gremlin->socket, response_write(&gremlin->request, status, batch, failure),
                   gremlin->message->is_text);
}

/* Drivers call the traversal source g unless they are told otherwise. */
static Text
graph_of(const Json *arguments)
{
    const Json *alias = json_get(json_get(arguments, "aliases"), "g");
    Text name = alias == NULL ? text_of("g") : json_text(alias);

    return text_is(name, "g") && options.default_graph != NULL ? text_of(options.default_graph)
                                                               : name;
}

static int64_t
integer_argument(const Json *arguments, const char *name, int64_t otherwise)
{
    const Json *argument = json_get(arguments, name);

    return argument == NULL ? otherwise : json_to_integer(argument);
}

static Script
script_of(const Json *arguments)
{
    Buffer parameters = {0};

    buffer_add_byte(&parameters, '{');
    for (Entry entry = {0}; next_entry(json_get(arguments, "bindings"), &entry);)
    {
        buffer_add_string(&parameters, parameters.length > 1 ? "," : "");
        json_write_string(&parameters, json_text(entry.key));
        buffer_add_byte(&parameters, ':');
        json_write_parameter(&parameters, entry.value);
    }
    buffer_add_byte(&parameters, '}');
    return (Script){json_text(json_require(arguments, "gremlin")), buffer_text(&parameters)};
}

/* A full batch waits for one more row, since the last must say that it is the last. */
static void
send_results(Gremlin *gremlin, Backend *backend, int64_t batch_size)
{
    Batch *batch = &gremlin->batch;
    Text row;

    for (MemoryMark mark = memory_mark(); backend_next(backend, &row); memory_release(mark))
    {
        if (batch->count >= batch_size || batch->items.length >= BATCH_BYTES)
        {
            gremlin->is_first_work = false;
            gremlin_respond(gremlin, STATUS_PARTIAL_CONTENT, batch, NULL);
            batch->count = 0;
            batch->items.length = 0;
        }
        batch_add(batch, row);
    }
    pool_release(&gremlin->backend);
    gremlin_respond(gremlin, batch->count > 0 ? STATUS_SUCCESS : STATUS_NO_CONTENT,
                    batch->count > 0 ? batch : NULL, NULL);
}

static void
run(Gremlin *gremlin, bool is_bytecode)
{
    const Json *arguments = gremlin->request.arguments;
    const Json *query = json_require(arguments, "gremlin");
    const Json *properties = json_get(arguments, "materializeProperties");
    Script script = is_bytecode ? bytecode_translate(query) : script_of(arguments);
    int64_t batch_size = integer_argument(arguments, "batchSize", DEFAULT_BATCH_SIZE);
    WebSocket *socket = gremlin->socket;

    if (batch_size < 1)
        fail(MALFORMED, "batchSize must be positive");
    gremlin->batch = (Batch){&gremlin->request, is_bytecode,
                             properties != NULL && text_is(json_text(properties), "tokens"),
                             is_bytecode && bytecode_is_profiled(query), gremlin->batch.items};
    if (gremlin->session.data == NULL)
        gremlin->backend = pool_acquire(&socket->login, socket->stream.client);

    Backend *backend = gremlin->backend != NULL
                           ? gremlin->backend
                           : session_backend(&gremlin->sessions, gremlin->session, &socket->login,
                                             socket->stream.client);

    backend_limit_time(backend, integer_argument(arguments, "evaluationTimeout", 0));
    backend_send(backend, &statement,
                 (Text[]){graph_of(arguments), script.query, script.parameters});
    send_results(gremlin, backend, batch_size);
}

/* Whether the whole request is g.tx() and then this method, as bytecode or as a script. */
static bool
is_transaction_method(const Json *query, const char *method)
{
    const Json *instruction = json_first(json_get(query, "source"));

    if (query->kind == JSON_STRING)
    {
        Text text = text_trim(query->text);

        text.length -= text.length > 0 && text.data[text.length - 1] == ';';
        return text_is(text_split(&text, method), "g.tx().") && text_is(text, "()");
    }
    return json_first(instruction) != NULL && instruction->count == 2 &&
           text_is(json_text(instruction->first), "tx") &&
           text_is(json_text(instruction->last), method);
}

void
gremlin_operate(Gremlin *gremlin)
{
    const Request *request = &gremlin->request;
    bool is_bytecode = text_is(request->operation, "bytecode");
    bool closes = text_is(request->operation, "close");

    if (text_is(request->processor, "session") &&
        (closes || !json_is_true(json_get(request->arguments, "manageTransaction"))))
        gremlin->session = session_name(json_text(json_require(request->arguments, "session")));
    if (!is_bytecode && !closes && !text_is(request->operation, "eval"))
        fail(MALFORMED, "the operation \"%.*s\" is not supported", EXCERPT(request->operation));

    const Json *query = closes ? NULL : json_require(request->arguments, "gremlin");
    bool commits = !closes && is_transaction_method(query, "commit");
    bool ends = closes || commits || is_transaction_method(query, "rollback");

    bool begins =
        !ends && (is_transaction_method(query, "begin") || is_transaction_method(query, "open"));

    if (!ends && !begins)
    {
        gremlin->is_first_work =
            gremlin->session.data == NULL || !session_is_open(&gremlin->sessions, gremlin->session);
        run(gremlin, is_bytecode);
        return;
    }
    if (gremlin->session.data == NULL)
        fail(INVALID_ARGUMENT,
             "a transaction needs a session; without one, each request is committed by itself");
    if (ends)
        session_end(&gremlin->sessions, gremlin->session, commits);
    gremlin_respond(gremlin, STATUS_NO_CONTENT, NULL, NULL);
}

void
gremlin_finish(Gremlin *gremlin, bool has_failed)
{
    pool_release(&gremlin->backend);
    buffer_clear(&gremlin->batch.items);
    if (has_failed && gremlin->session.data != NULL)
        session_note_failure(&gremlin->sessions, gremlin->session, gremlin->is_first_work);
}
