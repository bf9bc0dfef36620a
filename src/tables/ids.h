/*
 * ids.h: the terms of a graph over tables, and the ids of its elements.
 *
 * An id is a mapping's prefix, a colon and the key. Several columns are joined by colons, and a
 * colon or a backslash in one of them then has a backslash before it. Where the key is a small
 * whole number, the term holds it, so that such ids are dense and need no dictionary.
 */
#ifndef TABLES_IDS_H
#define TABLES_IDS_H

#include "tables/sql.h"

extern TermId mapped_find_term(MappedGraph *graph, const TermProbe *probe);
extern TermEntry mapped_read_term(MappedGraph *graph, uint64 number);

/* The mapping that a vertex or an edge would be of; NULL for any other term. */
extern Mapping *mapping_of_element(MappedGraph *graph, TermId element);

/* The element whose key has these values, of these columns' types. TERM_NONE if one is null. */
extern TermId element_of_key(Mapping *mapping, const KeyColumns *key, const Datum *values,
                             const bool *nulls);

/* The element whose key is 0. Those of the next whole numbers follow it. */
extern TermId element_of_zero(const Mapping *mapping);

/*
 * That some columns hold the key of one of a mapping's elements. Unless their ids come from its own
 * rows, they may be any text.
 */
extern const char *key_among(SqlParameters *parameters, const char *alias, const KeyColumns *key,
                             Mapping *mapping, const TermId *elements, int count, bool are_own);

#endif
