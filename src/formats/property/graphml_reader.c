/* graphml_reader.c: loads GraphML, as TinkerPop, networkx, Neo4j and yEd write it. */
#include "graticule.h"

#include "base/text.h"
#include "formats/property/graphml_keys.h"
#include "formats/property/property.h"
#include "formats/property/yed_labels.h"

typedef struct Property
{
    TermId key;
    Value value;
    const ValueMap *meta; /* or NULL */
} Property;

/* A node or edge, held until its label has been seen. */
typedef struct Element
{
    bool open;
    bool is_edge;
    int64 number;
    TextPosition position;
    Value id, label;
    Value labels; /* of a node with none or several, or else null */
    Value source, target;
    TermId from, to;
    List *properties;
    ValueList *captions; /* what yEd shows on it; or NULL */

    /* Neo4j gives the labels in an attribute, and again as data under a key of that name. */
    const char *label_attribute;
} Element;

typedef struct GraphmlReader
{
    Input *input;
    GraphBuilder *builder;
    XmlReader *xml;
    MemoryContext memory;
    MemoryContext scratch;
    bool rooted;

    ValueMap *keys;
    List *keys_with_fallback;
    bool has_key_named_label;
    GraphmlKey *declaring;
    Element element;
    int open_graphs;
    bool after_nested_graph; /* and still inside its node or edge */

    /* Inside <data> or <default>. */
    int depth;
    GraphmlKey *key;
    const ValueMap *meta;
    bool has_markup;
    YedLabels yed;
    TextPosition text_position;
    StringInfoData text;
} GraphmlReader;

/* Our own attribute of the same name gives the type, where the spelling does not. */
static Value
read_id(GraphmlReader *reader, const XmlTag *tag, const char *name)
{
    const char *text = pstrdup(tag_required_attribute(reader->builder, tag, name));
    const char *type = tag_attribute_in(tag, GRAPHML_TYPE_NAMESPACE, name);

    if (type == NULL)
        return id_from_text(text, strlen(text));

    Value id = cell_read(reader->builder, cell_type_named(reader->builder, type), name, text,
                         strlen(text));

    if (value_is_null(id))
        builder_fail(reader->builder, "\"%s\" is empty", name);
    return id;
}

static void
start_key(GraphmlReader *reader, const XmlTag *tag)
{
    MemoryContextSwitchTo(reader->memory);
    reader->declaring = graphml_declare_key(reader->builder, reader->keys, tag);
    reader->has_key_named_label |=
        reader->declaring->name != NULL && strcmp(reader->declaring->name, "label") == 0;
}

static void
set_data(GraphmlReader *reader, GraphmlKey *key, Value value, const ValueMap *meta)
{
    Element *element = &reader->element;

    key->used_by = element->number;
    if (key->term == TERM_NONE)
    {
        element->label = value;
        return;
    }

    Property *property = palloc(sizeof(Property));
    *property = (Property){key->term, value, meta};
    element->properties = lappend(element->properties, property);
}

static void
add_property(GraphBuilder *builder, TermId owner, const Property *property)
{
    TermId term =
        builder_add_property(builder, owner, property->key, property->value, value_null());

    for (int i = 0; term != TERM_NONE && property->meta && i < map_count(property->meta); i++)
        builder_add_property(builder, term, builder_key(builder, map_key(property->meta, i)),
                             property->meta->values[i], value_null());
}

/* networkx numbers the edges between each two nodes from 0, so there the ends tell them apart. */
static TermId
add_edge(GraphBuilder *builder, const Element *element)
{
    Value id = element->id;

    while (!value_is_null(id) &&
           builder_edge_lies_elsewhere(builder, id, element->from, element->to))
        id = value_cstring(psprintf("%s-%s-%s", value_to_cstring(element->source, NULL),
                                    value_to_cstring(element->target, NULL),
                                    value_to_cstring(id, NULL)));
    return builder_add_edge(builder, id, element->label, element->from, element->to, LISTED_ONCE);
}

static void
add_captions(GraphmlReader *reader, TermId owner, ValueList *captions)
{
    Value name = value_cstring(reader->has_key_named_label ? "y:label" : "label");

    builder_add_property(reader->builder, owner, builder_key(reader->builder, name),
                         captions->count == 1 ? captions->items[0] : value_list(captions),
                         value_null());
}

static void
finish_element(GraphmlReader *reader)
{
    GraphBuilder *builder = reader->builder;
    Element *element = &reader->element;
    ListCell *cell;

    if (!element->open)
        return;
    element->open = false;
    foreach (cell, reader->keys_with_fallback)
    {
        GraphmlKey *key = lfirst(cell);

        if (key->used_by != element->number && (element->is_edge ? key->for_edges : key->for_nodes))
            set_data(reader, key, key->fallback, NULL);
    }

    builder->position = element->position;
    TermId term =
        element->is_edge
            ? add_edge(builder, element)
            : builder_add_vertex(builder, element->id,
                                 value_is_null(element->labels) ? element->label : element->labels);
    ValueSet *keys = set_create(0);
    foreach (cell, element->properties)
    {
        const Property *property = lfirst(cell);

        if (element->is_edge && !set_add(keys, value_long((int64) property->key)))
            builder_fail(builder, "an edge cannot have two values for one key");
        add_property(builder, term, property);
    }
    if (element->captions != NULL)
        add_captions(reader, term, element->captions);
}

