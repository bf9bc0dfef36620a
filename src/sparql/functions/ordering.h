/* ordering.h: the total order of ORDER BY, MIN and MAX. */
#ifndef SPARQL_ORDERING_H
#define SPARQL_ORDERING_H

#include "engine/spill/sorter.h"
#include "store/model/rdf_terms.h"

/* id may be TERM_NONE. Allocates in the current memory context, unless the id is inline. */
extern SortKey sort_key_make(Graph *graph, TermId id);

/* Frees what sort_key_make allocated, for a top-k sort that drops most keys. */
extern void sort_key_free(SortKey *key);

extern int sort_key_compare_details(const SortKey *a, const SortKey *b);

/* Equal values, such as 1 and 1.0, tie, so that a later key of ORDER BY decides. */
static inline int
sort_keys_compare(const SortKey *a, const SortKey *b)
{
    return sort_key_compare(a, b, sort_key_compare_details);
}

/* The same order, for the engine. */
extern const TermOrder *term_order_create(Graph *graph);

/*
 * A number that terms share if "=" holds between them, to join by. It is TERM_NONE, which joins
 * with everything, for an xsd:float: that equals all the numbers that round to it.
 */
extern TermId term_equality_key(Graph *graph, TermId id);

#endif
