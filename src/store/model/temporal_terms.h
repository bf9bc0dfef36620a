/*
 * temporal_terms.h: the dates and times that sit in a term id, in order.
 *
 * The layouts are stored, and docs/internals/storage.md gives them. Any other temporal value is in
 * the dictionary under TAG_VALUE.
 */
#ifndef STORE_TEMPORAL_TERMS_H
#define STORE_TEMPORAL_TERMS_H

#include "value/property/value.h"

/* The low bits of an id under TAG_DATETIME, which hold the offset. */
#define TERM_OFFSET_MASK 0x7F

/* TERM_NONE if the value needs the dictionary. */
extern TermId term_from_moment(Value moment);

/* For an id of which term_is_temporal holds. Raises XX001 if it is damaged. */
extern Value term_moment(TermId term);

/*
 * The ids of a type's inline values whose instants are from low to high, and perhaps those next to
 * them. Either bound may be NULL. The range is empty, with first above last, for VALUE_TIME.
 */
extern TermRange moment_term_range(ValueType type, const DateTime *low, const DateTime *high);

#endif
