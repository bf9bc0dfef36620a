/* term_text.h: writes one term in the syntax of N-Triples or Turtle. */
#ifndef RDF_TERM_TEXT_H
#define RDF_TERM_TEXT_H

#include "base/text.h"
#include "value/rdf/text_map.h"

/* Appends a term as canonical N-Triples writes it. */
extern void ntriples_append_term(StringInfo out, const RdfTerm *term);

/*
 * The same with Turtle's bare numbers and booleans, where they read back with the same spelling.
 * namespaces maps IRIs to the prefixes that stand for them, and may be NULL.
 */
extern void turtle_append_term(StringInfo out, const RdfTerm *term, TextMap *namespaces);

/* text_append, without a call while the buffer has room. */
static inline void
rdf_append(StringInfo out, RdfText text)
{
    if (unlikely(text.length >= out->maxlen - out->len))
        text_append(out, text.data, text.length);
    else if (text.length > 0)
    {
        memcpy(out->data + out->len, text.data, text.length);
        out->len += text.length;
        out->data[out->len] = '\0';
    }
}

#endif
