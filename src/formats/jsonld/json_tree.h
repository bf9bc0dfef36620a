/* json_tree.h: JSON as a tree that knows where each value stood, and keeps numbers as text. */
#ifndef JSONLD_JSON_TREE_H
#define JSONLD_JSON_TREE_H

#include "formats/input.h"
#include "value/rdf/rdf_term.h"

typedef enum JsonKind
{
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
    JSON_UNREAD /* an array that is still text */
} JsonKind;

/* It points into the text that it was read from. */
typedef struct Json
{
    JsonKind kind;
    int count;                /* of items */
    const struct Json *items; /* an object's are sorted by key, and a key may repeat */
    RdfText key;              /* if it is a member of an object */
    RdfText text;             /* of a string, a number or an unread array */
    const char *at;           /* in the input's window; NULL if it came from elsewhere */
} Json;

/*
 * Reads one value from the input's window. An array under the key "@graph" of that value is left
 * unread, since it is most of a large document. Malformed text raises 22P02.
 */
extern Json json_parse_window(Input *input, RdfText text);

/* Reads text from elsewhere. False if it is malformed. */
extern bool json_parse(RdfText text, Json *json);

/* Calls visit for each item of an unread array. They are read in memory, which visit may reset. */
extern void json_visit_unread(Input *input, const Json *array, MemoryContext memory,
                              void (*visit)(void *state, const Json *item), void *state);

/* The last member with this key, or NULL. */
extern const Json *json_find(const Json *object, RdfText key);
#define json_member(object, literal) json_find(object, RDF_TEXT(literal))

/* The members of both objects. Where they share a key, json_find gives the second's. */
extern Json json_merge(const Json *first, const Json *second);

extern bool json_equal(const Json *left, const Json *right);

/* Goes through an array's items, or else takes the value itself. */
#define json_foreach(item, json)                                                                   \
    for (const Json *(item) = json_first(json); (item) < json_end(json); (item)++)

static inline const Json *
json_first(const Json *json)
{
    return json->kind == JSON_ARRAY ? json->items : json;
}

static inline const Json *
json_end(const Json *json)
{
    return json->kind == JSON_ARRAY ? json->items + json->count : json + 1;
}

#define json_is_text(json, literal)                                                                \
    ((json)->kind == JSON_STRING && rdf_text_equal((json)->text, RDF_TEXT(literal)))

static inline bool
json_is_boolean(const Json *json)
{
    return json->kind == JSON_TRUE || json->kind == JSON_FALSE;
}

#endif
