/* csv_field.h: writes one field of CSV, for exports and for query results. */
#ifndef FORMATS_CSV_FIELD_H
#define FORMATS_CSV_FIELD_H

#include "lib/stringinfo.h"

/* The field is in quotes if quoted is set or RFC 4180 requires them. U+0000 raises 22000. */
extern void csv_append_field(StringInfo out, const char *text, size_t length, bool quoted);

#endif
