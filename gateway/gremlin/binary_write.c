/* binary_write.c: writes results in GraphBinary, from the extension's GraphSON. */
#include "base/failure.h"
#include "gremlin/graphbinary.h"

#define NANOS_PER_MILLISECOND 1e6

static void
write_head(Buffer *out, BinaryCode code)
{
    buffer_add_byte(out, code);
    buffer_add_byte(out, code == BINARY_NULL);
}

static void
write_member(Buffer *out, const Json *record, const char *key)
{
    binary_write(out, json_get(record, key));
}

static void
write_name(Buffer *out, const Json *record, const char *key)
{
    binary_write_bare(out, BINARY_STRING, json_require(record, key));
}

static void
write_items(Buffer *out, const Json *items, int width)
{
    buffer_add_integer(out, items == NULL ? 0 : items->count / width, 4);
    json_foreach (item, items)
        binary_write(out, item);
}

/* A vertex has an array of properties under each key. */
static void
write_vertex_properties(Buffer *out, const Json *vertex,
                        void (*write)(Buffer *out, const Json *property))
{
    uint32_t count = 0;

    json_foreach (group, json_get(vertex, "properties"))
        count += group->count;
    buffer_add_integer(out, count, 4);
    json_foreach (group, json_get(vertex, "properties"))
        json_foreach (property, group)
            write(out, property);
}

/* A vertex property has bare values under its keys. */
static void
write_meta_properties(Buffer *out, const Json *property)
{
    const Json *values = json_get(property, "properties");

    buffer_add_integer(out, values == NULL ? 0 : values->count, 4);
    json_foreach (value, values)
    {
        write_head(out, BINARY_PROPERTY);
        binary_write_bare(out, BINARY_STRING, json_string(NULL, value->key));
        binary_write(out, value);
        write_head(out, BINARY_NULL);
    }
}

static void
write_vertex(Buffer *out, const Json *vertex)
{
    write_member(out, vertex, "id");
    write_name(out, vertex, "label");
    write_head(out, BINARY_LIST);
    write_vertex_properties(out, vertex, binary_write);
}

/* Within a graph, an edge's ends have no labels, and a list of properties has no head. */
static void
write_edge(Buffer *out, const Json *edge, bool in_graph)
{
    static const char *const ends[][2] = {{"inV", "inVLabel"}, {"outV", "outVLabel"}};

    write_member(out, edge, "id");
    write_name(out, edge, "label");
    for (size_t i = 0; i < lengthof(ends); i++)
    {
        write_member(out, edge, ends[i][0]);
        if (in_graph)
            write_head(out, BINARY_NULL);
        else
            write_name(out, edge, ends[i][1]);
    }
    write_head(out, BINARY_NULL);
    if (!in_graph)
        write_head(out, BINARY_LIST);
    write_items(out, json_get(edge, "properties"), 1);
}

static void
write_vertex_property(Buffer *out, const Json *property, bool in_graph)
{
    write_member(out, property, "id");
    write_name(out, property, "label");
    write_member(out, property, "value");
    write_head(out, BINARY_NULL);
    if (!in_graph)
        write_head(out, BINARY_LIST);
    write_meta_properties(out, property);
}

static void
write_property_in_graph(Buffer *out, const Json *property)
{
    write_vertex_property(out, property, true);
}

static void
write_graph(Buffer *out, const Json *graph)
{
    buffer_add_integer(out, json_require(graph, "vertices")->count, 4);
    json_foreach (vertex, json_get(graph, "vertices"))
    {
        write_member(out, vertex, "id");
        write_name(out, vertex, "label");
        write_vertex_properties(out, vertex, write_property_in_graph);
    }
    buffer_add_integer(out, json_require(graph, "edges")->count, 4);
    json_foreach (edge, json_get(graph, "edges"))
        write_edge(out, edge, true);
}

static void
write_tree(Buffer *out, const Json *tree)
{
    buffer_add_integer(out, tree->count, 4);
    json_foreach (branch, tree)
    {
        write_member(out, branch, "key");
        write_tree(out, json_require(branch, "value"));
    }
}

/* In GraphSON, metrics are a map within their own type. */
static void
write_metrics(Buffer *out, const Json *map, bool is_step)
{
    if (is_step)
    {
        write_name(out, map, "id");
        write_name(out, map, "name");
    }
    buffer_add_integer(out, (int64_t) (json_to_real(json_get(map, "dur")) * NANOS_PER_MILLISECOND),
                       8);
    if (is_step)
    {
        write_items(out, json_get(map, "counts"), 2);
        write_items(out, json_get(map, "annotations"), 2);
    }
    write_items(out, json_get(map, "metrics"), 1);
}

static void
write_bare(Buffer *out, const BinaryType *type, const Json *value)
{
    switch (type->code)
    {
        case BINARY_BOOLEAN:
            buffer_add_byte(out, json_is_true(value));
            break;
        case BINARY_LIST:
        case BINARY_SET:
        case BINARY_MAP:
            write_items(out, value, type->code == BINARY_MAP ? 2 : 1);
            break;
        case BINARY_VERTEX:
            write_vertex(out, value);
            break;
        case BINARY_EDGE:
            write_edge(out, value, false);
            break;
        case BINARY_VERTEX_PROPERTY:
            write_vertex_property(out, value, false);
            break;
        case BINARY_PROPERTY:
            write_name(out, value, "key");
            write_member(out, value, "value");
            write_head(out, BINARY_NULL);
            break;
        case BINARY_PATH:
            write_member(out, value, "labels");
            write_member(out, value, "objects");
            break;
        case BINARY_TREE:
            write_tree(out, value);
            break;
        case BINARY_GRAPH:
            write_graph(out, value);
            break;
        case BINARY_METRICS:
        case BINARY_TRAVERSAL_METRICS:
            write_metrics(out, json_first(value), type->code == BINARY_METRICS);
            break;
        default:
            if (type->is_token)
                binary_write(out, json_scalar(JSON_STRING, NULL, json_text(value)));
            else
                binary_write_scalar(out, type, value);
    }
}

void
binary_write_bare(Buffer *out, BinaryCode code, const Json *value)
{
    write_bare(out, binary_type_of_code(code), value);
}

void
binary_write(Buffer *out, const Json *value)
{
    if (value == NULL || value->kind == JSON_NULL)
    {
        write_head(out, BINARY_NULL);
        return;
    }

    const BinaryType *type =
        value->type != NULL
            ? binary_type_of_name(value->type)
            : binary_type_of_code(value->kind == JSON_BOOLEAN ? BINARY_BOOLEAN : BINARY_STRING);

    if (type == NULL)
        fail(UNSUPPORTED, "a %s cannot be sent in GraphBinary", value->type);
    write_head(out, type->code);
    write_bare(out, type, value);
}
