/* origin.h: keeps out requests that a page of another site has made a browser send. */
#ifndef HTTP_ORIGIN_H
#define HTTP_ORIGIN_H

#include "http/exchange.h"

/* Fails with 403 unless both the Host and the page's origin, if any, are allowed. */
extern void origin_check(Exchange *exchange);

/* Whether --allow-origin names it. */
extern bool origin_is_listed(Text origin);

#endif
