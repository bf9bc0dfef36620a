/* iri.h: IRI references and their resolution, by RFC 3986. */
#ifndef IRI_H
#define IRI_H

#include "value/rdf/rdf_term.h"

/* Whether a reference starts with a scheme. */
extern bool iri_is_absolute(RdfText reference);

/* Whether a reference is free of the characters that RDF's syntaxes forbid between < and >. */
extern bool iri_has_legal_characters(RdfText reference);

/*
 * Resolves a reference against an absolute base. An absolute reference, or any reference when the
 * base is empty, comes back as it is; other results are in the current memory context.
 */
extern RdfText iri_resolve(RdfText base, RdfText reference);

/* A SQL argument as an IRI; NULL gives an empty text. Raises 22023 unless it is absolute. */
extern RdfText iri_from_argument(const char *argument, const char *argument_name);

static inline bool
iri_allows_character(uint32 c)
{
    return c > ' ' && c != '<' && c != '>' && c != '"' && c != '{' && c != '}' && c != '|' &&
           c != '^' && c != '`' && c != '\\';
}

#endif
