/* canonical_json.h: the one spelling of JSON that RFC 8785 defines, which rdf:JSON literals have.
 */
#ifndef JSONLD_CANONICAL_JSON_H
#define JSONLD_CANONICAL_JSON_H

#include "formats/jsonld/json_tree.h"

/* False if it has a number too large for a double. */
extern bool json_append_canonical(StringInfo out, const Json *json);

#endif
