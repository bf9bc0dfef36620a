/* csv_field.h: writes one field of CSV, for exports and for query results. */
#ifndef FORMATS_CSV_FIELD_H
#define FORMATS_CSV_FIELD_H

#include "lib/stringinfo.h"

/* The field is in quotes if quoted is set or RFC 4180 requires them. U+0000 raises 22000. */
extern void csv_append_field(StringInfo out, const char *text, size_t length, bool quoted);

/* Whether a spreadsheet would compute a cell that starts so. */
extern bool starts_formula(const char *text, size_t length);

/*
 * Writes a field that a spreadsheet must take for text. A formula gets a ' before it, and so does
 * one that has some already, so that csv_has_text_mark tells which to take off again.
 */
extern void csv_append_text(StringInfo out, const char *text, size_t length, bool quoted);
extern bool csv_has_text_mark(const char *text, size_t length);

#endif
