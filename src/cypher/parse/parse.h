/* parse.h: reads Cypher, and GQL's spellings of it. */
#ifndef CYPHER_PARSE_H
#define CYPHER_PARSE_H

#include "cypher/parse/syntax.h"

/* The text must be terminated, and outlive the tree. */
extern Script *cypher_parse(const char *text, int length);

#endif
