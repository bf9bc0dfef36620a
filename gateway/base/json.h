/*
 * json.h: JSON as a tree in request memory. Every protocol's values pass through it, since the
 * extension takes and gives JSON. A number stays the text that it was, and so loses no digit.
 */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/buffer.h"

/* For every decoder. */
#define NESTING_LIMIT 1000

typedef enum JsonKind
{
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
    JSON_TYPED /* a type around its only item, which has a type of its own */
} JsonKind;

typedef struct Json
{
    JsonKind kind;
    uint32_t count;   /* of items or members */
    const char *type; /* GraphSON's "@type", if this is a "@value"; or NULL */
    const char *key;  /* within an object */
    struct Json *next;
    union
    {
        Text text; /* of a scalar; terminated */
        struct
        {
            struct Json *first;
            struct Json *last;
        };
    };
} Json;

/* The first item or member. NULL if there is none, or json is NULL or a scalar. */
static inline Json *
json_first(const Json *json)
{
    return json != NULL && json->kind >= JSON_ARRAY ? json->first : NULL;
}

#define json_foreach(item, json)                                                                   \
    for (Json * (item) = json_first(json); (item) != NULL; (item) = (item)->next)

extern Json *json_parse(Text text);

/* The same, but {"@type": t, "@value": v} becomes v, with the type t. */
extern Json *json_parse_graphson(Text text);

extern void json_write(Buffer *out, const Json *json);
extern void json_write_string(Buffer *out, Text text);

/* Typed numbers become strings, because jsonb would take the sign from -0.0. */
extern void json_write_parameter(Buffer *out, const Json *json);

extern Json *json_create(JsonKind kind, const char *type);
extern Json *json_scalar(JsonKind kind, const char *type, Text text);
extern Json *json_string(const char *type, const char *string);
extern Json *json_boolean(bool truth);
extern Json *json_integer(const char *type, int64_t number);
extern Json *json_real(const char *type, double real);

/* key is NULL for an array. Returns the item, which must be in no other container. */
extern Json *json_add(Json *container, const char *key, Json *item);

/* Of an object, or of a g:Map with that string as a key. NULL if absent or null, or if json is. */
extern Json *json_get(const Json *json, const char *key);

/* The same, but these fail if it is absent. */
extern Json *json_require(const Json *json, const char *key);
extern Text json_text(const Json *json);
extern int64_t json_to_integer(const Json *json);
extern double json_to_real(const Json *json);

extern bool json_has_type(const Json *json, const char *type);
extern bool json_is_true(const Json *json);

/* Fails if a decoder has come too deep. */
extern void check_nesting(int depth);

#endif
