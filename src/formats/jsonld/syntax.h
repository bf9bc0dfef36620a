/* syntax.h: JSON-LD's keywords, and the shapes of its identifiers. */
#ifndef JSONLD_SYNTAX_H
#define JSONLD_SYNTAX_H

#include "value/rdf/iri.h"

/* Each is a bit, so that they make sets. */
typedef enum Keyword
{
    NO_KEYWORD = 0,
    AT_ID = 1 << 0,
    AT_TYPE = 1 << 1,
    AT_VALUE = 1 << 2,
    AT_LANGUAGE = 1 << 3,
    AT_GRAPH = 1 << 4,
    AT_LIST = 1 << 5,
    AT_SET = 1 << 6,
    AT_CONTEXT = 1 << 7,
    AT_INDEX = 1 << 8,
    AT_REVERSE = 1 << 9,
    AT_DIRECTION = 1 << 10,
    AT_INCLUDED = 1 << 11,
    AT_NEST = 1 << 12,
    AT_NONE = 1 << 13,
    AT_JSON = 1 << 14,
    AT_CONTAINER = 1 << 15,
    AT_PREFIX = 1 << 16,
    AT_PROTECTED = 1 << 17,
    AT_BASE = 1 << 18,
    AT_VOCAB = 1 << 19,
    AT_IMPORT = 1 << 20,
    AT_PROPAGATE = 1 << 21,
    AT_VERSION = 1 << 22
} Keyword;

/* The specification's null, where a text is expected. It differs from the empty text. */
#define NULL_TEXT ((RdfText){NULL, 0})
#define text_is_null(text) ((text).data == NULL)

/*
 * JSON-LD 1.1 drops a string's direction when it makes RDF. Our exports put this "@index" on such a
 * string, which means nothing to other readers, and has ours keep the direction.
 */
#define DIRECTION_MARK "rdf:dirLangString"

extern Keyword keyword_of(RdfText text);

/* "@" and letters, which is reserved for keywords to come. */
extern bool looks_like_keyword(RdfText text);

static inline bool
is_blank_identifier(RdfText text)
{
    return rdf_text_starts_with(text, RDF_TEXT("_:"));
}

/* Whether an expanded identifier is an IRI that may stand in a triple. */
extern bool is_well_formed_iri(RdfText text);

#endif