/* Neo4j writes label="KNOWS" on an edge, and labels=":Person:Actor" on a node. */
static void
read_label_attribute(Element *element, const XmlTag *tag)
{
    const char *name = element->is_edge ? "label" : "labels";
    const char *text = tag_attribute_in(tag, "", name);

    if (text == NULL || (element->is_edge && text[0] == '\0'))
        return;
    element->label_attribute = text = pstrdup(text);
    if (element->is_edge)
    {
        element->label = value_cstring(text);
        return;
    }
    element->labels = value_list(value_list_create(1));
    for (text += strspn(text, ":"); *text != '\0'; text += strspn(text, ":"))
    {
        size_t length = strcspn(text, ":");

        value_list_add(element->labels.list, value_string(text, length));
        text += length;
    }
}

static bool
is_label_attribute(const Element *element, const char *name)
{
    return element->open && element->label_attribute != NULL &&
           strcmp(name, element->is_edge ? "label" : "labels") == 0;
}

static void
start_element(GraphmlReader *reader, const XmlTag *tag)
{
    Element *element = &reader->element;

    if (element->open)
        builder_fail(reader->builder, "<%s> stands inside another node or edge", tag->name);
    builder_scratch(reader->builder);
    *element = (Element){
        .open = true,
        .is_edge = strcmp(tag->name, "edge") == 0,
        .number = element->number + 1,
        .position = reader->builder->position,
    };
    if (!element->is_edge || tag_attribute_in(tag, "", "id") != NULL)
        element->id = read_id(reader, tag, "id");
    read_label_attribute(element, tag);

    const char *labels = tag_attribute_in(tag, GRAPHML_TYPE_NAMESPACE, "labels");
    if (labels != NULL)
        element->labels = value_copy(cell_read_json(reader->builder, labels, strlen(labels)));
    if (element->is_edge)
    {
        element->source = read_id(reader, tag, "source");
        element->target = read_id(reader, tag, "target");
        element->from = builder_end(reader->builder, element->source);
        element->to = builder_end(reader->builder, element->target);
    }
}

static void
start_text(GraphmlReader *reader, GraphmlKey *key)
{
    reader->depth = 1;
    reader->key = key;
    reader->meta = NULL;
    reader->has_markup = false;
    reader->yed = (YedLabels){0};
    reader->text_position = reader->builder->position;
    resetStringInfo(&reader->text);
}

static const ValueMap *
read_meta_properties(GraphmlReader *reader, const XmlTag *tag)
{
    const char *json = tag_attribute_in(tag, GRAPHML_TYPE_NAMESPACE, "properties");

    if (json == NULL)
        return NULL;

    Value meta = cell_read_json(reader->builder, json, strlen(json));

    if (meta.type != VALUE_MAP || reader->element.is_edge)
        builder_fail(reader->builder, "meta-properties are a JSON object on the <data> of a node");
    return meta.map;
}

static void
start_data(GraphmlReader *reader, const XmlTag *tag)
{
    const char *id = tag_required_attribute(reader->builder, tag, "key");
    const Value *found = map_find(reader->keys, value_cstring(id));
    GraphmlKey *key = found != NULL ? found->opaque : NULL;

    if (key == NULL && !is_label_attribute(&reader->element, id))
        builder_fail(reader->builder, "no <key> declares \"%s\"", text_excerpt(id, strlen(id)));
    if (key != NULL && key->twin != NULL && key->for_edges != reader->element.is_edge)
        key = key->twin;
    if (reader->after_nested_graph && key != NULL && key->name != NULL)
        builder_fail(reader->builder, "<data> must come before a nested <graph>");
    start_text(reader, reader->element.open ? key : NULL);
    reader->meta = read_meta_properties(reader, tag);
}

static void
start_default(GraphmlReader *reader, const XmlTag *tag)
{
    start_text(reader, reader->declaring);
}

/* The nodes of a nested graph join the one graph, after the node that holds them. */
static void
start_graph(GraphmlReader *reader, const XmlTag *tag)
{
    reader->open_graphs++;
    reader->after_nested_graph = false;
    finish_element(reader);
}

static void
start_unsupported(GraphmlReader *reader, const XmlTag *tag)
{
    fail(ERRCODE_FEATURE_NOT_SUPPORTED, "GraphML's <%s>, at line %lld, is not supported", tag->name,
         (long long) reader->builder->position.line);
}

static void
start_ignored(GraphmlReader *reader, const XmlTag *tag)
{
    start_text(reader, NULL);
}

