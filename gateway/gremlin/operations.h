/* operations.h: what a client that has logged in may ask for. */
#ifndef GREMLIN_OPERATIONS_H
#define GREMLIN_OPERATIONS_H

#include "gremlin/message.h"
#include "gremlin/session.h"
#include "http/websocket.h"

typedef struct Gremlin
{
    WebSocket *socket;
    Session *sessions;

    /* Of the request under way. */
    Message *message;
    Request request;
    Text session;       /* its name, or no text */
    bool is_first_work; /* nothing has been sent, and no transaction holds earlier work */
    Backend *backend;   /* if it is outside a session */
    Batch batch;
} Gremlin;

/* Answers a script, bytecode, or the closing of a session. */
extern void gremlin_operate(Gremlin *gremlin);

/* Frees what the request held, and ends the work of a transaction in which it failed. */
extern void gremlin_finish(Gremlin *gremlin, bool has_failed);

extern void gremlin_respond(Gremlin *gremlin, Status status, const Batch *batch,
                            const Failure *failure);

#endif
