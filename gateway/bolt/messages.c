/* messages.c: which message may come when, and those that run no query. */
#include "base/memory.h"
#include "base/options.h"
#include "bolt/connection.h"

/* Drivers refuse a server whose name starts otherwise. */
#define SERVER_NAME "Neo4j/5.26.0 (compatible; Graticule " GRATICULE_VERSION ")"

#define ROUTE_SECONDS 300
#define FLUSH_SIZE 65536
#define FIELD_LIMIT 3

#define LOGGED_ON (STATE_READY | STATE_STREAMING | STATE_TRANSACTION | STATE_FAILED)

void
bolt_send(Bolt *bolt, const Buffer *message)
{
    chunks_write(&bolt->stream.out, buffer_text(message));
    if (bolt->stream.out.length >= FLUSH_SIZE)
        stream_flush(&bolt->stream);
}

static void
respond(Bolt *bolt, MessageTag tag, const Json *metadata)
{
    Buffer message = {0};

    pack_structure(&message, tag, metadata != NULL);
    if (metadata != NULL)
        pack_json(&message, metadata);
    bolt_send(bolt, &message);
}

void
bolt_succeed(Bolt *bolt, const Json *metadata)
{
    respond(bolt, MESSAGE_SUCCESS, metadata != NULL ? metadata : json_create(JSON_OBJECT, NULL));
}

void
bolt_report(Bolt *bolt, const Failure *failure)
{
    Json *metadata = json_create(JSON_OBJECT, NULL);

    bolt_abandon(bolt);
    bolt->state = bolt->state & LOGGED_ON ? STATE_FAILED : STATE_CLOSED;
    json_add(metadata, "code", json_string(NULL, bolt_error_code(failure)));
    json_add(metadata, "message", json_string(NULL, failure->message));
    respond(bolt, MESSAGE_FAILURE, metadata);
}

static void
log_in(Bolt *bolt, const Json *token)
{
    const Json *scheme = json_get(token, "scheme");
    const Json *password = json_get(token, "credentials");

    if (scheme == NULL || text_is(json_text(scheme), "none"))
        login_anonymously(&bolt->login, bolt->stream.client);
    else if (text_is(scheme->text, "basic"))
        login_with_password(&bolt->login, bolt->stream.client,
                            json_text(json_require(token, "principal")),
                            password == NULL ? text_of("") : json_text(password));
    else
        fail(LOGIN_REFUSED, "only basic authentication is supported");
    bolt->state = STATE_READY;
    bolt->stream.client->has_spoken = true;
}

/* Until Bolt 5.1, it also holds the password. */
static void
hello(Bolt *bolt, Json *const *fields)
{
    Json *metadata = json_create(JSON_OBJECT, NULL);

    bolt->state = STATE_LOGGED_OFF;
    if (bolt->minor_version == 0)
        log_in(bolt, fields[0]);
    json_add(metadata, "server", json_string(NULL, SERVER_NAME));
    json_add(metadata, "connection_id",
             json_string(NULL, memory_format("bolt-%s", bolt->stream.client->address)));
    json_add(metadata, "hints", json_create(JSON_OBJECT, NULL));
    bolt_succeed(bolt, metadata);
}

static void
log_on(Bolt *bolt, Json *const *fields)
{
    log_in(bolt, fields[0]);
    bolt_succeed(bolt, NULL);
}

static void
log_off(Bolt *bolt, Json *const *fields)
{
    login_forget(&bolt->login);
    bolt->stream.client->is_logged_in = false;
    bolt->state = STATE_LOGGED_OFF;
    bolt_succeed(bolt, NULL);
}

static void
goodbye(Bolt *bolt, Json *const *fields)
{
    bolt->state = STATE_CLOSED;
}

static void
reset(Bolt *bolt, Json *const *fields)
{
    bolt_abandon(bolt);
    bolt->state = STATE_READY;
    bolt_succeed(bolt, NULL);
}

static void
acknowledge(Bolt *bolt, Json *const *fields)
{
    bolt_succeed(bolt, NULL);
}

