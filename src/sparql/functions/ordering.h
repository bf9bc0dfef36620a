/* ordering.h: the total order of ORDER BY, MIN and MAX. */
#ifndef SPARQL_ORDERING_H
#define SPARQL_ORDERING_H

#include "engine/spill/sorter.h"
#include "sparql/functions/operand.h"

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
 * For expression_join_key. It is TERM_NONE for an xsd:float, which equals all the numbers that
 * round to it.
 */
extern TermId operand_join_key(Graph *graph, Operand *operand);

#endif