static void
on_start(void *state, XmlName name, const XmlAttribute *attributes, int count)
{
    static const struct
    {
        const char *name;
        void (*start)(GraphmlReader *reader, const XmlTag *tag);
    } elements[] = {
        {"data", start_data},    {"edge", start_element},          {"node", start_element},
        {"key", start_key},      {"default", start_default},       {"graph", start_graph},
        {"port", start_ignored}, {"hyperedge", start_unsupported}, {"locator", start_unsupported},
    };
    GraphmlReader *reader = state;
    XmlTag tag = {name.local, attributes, count};

    if (reader->depth > 0)
    {
        reader->has_markup = true;
        yed_start(&reader->yed, ++reader->depth, name, tag_attribute_or(&tag, "active", "0"));
        return;
    }
    reader->builder->position = xml_position(reader->xml);
    if (!reader->rooted && strcmp(name.local, "graphml") != 0)
        builder_fail(reader->builder, "the root element is <%s>, not <graphml>",
                     text_excerpt(name.local, strlen(name.local)));
    reader->rooted = true;

    MemoryContext outer = MemoryContextSwitchTo(reader->scratch);
    for (size_t i = 0; i < lengthof(elements); i++)
        if (strcmp(elements[i].name, name.local) == 0)
            elements[i].start(reader, &tag);
    MemoryContextSwitchTo(outer);
}

static void
finish_text(GraphmlReader *reader)
{
    GraphmlKey *key = reader->key;

    if (key == NULL || key->name == NULL || (reader->has_markup && !key->is_named))
        return;
    if (key == reader->declaring)
        MemoryContextSwitchTo(reader->memory);
    reader->builder->position = reader->text_position;
    if (reader->has_markup)
        builder_fail(reader->builder,
                     "the value of \"%s\" holds elements; put it in a CDATA section",
                     text_excerpt(key->name, strlen(key->name)));

    if (is_label_attribute(&reader->element, key->name) &&
        strcmp(reader->text.data, reader->element.label_attribute) == 0)
        return;

    Value value =
        cell_read(reader->builder, key->is_list ? cell_type_find("JSON") : key->type, key->name,
                  pnstrdup(reader->text.data, reader->text.len), reader->text.len);
    if (key != reader->declaring)
        set_data(reader, key, value, reader->meta);
    else
    {
        key->fallback = value;
        reader->keys_with_fallback = lappend(reader->keys_with_fallback, key);
    }
}

static void
finish_caption(GraphmlReader *reader)
{
    Element *element = &reader->element;
    Value caption = string_trim(value_string(reader->text.data, reader->text.len), true, true);

    if (element->open && caption.length > 0)
    {
        if (element->captions == NULL)
            element->captions = value_list_create(1);
        value_list_add(element->captions, value_copy(caption));
    }
    resetStringInfo(&reader->text);
}

static void
on_end(void *state, XmlName name)
{
    GraphmlReader *reader = state;
    MemoryContext outer = MemoryContextSwitchTo(reader->scratch);

    if (reader->depth > 0)
    {
        if (yed_end(&reader->yed, reader->depth))
            finish_caption(reader);
        if (--reader->depth == 0)
            finish_text(reader);
    }
    else if (strcmp(name.local, "key") == 0)
        reader->declaring = NULL;
    else if (strcmp(name.local, "graph") == 0)
        reader->after_nested_graph = --reader->open_graphs > 0;
    else if (strcmp(name.local, "node") == 0 || strcmp(name.local, "edge") == 0)
    {
        reader->after_nested_graph = false;
        finish_element(reader);
    }
    MemoryContextSwitchTo(outer);
}

static void
on_text(void *state, const char *text, int length)
{
    GraphmlReader *reader = state;

    if (reader->key == NULL || reader->depth == 0 ||
        (reader->depth > 1 && !yed_in_label(&reader->yed, reader->depth)))
        return;
    if ((size_t) reader->text.len + length > INPUT_WINDOW_LIMIT)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             "GraphML at line %lld has a value longer than the limit of %zu MB",
             (long long) reader->text_position.line, INPUT_WINDOW_LIMIT >> 20);
    appendBinaryStringInfo(&reader->text, text, length);
}

static void
read_graphml(GraphBuilder *builder, void *state)
{
    static const XmlHandlers handlers = {on_start, on_end, on_text};
    GraphmlReader *reader = state;

    builder->ends_may_follow = true;
    reader->builder = builder;
    reader->memory = CurrentMemoryContext;
    reader->scratch = builder_scratch(builder);
    reader->keys = map_create(0);
    initStringInfo(&reader->text);
    reader->xml = xml_open(reader->input, &handlers, reader);
    xml_read(reader->xml);
}

int64
graphml_load(const LoadRequest *request)
{
    GraphmlReader reader = {.input = request->input};

    return build_graph(request, read_graphml, &reader);
}
