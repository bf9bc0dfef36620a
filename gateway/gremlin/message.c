/* message.c: the envelopes of requests and responses. */
#include <stdio.h>

#include "base/memory.h"
#include "gremlin/graphbinary.h"
#include "gremlin/message.h"

#define GRAPHBINARY_TYPE "application/vnd.graphbinary-v1.0"
#define GRAPHSON_TYPE "application/vnd.gremlin-v3.0+json"

static void
set_id(Request *request, Text id)
{
    if (id.length != sizeof request->id - 1 ||
        strspn(id.data, "0123456789abcdefABCDEF-") != id.length)
        fail(MALFORMED, "a request's id must be a UUID");
    memcpy(request->id, id.data, sizeof request->id);
}

static void
read_binary(Request *request, Text rest)
{
    request->is_binary = true;
    if (take_unsigned(&rest, 1) != GRAPHBINARY_VERSION)
        fail(MALFORMED, "only version 1 of GraphBinary is supported");
    set_id(request, binary_read_bare(&rest, BINARY_UUID)->text);
    request->operation = binary_read_bare(&rest, BINARY_STRING)->text;
    request->processor = binary_read_bare(&rest, BINARY_STRING)->text;
    request->arguments = binary_read_bare(&rest, BINARY_MAP);
}

static void
read_graphson(Request *request, Text text)
{
    const Json *message = json_parse_graphson(text);
    const Json *processor = json_get(message, "processor");

    set_id(request, json_text(json_require(message, "requestId")));
    request->operation = json_text(json_require(message, "op"));
    request->processor = processor == NULL ? text_of("") : json_text(processor);
    request->arguments = json_get(message, "args");
}

/* A binary message starts with its media type. A text message is GraphSON. */
void
request_read(Request *request, Text message, bool is_text)
{
    Text type = is_text ? text_of(GRAPHSON_TYPE) : take_bytes(&message, take_unsigned(&message, 1));

    if (text_is(type, GRAPHBINARY_TYPE))
    {
        read_binary(request, message);
        return;
    }

    bool is_known = text_is(type, GRAPHSON_TYPE) || text_is(type, "application/json");

    /* Even an older GraphSON gives the id that its refusal needs. */
    if (is_known || (message.length > 0 && message.data[0] == '{'))
        read_graphson(request, message);
    if (!is_known)
        fail(MALFORMED, "the serializer \"%.*s\" is not supported; use GraphBinary or GraphSON 3",
             EXCERPT(type));
}

/* Geometry, and a duration of both days and seconds, are text to a driver. */
static void
adapt(Json *value, bool omits_properties)
{
    bool is_element = json_has_type(value, "g:Vertex") || json_has_type(value, "g:Edge") ||
                      json_has_type(value, "g:VertexProperty");

    if (value->type != NULL && strncmp(value->type, "graticule:", strlen("graticule:")) == 0)
        value->type = NULL;
    json_foreach (item, value)
    {
        /* An element's properties come last. */
        if (omits_properties && is_element && item->next != NULL &&
            text_is(text_of(item->next->key), "properties"))
        {
            item->next = NULL;
            value->last = item;
            value->count--;
        }
        adapt(item, omits_properties && !json_has_type(value, "tinker:graph"));
    }
}

/* The extension gives metrics as plain maps. */
static void
make_metrics(Json *map, const char *type)
{
    Json *content = json_create(JSON_ARRAY, NULL);

    *content = *map;
    content->next = NULL;
    *map = (Json){JSON_TYPED, 1, type, map->key, map->next, .first = content, .last = content};
}

static void
mark_metrics(Json *whole)
{
    int64_t number = 0;

    json_foreach (step, json_get(whole, "metrics"))
    {
        json_add(step, NULL, json_string(NULL, "id"));
        json_add(step, NULL, json_scalar(JSON_STRING, NULL, json_integer(NULL, number++)->text));
        make_metrics(step, "g:Metrics");
    }
    make_metrics(whole, "g:TraversalMetrics");
}

/* NULL if the row's own text will do. */
static Json *
result_of(const Batch *batch, Text row)
{
    bool needs_change = batch->omits_properties || strstr(row.data, "\"graticule:") != NULL;

    if (!batch->request->is_binary && !needs_change && !batch->gives_metrics)
        return NULL;

    Json *result = json_parse_graphson(row);

    if (needs_change)
        adapt(result, batch->omits_properties);
    if (batch->gives_metrics)
        mark_metrics(result);
    return result;
}

