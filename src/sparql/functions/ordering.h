/* ordering.h: the total order of ORDER BY, MIN and MAX. */
#ifndef SPARQL_ORDERING_H
#define SPARQL_ORDERING_H

#include "store/model/rdf_terms.h"

/* Rank and prefix decide most comparisons without following a pointer. */
typedef struct SortKey
{
    int rank;
    int length; /* of detail, when that is a text */
    uint64 prefix;
    TermId id;
    const void *detail;
} SortKey;

/* id may be TERM_NONE. Allocates in the current memory context, unless the id is inline. */
extern SortKey sort_key_make(Graph *graph, TermId id);

/* Frees what sort_key_make allocated, for a top-k sort that drops most keys. */
extern void sort_key_free(SortKey *key);

extern int sort_key_compare_details(const SortKey *a, const SortKey *b);

/* Equal values, such as 1 and 1.0, tie, so that a later key of ORDER BY decides. */
static inline int
sort_key_compare(const SortKey *a, const SortKey *b)
{
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->prefix != b->prefix)
        return a->prefix < b->prefix ? -1 : 1;
    return a->id == b->id ? 0 : sort_key_compare_details(a, b);
}

#endif
