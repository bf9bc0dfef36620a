/* xml.h: streaming XML input without external entities. */
#ifndef FORMATS_XML_H
#define FORMATS_XML_H

#include "formats/input.h"

#define XML_DEPTH_LIMIT 10000

typedef struct XmlReader XmlReader;

/* The parts are "" where absent. All strings are UTF-8, and last until the handler returns. */
typedef struct XmlName
{
    const char *uri;
    const char *local;
    const char *prefix;
} XmlName;

typedef struct XmlAttribute
{
    XmlName name;
    const char *value;
} XmlAttribute;

/*
 * Handlers may raise errors, and must leave CurrentMemoryContext as they found it. Text comes in
 * pieces. The last three may be NULL; a namespace is reported before the element that declares it.
 */
typedef struct XmlHandlers
{
    void (*start)(void *state, XmlName name, const XmlAttribute *attributes, int count);
    void (*end)(void *state, XmlName name);
    void (*text)(void *state, const char *text, int length);
    void (*declare)(void *state, const char *prefix, const char *uri);
    void (*comment)(void *state, const char *text);
    void (*instruction)(void *state, const char *target, const char *text);
} XmlHandlers;

/* The source must be unread. It may be in UTF-8, UTF-16 or ISO-8859-1, as it declares. */
extern XmlReader *xml_open(Input *input, const XmlHandlers *handlers, void *state);

/* Reads the whole document, in the memory context of xml_open. Malformed XML raises 22P02. */
extern void xml_read(XmlReader *reader);

/* Where the event that is being handled starts. */
extern TextPosition xml_position(const XmlReader *reader);

#endif
