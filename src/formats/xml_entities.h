/*
 * xml_entities.h: finds references to entities that a document has not declared.
 *
 * Where a DTD has parts that are not read, an entity might be declared there. Expat then drops a
 * reference to an unknown one from an attribute's value, and tells no handler.
 */
#ifndef FORMATS_XML_ENTITIES_H
#define FORMATS_XML_ENTITIES_H

#include "value/rdf/text_map.h"

/* Entities' names and replacement texts, starting with XML's own five. */
extern TextMap *xml_entities_create(void);

/* The first name that the text refers to, itself or through entities, and that is unknown; or NULL.
 */
extern char *xml_unknown_entity(TextMap *entities, RdfText text);

#endif
