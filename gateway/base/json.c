/* json.c: makes the nodes of a tree, and looks into them. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/failure.h"
#include "base/json.h"
#include "base/memory.h"

Json *
json_create(JsonKind kind, const char *type)
{
    Json *json = memory_take(sizeof(Json));

    *json = (Json){.kind = kind, .type = type};
    return json;
}

Json *
json_scalar(JsonKind kind, const char *type, Text text)
{
    Json *json = json_create(kind, type);

    json->text = (Text){memory_copy(text), text.length};
    return json;
}

/* For a string that lasts as long as the node. */
static Json *
scalar_of(JsonKind kind, const char *type, const char *string)
{
    Json *json = json_create(kind, type);

    json->text = text_of(string);
    return json;
}

Json *
json_string(const char *type, const char *string)
{
    return scalar_of(JSON_STRING, type, string);
}

Json *
json_boolean(bool truth)
{
    return scalar_of(JSON_BOOLEAN, NULL, truth ? "true" : "false");
}

Json *
json_integer(const char *type, int64_t number)
{
    return scalar_of(JSON_NUMBER, type, memory_format("%" PRId64, number));
}

Json *
json_real(const char *type, double real)
{
    if (isfinite(real))
        return scalar_of(JSON_NUMBER, type, memory_format("%.17g", real));
    return json_string(type, isnan(real) ? "NaN" : real > 0 ? "Infinity" : "-Infinity");
}

Json *
json_add(Json *container, const char *key, Json *item)
{
    if (container->kind < JSON_ARRAY)
        fail(MALFORMED, "a list or a map was expected");
    item->key = key;
    item->next = NULL;
    *(container->last == NULL ? &container->first : &container->last->next) = item;
    container->last = item;
    container->count++;
    return item;
}

Json *
json_get(const Json *json, const char *key)
{
    bool is_map = json_has_type(json, "g:Map") && json->kind == JSON_ARRAY;
    Json *found = NULL;

    for (Json *item = json_first(json); item != NULL && found == NULL; item = item->next)
    {
        if (!is_map)
            found = item->key != NULL && strcmp(item->key, key) == 0 ? item : NULL;
        else if (item->next != NULL)
        {
            found = item->kind == JSON_STRING && text_is(item->text, key) ? item->next : NULL;
            item = item->next;
        }
    }
    return found == NULL || found->kind == JSON_NULL ? NULL : found;
}

Json *
json_require(const Json *json, const char *key)
{
    Json *member = json_get(json, key);

    if (member == NULL)
        fail(MALFORMED, "\"%s\" is missing", key);
    return member;
}

Text
json_text(const Json *json)
{
    if (json == NULL || (json->kind != JSON_STRING && json->kind != JSON_NUMBER))
        fail(MALFORMED, "a string or a number was expected");
    return json->text;
}

int64_t
json_to_integer(const Json *json)
{
    Text text = json_text(json);
    char *end;

    errno = 0;

    int64_t number = strtoll(text.data, &end, 10);

    if (errno != 0 || text.length == 0 || end != text.data + text.length)
        fail(MALFORMED, "\"%.*s\" is not an integer of 64 bits", EXCERPT(text));
    return number;
}

double
json_to_real(const Json *json)
{
    return strtod(json_text(json).data, NULL);
}

bool
json_has_type(const Json *json, const char *type)
{
    return json != NULL && json->type != NULL && strcmp(json->type, type) == 0;
}

bool
json_is_true(const Json *json)
{
    return json != NULL && json->kind == JSON_BOOLEAN && text_is(json->text, "true");
}

void
check_nesting(int depth)
{
    if (depth >= NESTING_LIMIT)
        fail(TOO_DEEP, "a message or a row may nest at most %d levels deep", NESTING_LIMIT);
}
