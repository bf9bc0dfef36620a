/* server.c: a connection's life: the handshake, and the loop that reads and answers messages. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/options.h"
#include "bolt/connection.h"
#include "bolt/server.h"

#define MAGIC 0x6060B017
#define PROPOSAL_COUNT 4
#define MAJOR_VERSION 5
#define NEWEST_MINOR_VERSION 4

#define FIRST_MESSAGE_LIMIT 65536

static bool
is_reset(Text message)
{
    return text_is(message, "\xB0\x0F");
}

/* False once the client has closed the connection. */
static bool
read_more(Bolt *bolt, bool waits)
{
    char data[STREAM_READ_SIZE];
    ssize_t count = stream_read(&bolt->stream, data, sizeof data, waits);
    BoltState state = bolt->state;

    /* If the framing fails, nothing after it can be read. */
    bolt->state = STATE_CLOSED;
    bolt->dechunker.limit = bolt->login.is_valid ? options.max_message : FIRST_MESSAGE_LIMIT;
    for (Text rest = {data, count < 0 ? 0 : count}; dechunk(&bolt->dechunker, &rest);)
    {
        Text message = buffer_text(&bolt->dechunker.message);

        inbox_add(&bolt->inbox, message, false);
        bolt->resets += is_reset(message);
        buffer_clear(&bolt->dechunker.message);
    }
    bolt->state = state;
    return count >= 0;
}

static Attention
attend(void *state)
{
    Bolt *bolt = state;

    if (inbox_is_full(&bolt->inbox))
        return ATTENTION_ENOUGH;
    return read_more(bolt, false) && bolt->resets == 0 ? ATTENTION_GO_ON : ATTENTION_INTERRUPT;
}

static void
read_exactly(Bolt *bolt, char *data, size_t size)
{
    for (ssize_t count; size > 0; data += count, size -= count)
        if ((count = stream_read(&bolt->stream, data, size, true)) < 0)
            fail(CLIENT_GONE, "the connection closed within the handshake");
}

/* Each proposal is a version, and how many minor versions before it will also do. */
static int
choose_minor_version(Text proposals)
{
    while (proposals.length > 0)
    {
        int range = (int) take_unsigned(&proposals, 2) & 0xFF;
        int minor = (int) take_unsigned(&proposals, 1);

        if (take_unsigned(&proposals, 1) == MAJOR_VERSION && minor - range <= NEWEST_MINOR_VERSION)
            return minor < NEWEST_MINOR_VERSION ? minor : NEWEST_MINOR_VERSION;
    }
    return -1;
}

static void
shake_hands(void *argument)
{
    Bolt *bolt = argument;
    char data[4 * PROPOSAL_COUNT];

    if (tls.credentials != NULL)
        stream_start_tls(&bolt->stream);
    read_exactly(bolt, data, 4);
    if (take_unsigned(&(Text){data, 4}, 4) != MAGIC)
        fail(MALFORMED, "the client does not speak Bolt%s",
             data[0] == 0x16 ? ", but TLS, which is off" : "");
    read_exactly(bolt, data, sizeof data);
    bolt->minor_version = choose_minor_version((Text){data, sizeof data});
    buffer_add_integer(&bolt->stream.out,
                       bolt->minor_version < 0 ? 0 : bolt->minor_version << 8 | MAJOR_VERSION, 4);
    stream_flush(&bolt->stream);
    if (bolt->minor_version < 0)
        fail(UNSUPPORTED, "the client speaks none of Bolt 5.0 to 5.%d", NEWEST_MINOR_VERSION);
}

typedef struct Turn
{
    Bolt *bolt;
    Message *message;
    Failure failure;
} Turn;

/* Answers gather until the client's messages run out, so a query and its PULL cost one write. */
static void
take_turn(void *argument)
{
    Turn *turn = argument;
    Bolt *bolt = turn->bolt;

    if (bolt->inbox.first == NULL)
        stream_flush(&bolt->stream);
    while (bolt->inbox.first == NULL)
        if (!read_more(bolt, true))
        {
            bolt->state = STATE_CLOSED;
            return;
        }
    turn->message = inbox_take(&bolt->inbox);
    bolt->resets -= is_reset(message_text(turn->message));
    client_mark_active(bolt->stream.client);
    bolt_answer(bolt, message_text(turn->message));
}

static void
report(void *argument)
{
    Turn *turn = argument;

    bolt_report(turn->bolt, &turn->failure);
    stream_flush(&turn->bolt->stream);
}

static void
converse(Bolt *bolt)
{
    Turn turn = {bolt};
    Failure unsent;

    while (bolt->state != STATE_CLOSED)
    {
        turn.message = NULL;

        bool succeeded = attempt(take_turn, &turn, &turn.failure);

        free(turn.message);
        memory_release_all();
        if (!succeeded)
            client_log(bolt->stream.client, &turn.failure);
        if (!succeeded && !attempt(report, &turn, &unsent))
            bolt->state = STATE_CLOSED;
    }
}

static void *
serve(void *argument)
{
    Client *client = argument;
    Bolt bolt = {.state = STATE_NEW, .dechunker = {LASTING_BUFFER}, .graph = LASTING_BUFFER};
    int socket = client->socket;
    Failure failure;

    client->attend = attend;
    client->state = &bolt;
    stream_open(&bolt.stream, client);
    if (attempt(shake_hands, &bolt, &failure))
        converse(&bolt);
    else
        client_log(client, &failure);
    bolt_abandon(&bolt);
    login_forget(&bolt.login);
    inbox_clear(&bolt.inbox);
    buffer_free(&bolt.dechunker.message);
    buffer_free(&bolt.graph);
    stream_close(&bolt.stream);
    memory_release_all();
    client_remove(client);
    close(socket);
    return NULL;
}

void
bolt_accept(int listener)
{
    int socket = accept(listener, NULL, NULL);

    /* The client stays in the queue, so without a pause this would spin. */
    if (socket < 0 && (errno == EMFILE || errno == ENFILE))
    {
        log_line("bolt: cannot accept a client: %m");
        poll(NULL, 0, 100);
    }
    if (socket < 0)
        return;

    Client *client = client_add(socket, "bolt");

    if (client != NULL && thread_start(serve, client))
        return;
    if (client != NULL)
        client_remove(client);
    close(socket);
}
