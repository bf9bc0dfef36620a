/* semicolons.h: several values or labels in one text. */
#ifndef FORMATS_PROPERTY_SEMICOLONS_H
#define FORMATS_PROPERTY_SEMICOLONS_H

#include "value/property/value.h"

/* Splits at semicolons. With escapes, a semicolon or backslash after a backslash is plain. */
extern ValueList *split_at_semicolons(Value text, bool has_escapes);

/* Adds the items that are not empty. */
extern void labels_add_all(ValueList *labels, const ValueList *items);

/* A vertex's labels between semicolons, as a list; or text itself, if it is one plain label. */
extern Value labels_from_text(Value text);

#endif
