/* inline.h: the literals that sit in an id, and their spellings. */
#ifndef XSD_INLINE_H
#define XSD_INLINE_H

#include "value/xsd/number.h"

/* Room for the spelling of any inline literal, float or double. */
#define XSD_INLINE_LENGTH 40

static inline bool
term_is_inline_literal(TermId id)
{
    return term_tag(id) >= TAG_BOOLEAN;
}

/* The id that xsd_inline_literal turns back into this very literal, or TERM_NONE. */
extern TermId xsd_inline_id(RdfText spelling, RdfDatatype datatype);

/* The literal in an id, spelt into a buffer of XSD_INLINE_LENGTH bytes. */
extern RdfTerm xsd_inline_literal(TermId id, char *spelling);

/* The id of a number as xsd_number_print spells it, or TERM_NONE. */
extern TermId xsd_inline_number(const XsdNumber *number);

extern RdfDatatype xsd_inline_datatype(TermId id);

#endif
