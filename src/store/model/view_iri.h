/*
 * view_iri.h: the IRIs under which SPARQL sees a property graph's elements, labels and keys.
 *
 * Such an IRI is in no dictionary. Its id is TAG_IRI, then the stored term's tag in three bits,
 * then its payload, so going from one to the other is arithmetic. Labels and keys share one tag.
 */
#ifndef STORE_VIEW_IRI_H
#define STORE_VIEW_IRI_H

#include "store/dictionary/dictionary.h"

#define VIEW_NAMESPACE "urn:graticule:"
#define VIEW_NUMBER_BITS 52
#define VIEW_NUMBER_MASK ((UINT64CONST(1) << VIEW_NUMBER_BITS) - 1)

/* For an element, a label or a key. */
static inline TermId
view_iri_of(TermId stored)
{
    uint64 tag = Min(term_tag(stored), TAG_VERTEX_LABEL);

    return term_make(TAG_IRI, tag << VIEW_NUMBER_BITS | (stored & VIEW_NUMBER_MASK));
}

/* The element, or the name under TAG_VERTEX_LABEL. TERM_NONE for any other id. */
static inline TermId
view_iri_target(TermId id)
{
    uint64 tag = term_payload(id) >> VIEW_NUMBER_BITS;

    if (term_tag(id) != TAG_IRI || tag < TAG_VERTEX || tag > TAG_VERTEX_LABEL)
        return TERM_NONE;
    return term_make(tag, id & VIEW_NUMBER_MASK);
}

/* The prefixes that a query on a property graph need not declare, as Prefixes. */
extern List *view_prefixes(void);

extern const ComputedIris view_iris;

#endif
