/* xml_support.h: what every reader and writer of XML needs, of geometries and of graphs alike. */
#ifndef GEOMETRY_XML_SUPPORT_H
#define GEOMETRY_XML_SUPPORT_H

#include "lib/stringinfo.h"

/*
 * Expat's XML_ParserCreate_MM. The parser allocates in whichever memory context is current when it
 * runs, so it needs no freeing, and a handler may raise an error. It must not be used after that.
 */
extern struct XML_ParserStruct *xml_parser_create(const char *encoding, const char *separator);

/*
 * Escapes text for element content or a double-quoted attribute, on one line. A character that
 * XML 1.0 cannot hold raises 22000.
 */
extern void xml_append_escaped(StringInfo out, const char *text, size_t length);

/* Adds ' name="value"' with the value escaped. */
extern void xml_append_attribute(StringInfo out, const char *name, const char *value,
                                 size_t length);

/* A namespace prefix with its colon, or "" for none. Raises 22023 if it is no XML name. */
extern char *xml_checked_prefix(const char *prefix);

#endif
