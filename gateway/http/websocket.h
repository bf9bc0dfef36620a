/* websocket.h: a WebSocket, as whole messages. */
#ifndef HTTP_WEBSOCKET_H
#define HTTP_WEBSOCKET_H

#include "http/exchange.h"
#include "net/inbox.h"
#include "net/stream.h"

typedef struct WebSocket
{
    Stream stream;
    Login login; /* valid if the handshake had a password */
    Inbox inbox;

    struct wslay_event_context *framing;
    Text unread; /* what has come, and is still to be framed */
    struct MHD_UpgradeResponseHandle *upgrade;
    void (*serve)(struct WebSocket *socket);
} WebSocket;

/* Answers the handshake. serve then runs in a thread of its own, and the socket closes after it. */
extern void websocket_accept(Exchange *exchange, void (*serve)(WebSocket *socket));

/* The next message, for the caller to free(); NULL once the socket has closed. */
extern Message *websocket_receive(WebSocket *socket);

/* Whether anything comes within that time. */
extern bool websocket_wait(WebSocket *socket, int milliseconds);

extern void websocket_send(WebSocket *socket, Text content, bool is_text);

#endif
