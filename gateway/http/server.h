/* server.h: the HTTP server, which gives each connection a thread. */
#ifndef HTTP_SERVER_H
#define HTTP_SERVER_H

#include "http/exchange.h"

/* The routes end with one that has no path. Exits on failure. */
extern void http_start(int listener, const Route *routes);

extern void http_stop_accepting(void);

/* Logs in with the header Authorization. False if the request has none. */
extern bool http_log_in(const Exchange *exchange, Login *login);

#endif
