/* expand.h: JSON-LD in expanded form, in which nothing depends on a context any more. */
#ifndef JSONLD_EXPAND_H
#define JSONLD_EXPAND_H

#include "formats/jsonld/context.h"

/* Beside the keywords in Item.has. */
#define HAS_PROPERTIES (1 << 30)

/* A node, a value or a list. With AT_SET it is an array, which no list of items holds. */
typedef struct Item
{
    int has; /* the entries that it has, even if they are empty */
    const Json *source;
    RdfText id;
    List *types; /* of RdfText pointers; a value has at most one */
    bool has_type_array;

    const Json *value;
    RdfText language;
    RdfDirection direction;
    RdfText index;

    List *items; /* of a list or an array */
    List *graph;
    List *included;
    List *properties;

    /* In place of graph, an array whose items are still to be expanded. */
    const Json *unread_graph;
    const ActiveContext *unread_context;
} Item;

/* A node may have several with the same IRI. */
typedef struct ItemProperty
{
    RdfText iri;
    bool is_reverse;
    List *items;
} ItemProperty;

/* The nodes that stand in a value at the top of a document or of a graph. */
extern List *jsonld_expand(Processor *processor, const ActiveContext *active, const Json *json);

/* The rest is for expand.c and containers.c alone. */

/* The Expansion algorithm. The result may be NULL. */
extern Item *expand_element(Processor *processor, const ActiveContext *active, RdfText property,
                            const Json *json, bool is_from_map);

/* The Value Expansion algorithm. */
extern Item *expand_scalar(const ActiveContext *active, RdfText property, const Json *json);

/* The value of a member whose key is a term or an IRI, as the term's container has it read. */
extern Item *expand_property_value(Processor *processor, const ActiveContext *active,
                                   const Json *member);

extern Item *item_create(int has, const Json *source);

/* An array's items, or any other item alone. */
extern List *item_list(Item *item);

extern void item_add_property(Item *item, RdfText iri, bool is_reverse, List *values);
extern void item_add_type(Item *item, RdfText type);

#endif
