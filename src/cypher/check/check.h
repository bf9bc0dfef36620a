/* check.h: gives a parsed script its variables and types, and finds its mistakes. */
#ifndef CYPHER_CHECK_H
#define CYPHER_CHECK_H

#include "cypher/parse/syntax.h"

/* Fills in the members that syntax.h marks as checked. */
extern void cypher_check(Script *script);

#endif
