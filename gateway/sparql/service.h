/* service.h: the SPARQL 1.1 Protocol, and the Graph Store Protocol. */
#ifndef SPARQL_SERVICE_H
#define SPARQL_SERVICE_H

#include "http/exchange.h"

/* It takes updates too, since some clients know only one address. */
extern void sparql_serve_query(Exchange *exchange);
extern void sparql_serve_update(Exchange *exchange);

extern void sparql_serve_store(Exchange *exchange);

#endif
