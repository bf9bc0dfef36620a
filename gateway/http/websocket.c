/* websocket.c: the opening handshake, and wslay's framing over a stream. */
#include <gnutls/crypto.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <wslay/wslay.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/options.h"
#include "http/server.h"
#include "http/websocket.h"

#define HANDSHAKE_SUFFIX "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"

static ssize_t
give_bytes(wslay_event_context_ptr framing, uint8_t *data, size_t size, int flags, void *state)
{
    WebSocket *socket = state;
    Text piece =
        take_bytes(&socket->unread, size < socket->unread.length ? size : socket->unread.length);

    if (piece.length == 0)
    {
        wslay_event_set_error(framing, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(data, piece.data, piece.length);
    return (ssize_t) piece.length;
}

static ssize_t
gather_bytes(wslay_event_context_ptr framing, const uint8_t *data, size_t size, int flags,
             void *state)
{
    buffer_add(&((WebSocket *) state)->stream.out, (Text){(const char *) data, size});
    return (ssize_t) size;
}

static void
on_message(wslay_event_context_ptr framing, const struct wslay_event_on_msg_recv_arg *message,
           void *state)
{
    if (!wslay_is_ctrl_frame(message->opcode))
        inbox_add(&((WebSocket *) state)->inbox,
                  (Text){(const char *) message->msg, message->msg_length},
                  message->opcode == WSLAY_TEXT_FRAME);
}

static void
send_queued(WebSocket *socket)
{
    if (wslay_event_send(socket->framing) != 0)
        fail(OUT_OF_MEMORY, "a WebSocket frame could not be made");
    stream_flush(&socket->stream);
}

/* wslay answers pings and closing frames by itself, and closes after a malformed frame. */
static bool
read_frames(WebSocket *socket, Text bytes)
{
    socket->unread = bytes;

    bool is_open = wslay_event_recv(socket->framing) == 0 && wslay_event_want_read(socket->framing);

    send_queued(socket);
    if (is_open || wslay_event_get_close_received(socket->framing))
        return is_open;
    if (wslay_event_get_status_code_sent(socket->framing) == WSLAY_CODE_MESSAGE_TOO_BIG)
        fail(TOO_LARGE, "a message may have at most %d MB; see --max-message",
             options.max_message >> 20);
    fail(MALFORMED, "a WebSocket frame is malformed");
}

/* False once the socket has closed. */
static bool
read_more(WebSocket *socket, bool waits)
{
    char data[STREAM_READ_SIZE];
    ssize_t count = wslay_event_want_read(socket->framing)
                        ? stream_read(&socket->stream, data, sizeof data, waits)
                        : -1;

    return count >= 0 && read_frames(socket, (Text){data, count});
}

static Attention
attend(void *state)
{
    WebSocket *socket = state;

    if (inbox_is_full(&socket->inbox))
        return ATTENTION_ENOUGH;
    return read_more(socket, false) ? ATTENTION_GO_ON : ATTENTION_INTERRUPT;
}

Message *
websocket_receive(WebSocket *socket)
{
    while (socket->inbox.first == NULL && read_more(socket, true))
        continue;
    client_mark_active(socket->stream.client);
    return wslay_event_want_read(socket->framing) ? inbox_take(&socket->inbox) : NULL;
}

bool
websocket_wait(WebSocket *socket, int milliseconds)
{
    return socket->inbox.first != NULL ||
           poll(&(struct pollfd){socket->stream.client->input, POLLIN}, 1, milliseconds) != 0;
}

void
websocket_send(WebSocket *socket, Text content, bool is_text)
{
    struct wslay_event_msg message = {is_text ? WSLAY_TEXT_FRAME : WSLAY_BINARY_FRAME,
                                      (const uint8_t *) content.data, content.length};

    if (wslay_event_queue_msg(socket->framing, &message) != 0)
        fail(CLIENT_GONE, "the WebSocket closed before its answer was sent");
    send_queued(socket);
}

static void
converse(void *argument)
{
    static const struct wslay_event_callbacks callbacks = {give_bytes, gather_bytes,
                                                           .on_msg_recv_callback = on_message};
    WebSocket *socket = argument;

    if (wslay_event_context_server_init(&socket->framing, &callbacks, socket) != 0)
        fail(OUT_OF_MEMORY, "the gateway is out of memory");
    wslay_event_config_set_max_recv_msg_length(socket->framing, options.max_message);
    read_frames(socket, socket->unread);
    socket->serve(socket);
}

static void
close_socket(WebSocket *socket)
{
    struct MHD_UpgradeResponseHandle *upgrade = socket->upgrade;

    wslay_event_context_free(socket->framing);
    inbox_clear(&socket->inbox);
    stream_close(&socket->stream);
    login_forget(&socket->login);
    free(socket);
    MHD_upgrade_action(upgrade, MHD_UPGRADE_ACTION_CLOSE);
}

static void *
run_thread(void *argument)
{
    WebSocket *socket = argument;
    Failure failure;

    if (!attempt(converse, socket, &failure))
        client_log(socket->stream.client, &failure);
    memory_release_all();
    close_socket(socket);
    return NULL;
}

/* It must not block: with TLS, this thread goes on to carry bytes between two sockets. */
static void
on_upgrade(void *serve, struct MHD_Connection *connection, void *state, const char *early,
           size_t early_size, int input, struct MHD_UpgradeResponseHandle *upgrade)
{
    const Exchange *exchange = state;
    Client *client = exchange->client;
    WebSocket *socket = malloc(sizeof(WebSocket) + early_size);

    if (socket == NULL)
    {
        MHD_upgrade_action(upgrade, MHD_UPGRADE_ACTION_CLOSE);
        return;
    }
    *socket = (WebSocket){.login = exchange->login,
                          .unread = {(char *) (socket + 1), early_size},
                          .upgrade = upgrade,
                          .serve = serve};
    if (early_size > 0)
        memcpy(socket + 1, early, early_size);
    client->input = input;
    client->attend = attend;
    client->state = socket;
    setsockopt(client->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    stream_open(&socket->stream, client);
    if (!thread_start(run_thread, socket))
        close_socket(socket);
}

static const char *
answer_to_key(Text key)
{
    const char *text = memory_format("%s" HANDSHAKE_SUFFIX, key.data);
    char *answer = memory_take(32);
    unsigned char digest[20];
    gnutls_datum_t encoded;

    if (gnutls_hash_fast(GNUTLS_DIG_SHA1, text, strlen(text), digest) < 0 ||
        gnutls_base64_encode2(&(gnutls_datum_t){digest, sizeof digest}, &encoded) < 0)
        fail(SYSTEM_ERROR, "the WebSocket's key could not be answered");
    snprintf(answer, 32, "%.*s", (int) encoded.size, encoded.data);
    gnutls_free(encoded.data);
    return answer;
}

void
websocket_accept(Exchange *exchange, void (*serve)(WebSocket *socket))
{
    Text key = exchange_header(exchange, "Sec-WebSocket-Key");

    if (!header_lists(exchange_header(exchange, MHD_HTTP_HEADER_UPGRADE), "websocket") ||
        key.data == NULL || !text_is(exchange_header(exchange, "Sec-WebSocket-Version"), "13"))
        exchange_refuse(exchange, MHD_HTTP_BAD_REQUEST,
                        "this address takes a WebSocket, of version 13");
    http_log_in(exchange, &exchange->login);

    const char *answer = answer_to_key(key);
    struct MHD_Response *response = MHD_create_response_for_upgrade(on_upgrade, serve);

    if (response == NULL)
        fail(OUT_OF_MEMORY, "the gateway is out of memory");
    MHD_add_response_header(response, MHD_HTTP_HEADER_UPGRADE, "websocket");
    MHD_add_response_header(response, "Sec-WebSocket-Accept", answer);
    exchange_respond(exchange, MHD_HTTP_SWITCHING_PROTOCOLS, NULL, response);
}