/* The only server, in every role, is the address that the driver was given. */
static void
route(Bolt *bolt, Json *const *fields)
{
    static const char *const roles[] = {"ROUTE", "READ", "WRITE"};
    Text address = json_text(json_require(fields[0], "address"));
    Json *metadata = json_create(JSON_OBJECT, NULL);
    Json *table = json_add(metadata, "rt", json_create(JSON_OBJECT, NULL));
    Json *servers = json_add(table, "servers", json_create(JSON_ARRAY, NULL));

    json_add(table, "ttl", json_integer(NULL, ROUTE_SECONDS));
    json_add(table, "db", json_scalar(JSON_STRING, NULL, bolt_graph(fields[2])));
    for (size_t i = 0; i < lengthof(roles); i++)
    {
        Json *server = json_add(servers, NULL, json_create(JSON_OBJECT, NULL));

        json_add(server, "role", json_string(NULL, roles[i]));
        json_add(json_add(server, "addresses", json_create(JSON_ARRAY, NULL)), NULL,
                 json_scalar(JSON_STRING, NULL, address));
    }
    bolt_succeed(bolt, metadata);
}

typedef struct Request
{
    MessageTag tag;
    const char *name;
    int field_count;
    int states;
    void (*answer)(Bolt *bolt, Json *const *fields);
} Request;

static const Request requests[] = {
    {MESSAGE_RUN, "RUN", 3, STATE_READY | STATE_TRANSACTION, bolt_run},
    {MESSAGE_PULL, "PULL", 1, STATE_STREAMING | STATE_TRANSACTION, bolt_pull},
    {MESSAGE_DISCARD, "DISCARD", 1, STATE_STREAMING | STATE_TRANSACTION, bolt_discard},
    {MESSAGE_BEGIN, "BEGIN", 1, STATE_READY, bolt_begin},
    {MESSAGE_COMMIT, "COMMIT", 0, STATE_TRANSACTION, bolt_commit},
    {MESSAGE_ROLLBACK, "ROLLBACK", 0, STATE_TRANSACTION, reset},
    {MESSAGE_RESET, "RESET", 0, LOGGED_ON, reset},
    {MESSAGE_HELLO, "HELLO", 1, STATE_NEW, hello},
    {MESSAGE_LOGON, "LOGON", 1, STATE_LOGGED_OFF, log_on},
    {MESSAGE_LOGOFF, "LOGOFF", 0, STATE_READY, log_off},
    {MESSAGE_ROUTE, "ROUTE", 3, STATE_READY, route},
    {MESSAGE_TELEMETRY, "TELEMETRY", 1, STATE_READY, acknowledge},
    {MESSAGE_GOODBYE, "GOODBYE", 0, STATE_NEW | STATE_LOGGED_OFF | LOGGED_ON, goodbye},
};

static const Request *
find_request(int tag, int field_count)
{
    for (size_t i = 0; i < lengthof(requests); i++)
        if ((int) requests[i].tag == tag && requests[i].field_count == field_count)
            return &requests[i];
    fail(MALFORMED, "no message has the tag 0x%02X and %d fields", tag, field_count);
}

void
bolt_answer(Bolt *bolt, Text message)
{
    Json *fields[FIELD_LIMIT];
    int count;
    int tag = unpack_structure(&message, &count);
    const Request *request = find_request(tag, count);
    bool is_allowed = (request->states & bolt->state) != 0;

    /* A RESET overtakes the messages before it. */
    if (tag != MESSAGE_RESET && tag != MESSAGE_GOODBYE &&
        (bolt->state == STATE_FAILED || (bolt->resets > 0 && (bolt->state & LOGGED_ON))))
    {
        respond(bolt, MESSAGE_IGNORED, NULL);
        return;
    }
    if (!is_allowed)
        fail(MALFORMED, "%s cannot be sent now", request->name);
    for (int i = 0; i < count; i++)
        fields[i] = unpack(&message);
    if (message.length > 0)
        fail(MALFORMED, "%s goes on after its last field", request->name);
    request->answer(bolt, fields);
}
