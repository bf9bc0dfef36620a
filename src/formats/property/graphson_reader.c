/* graphson_reader.c: loads GraphSON adjacency lists, in which each line is a vertex. */
#include "graticule.h"

#include "formats/property/cell.h"
#include "formats/property/property.h"
#include "store/model/elements.h"

static const ValueMap *
as_object(GraphBuilder *builder, Value value, const char *what)
{
    static const ValueMap empty;

    if (value_is_null(value))
        return &empty;
    if (value.type != VALUE_MAP)
        builder_fail(builder, "%s must be an object, not %s", what, value_type_name(value.type));
    return value.map;
}

static const ValueList *
as_array(GraphBuilder *builder, Value value, const char *what)
{
    if (value.type != VALUE_LIST)
        builder_fail(builder, "%s must be an array, not %s", what, value_type_name(value.type));
    return value.list;
}

static Value
required(GraphBuilder *builder, const ValueMap *object, const char *name, const char *what)
{
    Value value = map_member(object, name);

    if (value_is_null(value))
        builder_fail(builder, "%s has no \"%s\"", what, name);
    return value;
}

static const char *const element_members[] = {"id",       "properties", "inV",    "outV",
                                              "label",    "inE",        "outE",   "type",
                                              "inVLabel", "outVLabel",  "labels", NULL};
static const char *const property_members[] = {"id",  "value",  "properties", "label",
                                               "key", "vertex", NULL};

/* TinkerPop passes over other members, but they may be properties in the wrong place. */
static void
check_members(GraphBuilder *builder, const ValueMap *object, const char *const *known)
{
    for (int i = 0; i < map_count(object); i++)
    {
        const char *const *name = known;

        while (*name != NULL && !value_is_text(map_key(object, i), *name))
            name++;
        if (*name == NULL)
            builder_fail(builder, "unknown member \"%s\"; properties belong under \"properties\"",
                         value_excerpt(map_key(object, i), NULL));
    }
}

/* The properties of an edge or of a vertex property: one value for each key. */
static void
read_plain_properties(GraphBuilder *builder, TermId owner, const ValueMap *element)
{
    const ValueMap *properties =
        as_object(builder, map_member(element, "properties"), "\"properties\"");

    if (map_count(properties) == 0 || owner == TERM_NONE ||
        (term_is_edge(owner) && !builder_describes_edge(builder, owner)))
        return;
    for (int i = 0; i < map_count(properties); i++)
        builder_add_property(builder, owner, builder_key(builder, map_key(properties, i)),
                             properties->values[i], value_null());
}

static void
read_vertex_properties(GraphBuilder *builder, TermId vertex, Value by_key)
{
    const ValueMap *properties = as_object(builder, by_key, "\"properties\"");

    for (int i = 0; i < map_count(properties); i++)
    {
        TermId key = builder_key(builder, map_key(properties, i));
        const ValueList *list = as_array(builder, properties->values[i], "a key's properties");

        for (int j = 0; j < list->count; j++)
        {
            const ValueMap *property = as_object(builder, list->items[j], "a vertex property");
            const Value *value = map_find(property, value_cstring("value"));

            CHECK_FOR_INTERRUPTS();
            if (value == NULL)
                builder_fail(builder, "a vertex property has no \"value\"");
            check_members(builder, property, property_members);
            read_plain_properties(
                builder,
                builder_add_property(builder, vertex, key, *value, map_member(property, "id")),
                property);
        }
    }
}

static void
read_edges(GraphBuilder *builder, TermId vertex, Value by_label, EdgeListing listing)
{
    bool out = listing == LISTED_OUT;
    const ValueMap *edges = as_object(builder, by_label, out ? "\"outE\"" : "\"inE\"");

    for (int i = 0; i < map_count(edges); i++)
    {
        const ValueList *list = as_array(builder, edges->values[i], "a label's edges");

        for (int j = 0; j < list->count; j++)
        {
            const ValueMap *edge = as_object(builder, list->items[j], "an edge");
            Value id = required(builder, edge, "id", "an edge");
            TermId other =
                builder_end(builder, required(builder, edge, out ? "inV" : "outV", "an edge"));

            CHECK_FOR_INTERRUPTS();
            check_members(builder, edge, element_members);
            read_plain_properties(builder,
                                  builder_add_edge(builder, id, map_key(edges, i),
                                                   out ? vertex : other, out ? other : vertex,
                                                   listing),
                                  edge);
        }
    }
}

static void
read_vertex(GraphBuilder *builder, const ValueMap *object)
{
    Value id = required(builder, object, "id", "a vertex");
    Value labels = map_member(object, "labels");
    TermId vertex = builder_add_vertex(
        builder, id, value_is_null(labels) ? map_member(object, "label") : labels);

    check_members(builder, object, element_members);
    read_vertex_properties(builder, vertex, map_member(object, "properties"));
    read_edges(builder, vertex, map_member(object, "outE"), LISTED_OUT);
    read_edges(builder, vertex, map_member(object, "inE"), LISTED_IN);
}

/* What TinkerPop writes when asked for a single JSON document. */
static void
read_wrapped(GraphBuilder *builder, const ValueList *vertices)
{
    for (int i = 0; i < vertices->count; i++)
    {
        CHECK_FOR_INTERRUPTS();
        read_vertex(builder, as_object(builder, vertices->items[i], "a vertex"));
    }
}

static void
read_lines(GraphBuilder *builder, void *state)
{
    Input *input = state;
    const char *line;
    size_t length;

    builder->ends_may_follow = true;
    while (input_read_line(input, &line, &length))
    {
        MemoryContextSwitchTo(builder_scratch(builder));
        if (strspn(line, " \t\r") >= length)
            continue;
        builder->position = input_position(input, line);
        if (line[length - 1] == '{' || line[length - 1] == '[' || line[length - 1] == ',')
            builder_fail(builder, "the JSON goes on past its line; expected a whole vertex a line");

        const ValueMap *object =
            as_object(builder, cell_read_json(builder, line, length), "each line");
        Value wrapped = map_member(object, "vertices");
        if (value_is_null(wrapped))
            read_vertex(builder, object);
        else if (map_count(object) > 1)
            builder_fail(builder, "this is a whole graph in one object; expected a vertex a line");
        else
            read_wrapped(builder, as_array(builder, wrapped, "\"vertices\""));
    }
}

int64
graphson_load(const LoadRequest *request)
{
    return build_graph(request, read_lines, request->input);
}
