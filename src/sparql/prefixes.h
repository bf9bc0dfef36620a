/* prefixes.h: lends a text the prefixes that a graph's loads have declared. */
#ifndef SPARQL_PREFIXES_H
#define SPARQL_PREFIXES_H

#include "sparql/algebra.h"

/* A RequestText's borrow_prefix, for a Graph. Raises 22023 for a name with two meanings. */
extern bool prefix_borrow(void *graph, BorrowedPrefix *prefix);

/* Whether the graph would lend a Request just what it has borrowed. */
extern bool prefixes_still_hold(const void *request, void *graph);

#endif
