/* generated_id.h: where the ids begin that a graph gives to elements itself. */
#ifndef VALUE_GENERATED_ID_H
#define VALUE_GENERATED_ID_H

#include "value/term.h"

/*
 * Far above the keys of any table, so that loading its next rows meets none of them. With 15 digits
 * they stay exact in JSON and in a spreadsheet.
 */
#define FIRST_GENERATED_ID UINT64CONST(100000000000000)

/* The ids that may lie close to this one: those of its tag, on its side of that gap. */
static inline TermRange
term_neighbourhood(TermId id)
{
    TermTag tag = term_tag(id);
    TermRange range = term_tag_range(tag);

    if (tag < TAG_VERTEX || tag > TAG_PROPERTY)
        return range;
    if (term_payload(id) < FIRST_GENERATED_ID)
        return (TermRange){range.first, term_make(tag, FIRST_GENERATED_ID - 1)};
    return (TermRange){term_make(tag, FIRST_GENERATED_ID), range.last};
}

#endif
