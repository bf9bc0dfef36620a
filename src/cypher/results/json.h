/* json.h: Cypher's values as JSON. */
#ifndef CYPHER_JSON_H
#define CYPHER_JSON_H

#include "cypher/exec/execution.h"

/* The same value with a map for each element, as plain JSON shows it. It may share the original. */
extern Value cypher_plain_value(Execution *execution, Value value);

/* Appends the typed JSON of Neo4j's Query API, as in {"$type": "Integer", "_value": "1"}. */
extern void cypher_append_typed(StringInfo out, Execution *execution, Value value);

/* The same for each member of an object that is itself untyped. */
extern void cypher_append_typed_members(StringInfo out, Execution *execution, const ValueMap *map);

#endif
