/* parser.h: reads Gremlin text into a syntax tree. Errors are 42601, with line and column. */
#ifndef GREMLIN_PARSER_H
#define GREMLIN_PARSER_H

#include "gremlin/parse/syntax.h"

/* parameters has their names. One that could also be a token where it stands raises 22023. */
extern Script *gremlin_parse(const char *text, const ValueSet *parameters);

#endif
