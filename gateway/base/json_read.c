/* json_read.c: builds a tree from yajl's events. yajl uses request memory, so they may fail. */
#include <yajl/yajl_parse.h>

#include "base/failure.h"
#include "base/json.h"
#include "base/memory.h"

typedef struct Builder
{
    bool reads_types;
    const char *key;
    int depth;
    Json *open[NESTING_LIMIT + 1]; /* the first is an array that takes the whole */
} Builder;

static int
add(Builder *builder, Json *json)
{
    Json *container = builder->open[builder->depth];

    json_add(container, container->kind == JSON_OBJECT ? builder->key : NULL, json);
    if (json->kind >= JSON_ARRAY)
    {
        check_nesting(builder->depth);
        builder->open[++builder->depth] = json;
    }
    return true;
}

static int
on_null(void *builder)
{
    return add(builder, json_create(JSON_NULL, NULL));
}

static int
on_boolean(void *builder, int truth)
{
    return add(builder, json_boolean(truth));
}

static int
on_number(void *builder, const char *data, size_t length)
{
    return add(builder, json_scalar(JSON_NUMBER, NULL, (Text){data, length}));
}

static int
on_string(void *builder, const unsigned char *data, size_t length)
{
    return add(builder, json_scalar(JSON_STRING, NULL, (Text){(const char *) data, length}));
}

static int
on_key(void *builder, const unsigned char *data, size_t length)
{
    ((Builder *) builder)->key = text_to_string((Text){(const char *) data, length});
    return true;
}

static int
on_object(void *builder)
{
    return add(builder, json_create(JSON_OBJECT, NULL));
}

static int
on_array(void *builder)
{
    return add(builder, json_create(JSON_ARRAY, NULL));
}

static void
absorb_type(Json *object)
{
    const Json *type = json_get(object, "@type");

    if (type == NULL || type->kind != JSON_STRING)
        return;

    Json value = *(type == object->first ? object->last : object->first);

    if (strcmp(value.key, "@value") != 0 || value.type != NULL)
        return;
    value.type = text_to_string(type->text);
    value.key = object->key;
    value.next = NULL;
    *object = value;
}

static int
on_end(void *state)
{
    Builder *builder = state;
    Json *closed = builder->open[builder->depth--];

    if (builder->reads_types && closed->kind == JSON_OBJECT && closed->count == 2)
        absorb_type(closed);
    return true;
}

/* A piece starts with its size, which reallocation needs. */
static void *
allocate(void *context, size_t size)
{
    size_t *piece = memory_take(sizeof(size_t) + size);

    *piece = size;
    return piece + 1;
}

static void *
reallocate(void *context, void *old, size_t size)
{
    size_t old_size = old == NULL ? 0 : ((size_t *) old)[-1];
    void *piece = allocate(context, size);

    return old == NULL ? piece : memcpy(piece, old, old_size < size ? old_size : size);
}

static void
forget(void *context, void *piece)
{
}

static Json *
parse(Text text, bool reads_types)
{
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,      NULL,
                                             on_number, on_string,  on_object, on_key,
                                             on_end,    on_array,   on_end};
    Builder builder;

    builder.reads_types = reads_types;
    builder.depth = 0;
    builder.open[0] = json_create(JSON_ARRAY, NULL);

    yajl_handle parser =
        yajl_alloc(&callbacks, &(yajl_alloc_funcs){allocate, reallocate, forget}, &builder);

    if (yajl_parse(parser, (const unsigned char *) text.data, text.length) != yajl_status_ok ||
        yajl_complete_parse(parser) != yajl_status_ok)
        fail(MALFORMED, "invalid JSON: %.*s",
             EXCERPT(text_trim(text_of((char *) yajl_get_error(parser, false, NULL, 0)))));
    return builder.open[0]->first;
}

Json *
json_parse(Text text)
{
    return parse(text, false);
}

Json *
json_parse_graphson(Text text)
{
    return parse(text, true);
}