static void
add_binary(Batch *batch, const Json *result)
{
    if (batch->gives_traversers)
    {
        buffer_add_byte(&batch->items, BINARY_TRAVERSER);
        buffer_add_byte(&batch->items, 0);
        buffer_add_integer(&batch->items, 1, 8);
    }
    binary_write(&batch->items, result);
}

static void
add_graphson(Batch *batch, const Json *result, Text row)
{
    buffer_add_string(&batch->items, batch->count > 0 ? "," : "");
    if (batch->gives_traversers)
        buffer_add_string(&batch->items, "{\"@type\":\"g:Traverser\",\"@value\":{\"bulk\":{\"@"
                                         "type\":\"g:Int64\",\"@value\":1},\"value\":");
    if (result != NULL)
        json_write(&batch->items, result);
    else
        buffer_add(&batch->items, row);
    buffer_add_string(&batch->items, batch->gives_traversers ? "}}" : "");
}

void
batch_add(Batch *batch, Text row)
{
    const Json *result = result_of(batch, row);

    if (batch->request->is_binary)
        add_binary(batch, result);
    else
        add_graphson(batch, result, row);
    batch->count++;
}

static void
write_binary(Buffer *out, const Request *request, Status status, const Batch *batch,
             const char *message, const Json *attributes)
{
    buffer_add_byte(out, GRAPHBINARY_VERSION);
    buffer_add_byte(out, request->id[0] == '\0');
    if (request->id[0] != '\0')
        binary_write_bare(out, BINARY_UUID, json_string(NULL, request->id));
    buffer_add_integer(out, status, 4);
    buffer_add_byte(out, 0);
    binary_write_bare(out, BINARY_STRING, json_string(NULL, message));
    binary_write_bare(out, BINARY_MAP, attributes);
    buffer_add_integer(out, 0, 4); /* the result's own attributes */
    if (batch == NULL)
    {
        binary_write(out, NULL);
        return;
    }
    buffer_add_byte(out, BINARY_LIST);
    buffer_add_byte(out, 0);
    buffer_add_integer(out, batch->count, 4);
    buffer_add(out, buffer_text(&batch->items));
}

static void
write_graphson(Buffer *out, const Request *request, Status status, const Batch *batch,
               const char *message, const Json *attributes)
{
    buffer_add_string(out, "{\"requestId\":");
    json_write(out, request->id[0] == '\0' ? json_create(JSON_NULL, NULL)
                                           : json_string(NULL, request->id));
    buffer_add_string(out, memory_format(",\"status\":{\"code\":%d,\"message\":", status));
    json_write_string(out, text_of(message));
    buffer_add_string(out, ",\"attributes\":");
    json_write(out, attributes);
    buffer_add_string(out, "},\"result\":{\"meta\":{\"@type\":\"g:Map\",\"@value\":[]},\"data\":");
    buffer_add_string(out, batch == NULL ? "null" : "{\"@type\":\"g:List\",\"@value\":[");
    if (batch != NULL)
        buffer_add(out, buffer_text(&batch->items));
    buffer_add_string(out, batch == NULL ? "}}" : "]}}}");
}

Text
response_write(const Request *request, Status status, const Batch *batch, const Failure *failure)
{
    Json *attributes = json_create(JSON_ARRAY, "g:Map");
    Buffer out = {0};

    if (failure != NULL)
    {
        json_add(attributes, NULL, json_string(NULL, "sqlstate"));
        json_add(attributes, NULL, json_string(NULL, failure->sqlstate));
    }
    (request->is_binary ? write_binary : write_graphson)(
        &out, request, status, batch, failure == NULL ? "" : failure->message, attributes);
    return buffer_text(&out);
}

Status
status_of_failure(const Failure *failure)
{
    static const struct
    {
        const char *sqlstate;
        Status status;
    } statuses[] = {
        {"28", STATUS_UNAUTHORIZED},     {NO_PRIVILEGE, STATUS_FORBIDDEN},
        {MALFORMED, STATUS_MALFORMED},   {"42704", STATUS_INVALID_ARGUMENTS},
        {CANCELED, STATUS_TIMEOUT},      {"42601", STATUS_EVALUATION_ERROR},
        {"22", STATUS_EVALUATION_ERROR}, {UNSUPPORTED, STATUS_EVALUATION_ERROR},
    };

    for (size_t i = 0; i < lengthof(statuses); i++)
        if (failure_is(failure, statuses[i].sqlstate))
            return statuses[i].status;
    return failure_is_transient(failure) ? STATUS_TEMPORARY : STATUS_SERVER_ERROR;
}
