/* graphml_keys.h: the attributes of GraphML's tags, and the keys that it declares. */
#ifndef FORMATS_PROPERTY_GRAPHML_KEYS_H
#define FORMATS_PROPERTY_GRAPHML_KEYS_H

#include "formats/property/cell.h"
#include "formats/xml.h"

typedef struct XmlTag
{
    const char *name;
    const XmlAttribute *attributes;
    int count;
} XmlTag;

/* NULL if it is absent. The other two are for attributes without a namespace. */
extern const char *tag_attribute_in(const XmlTag *tag, const char *uri, const char *name);
extern const char *tag_attribute_or(const XmlTag *tag, const char *name, const char *fallback);
extern const char *tag_required_attribute(GraphBuilder *builder, const XmlTag *tag,
                                          const char *name);

typedef struct GraphmlKey
{
    const char *name; /* NULL for an editor's drawing data, which is no property */
    TermId term;      /* TERM_NONE for the key of a label */
    const CellType *type;
    bool is_named; /* by attr.name, so that its data is surely meant as a property */
    bool for_nodes;
    bool for_edges;
    bool is_list;            /* by Neo4j's attr.list: its data is a JSON array */
    struct GraphmlKey *twin; /* Neo4j declares an id once for nodes and once for edges */
    Value fallback;
    int64 used_by; /* the last element that had data for it */
} GraphmlKey;

/* Reads a <key> into the current memory context, and adds it to keys, under its id. */
extern GraphmlKey *graphml_declare_key(GraphBuilder *builder, ValueMap *keys, const XmlTag *tag);

#endif
