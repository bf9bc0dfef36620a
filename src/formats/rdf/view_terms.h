/*
 * view_terms.h: a property graph's terms as RDF terms, and back.
 *
 * Whole numbers of every width are xsd:integer. Dates, times and durations have their XSD types,
 * UUIDs are urn:uuid: IRIs, geometries geo:wktLiteral, and collections rdf:JSON.
 */
#ifndef RDF_VIEW_TERMS_H
#define RDF_VIEW_TERMS_H

#include "store/model/value_terms.h"
#include "store/model/view_iri.h"
#include "value/rdf/rdf_term.h"

#define STORED_RANGES_LIMIT 3

/* Ranges of stored ids, apart from each other. They may hold ids that do not match. */
typedef struct StoredRanges
{
    int count;
    TermRange ranges[STORED_RANGES_LIMIT];
} StoredRanges;

/* For any value but null. The result may point into it. */
extern RdfTerm view_literal_of_value(Graph *graph, Value value);

/* For TAG_VALUE, TAG_GEOMETRY, TAG_NUMBER and inline dates. The id is local to the call. */
extern TermId view_term_of_value(Graph *graph, TermId stored);

/* The id of the RDF term for an element, a label, a key or a value. */
static inline TermId
property_view_term(Graph *graph, TermId stored)
{
    TermTag tag = term_tag(stored);

    if (tag == TAG_INTEGER)
        return stored & ~(TermId) TERM_VARIANT_MASK;
    if (tag < TAG_IRI)
        return view_iri_of(stored);
    return (tag >= TAG_VALUE && tag <= TAG_NUMBER) || term_is_temporal(stored)
               ? view_term_of_value(graph, stored)
               : stored;
}

/*
 * Where the stored terms are whose RDF terms have ids in this range. An inline date is an
 * exception: unless it is asked for by its very term, or by the range of all ids, it goes by its
 * stored id.
 */
extern StoredRanges view_stored_ranges(Graph *graph, TermRange viewed);

/* The ranges to ask for to get every literal that compares as from low to high; either may be NULL.
 */
extern TermRanges view_moment_ranges(const DateTime *low, const DateTime *high);

#endif
