/* json_types.h: the types that GraphSON names with "@type". */
#ifndef FORMATS_JSON_TYPES_H
#define FORMATS_JSON_TYPES_H

#include "store/graph.h"
#include "value/property/value.h"

/* Not for null, a boolean or a string, which JSON has itself. */
extern const char *graphson_type_name(Value value);

/*
 * The value that a "@type" and a "@value" make. A number is given as the string of its text.
 * Raises 0A000 for an unknown type, and 22P02 for content that does not suit it.
 */
extern Value graphson_typed_value(Value type_name, Value content, Graph *graph);

#endif
