/* server.h: Gremlin Server's protocol, over a WebSocket. */
#ifndef GREMLIN_SERVER_H
#define GREMLIN_SERVER_H

#include "http/exchange.h"

extern void gremlin_serve(Exchange *exchange);

#endif
