/* value_terms.h: Gremlin's values as a graph's terms, and back. */
#ifndef STORE_VALUE_TERMS_H
#define STORE_VALUE_TERMS_H

#include "store/handle.h"
#include "value/property/value.h"

/*
 * The term of exactly this value, type included. A graph can hold null, booleans, numbers, strings,
 * UUIDs, temporal values, geometries, tokens, and lists, sets and maps of those. For other values
 * value_term_find gives TERM_NONE, and the other two raise 22023.
 */
extern TermId value_term_find(Graph *graph, Value value);
extern TermId value_term_add(Graph *graph, Value value);
extern TermId value_term_find_or_local(Graph *graph, Value value);

/*
 * The value of a term, copied into the current memory context. A label or key reads as a string,
 * TERM_NO_LABEL as "vertex", and an element as its id. Damaged bytes raise XX001.
 */
extern Value term_value(Graph *graph, TermId term);

/* The same, but a string is valid only until the next call into the store. */
extern Value term_value_peek(Graph *graph, TermId term);

/*
 * The id that a term of a graph written by 0.1.0 has now. Only the dates that it kept under
 * TAG_VALUE change, to ids that need no dictionary. Any other id is returned as it is.
 */
extern TermId value_term_upgrade(Graph *graph, TermId id);

/* A reader over term_value. */
extern TermReader graph_term_reader(Graph *graph);

/*
 * The term of the element that has this id: an integer, a string, a UUID, or the element itself.
 * kind is TAG_VERTEX, TAG_EDGE or TAG_PROPERTY, and the rest is as for element_term_find and
 * element_term_add, which raises 22023 for an id of any other type.
 */
extern TermId element_term_of_id(Graph *graph, TermTag kind, Value id);
extern TermId element_term_add_id(Graph *graph, TermTag kind, Value id);

/* Ranges of ids, ascending and apart. They may hold ids that do not match, so test each. */
#define TERM_RANGES_LIMIT 7

typedef struct TermRanges
{
    int count;
    TermRange ranges[TERM_RANGES_LIMIT];
} TermRanges;

/* Where a property graph keeps every value that is value_equal() to this one. */
extern TermRanges value_ranges_equal(Graph *graph, Value value);

/* The same for values from low to high, both included. One of them may be NULL, for no bound. */
extern TermRanges value_ranges_between(const Value *low, const Value *high);

#endif
