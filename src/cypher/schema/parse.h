/* parse.h: the grammar of the statements on constraints and indexes. */
#ifndef CYPHER_SCHEMA_PARSE_H
#define CYPHER_SCHEMA_PARSE_H

#include "cypher/parse/grammar.h"

/* NULL where no such statement starts. */
extern Query *cypher_parse_schema(Parser *parser);

#endif
