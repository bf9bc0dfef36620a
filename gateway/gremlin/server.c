/*
 * server.c: a connection's requests, one after another, and its login. A driver sends its password
 * only when a request is challenged, and then expects the answer to that request.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "base/options.h"
#include "gremlin/operations.h"
#include "gremlin/server.h"

/* A driver that has no password never answers a challenge. */
#define CHALLENGE_MILLISECONDS 5000

typedef struct Connection
{
    Gremlin gremlin;
    Inbox deferred;  /* requests that wait for a password; the first has been challenged */
    bool replays;    /* the wait is over, and they are being answered */
    bool is_refused; /* with refusal */
    Failure refusal;
    Failure failure; /* of the request under way */
} Connection;

static void
defer(Connection *connection)
{
    Gremlin *gremlin = &connection->gremlin;
    bool is_first = connection->deferred.first == NULL;

    if (inbox_is_full(&connection->deferred))
        fail(LOGIN_REFUSED, "too many requests wait for a password");
    inbox_add(&connection->deferred, message_text(gremlin->message), gremlin->message->is_text);
    if (is_first)
        gremlin_respond(gremlin, STATUS_AUTHENTICATE, NULL, NULL);
}

/* SASL's PLAIN: an identity to act as, which is ignored, the user and the password. */
static void
check_password(void *argument)
{
    Gremlin *gremlin = argument;
    Text rest = base64_decode(json_text(json_require(gremlin->request.arguments, "sasl")));
    Text user = {0};

    for (int i = 0; i < 2; i++)
    {
        user = (Text){rest.data, strnlen(rest.data, rest.length)};
        if (user.length == rest.length)
            fail(LOGIN_REFUSED, "only SASL's PLAIN mechanism is supported");
        rest = text_after(rest, user.length + 1);
    }
    login_with_password(&gremlin->socket->login, gremlin->socket->stream.client, user, rest);
}

/* The answer goes to the requests that waited. */
static void
authenticate(Connection *connection)
{
    if (connection->deferred.first == NULL)
        fail(MALFORMED, "no password was asked for");
    connection->is_refused = !attempt(check_password, &connection->gremlin, &connection->refusal);
    connection->replays = true;
}

static void
answer(void *argument)
{
    Connection *connection = argument;
    Gremlin *gremlin = &connection->gremlin;
    Login *login = &gremlin->socket->login;

    request_read(&gremlin->request, message_text(gremlin->message), gremlin->message->is_text);
    if (connection->replays && connection->is_refused)
        fail_again(&connection->refusal);
    if (!login->is_valid && options.anonymous != NULL)
        login_anonymously(login, gremlin->socket->stream.client);
    if (text_is(gremlin->request.operation, "authentication"))
        authenticate(connection);
    else if (login->is_valid)
        gremlin_operate(gremlin);
    else
        defer(connection);
}

/* An anonymous client that lacks a privilege may have a password that it was never asked for. */
static void
report(Connection *connection)
{
    Gremlin *gremlin = &connection->gremlin;
    const Failure *failure = &connection->failure;

    if (failure_is(failure, NO_PRIVILEGE) && gremlin->socket->login.is_anonymous &&
        gremlin->is_first_work)
        defer(connection);
    else
        gremlin_respond(gremlin, status_of_failure(failure), NULL, failure);
}

static Message *
next_message(Connection *connection)
{
    WebSocket *socket = connection->gremlin.socket;

    if (connection->deferred.first != NULL && !connection->replays &&
        !websocket_wait(socket, CHALLENGE_MILLISECONDS))
    {
        free(inbox_take(&connection->deferred));
        connection->refusal = (Failure){LOGIN_REFUSED, "a user and a password are needed"};
        connection->replays = connection->is_refused = true;
    }
    connection->replays &= connection->deferred.first != NULL;
    return connection->replays ? inbox_take(&connection->deferred) : websocket_receive(socket);
}

static void
converse(void *argument)
{
    Connection *connection = argument;
    Gremlin *gremlin = &connection->gremlin;

    while ((gremlin->message = next_message(connection)) != NULL)
    {
        bool succeeded = attempt(answer, connection, &connection->failure);

        gremlin_finish(gremlin, !succeeded);
        memory_release_all();
        if (!succeeded)
        {
            client_log(gremlin->socket->stream.client, &connection->failure);
            if (failure_is(&connection->failure, CLIENT_GONE))
                return;
            report(connection);
        }
        free(gremlin->message);
        *gremlin =
            (Gremlin){gremlin->socket, gremlin->sessions, .batch.items = gremlin->batch.items};
    }
}

static void
serve(WebSocket *socket)
{
    Connection connection = {{socket, .batch.items = LASTING_BUFFER}};
    Client *client = socket->stream.client;
    Failure failure;

    client->protocol = "gremlin";
    if (!attempt(converse, &connection, &failure))
        client_log(client, &failure);
    sessions_abandon(&connection.gremlin.sessions);
    inbox_clear(&connection.deferred);
    buffer_free(&connection.gremlin.batch.items);
    free(connection.gremlin.message);
}

void
gremlin_serve(Exchange *exchange)
{
    websocket_accept(exchange, serve);
}
