/* xml_literal.h: spells the content of an element in exclusive canonical XML, with comments. */
#ifndef RDF_XML_LITERAL_H
#define RDF_XML_LITERAL_H

#include "lib/stringinfo.h"

#include "formats/xml.h"

typedef struct XmlLiteral XmlLiteral;

/* The functions below append to out, and keep their state in the current memory context. */
extern XmlLiteral *xml_literal_create(StringInfo out);

/* How many of the literal's own elements are open. */
extern int xml_literal_depth(const XmlLiteral *literal);

extern void xml_literal_start(XmlLiteral *literal, XmlName name, const XmlAttribute *attributes,
                              int count);
extern void xml_literal_end(XmlLiteral *literal, XmlName name);
extern void xml_literal_text(XmlLiteral *literal, const char *text, int length);

#endif
