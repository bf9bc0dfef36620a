/* graphml_reader.c: loads GraphML, as TinkerPop, networkx, Neo4j and yEd write it. */
#include "graticule.h"

#include "base/text.h"
#include "formats/property/cell.h"
#include "formats/property/property.h"
#include "formats/property/yed_labels.h"

typedef struct Key
{
    const char *name; /* NULL for an editor's drawing data, which is no property */
    TermId term;      /* TERM_NONE for the key of a label */
    const CellType *type;
    bool is_named; /* by attr.name, so that its data is surely meant as a property */
    bool for_nodes;
    bool for_edges;
    bool is_list;     /* by Neo4j's attr.list: its data is a JSON array */
    struct Key *twin; /* Neo4j declares an id once for nodes and once for edges */
    Value fallback;
    int64 used_by; /* the last element that had data for it */
} Key;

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
    Key *declaring;
    Element element;
    int open_graphs;
    bool after_nested_graph; /* and still inside its node or edge */

    /* Inside <data> or <default>. */
    int depth;
    Key *key;
    const ValueMap *meta;
    bool has_markup;
    YedLabels yed;
    TextPosition text_position;
    StringInfoData text;
} GraphmlReader;

typedef struct Tag
{
    const char *name;
    const XmlAttribute *attributes;
    int count;
} Tag;

static const char *
attribute_in(const Tag *tag, const char *uri, const char *name)
{
    for (int i = 0; i < tag->count; i++)
        if (strcmp(tag->attributes[i].name.local, name) == 0 &&
            strcmp(tag->attributes[i].name.uri, uri) == 0)
            return tag->attributes[i].value;
    return NULL;
}

static const char *
attribute_or(const Tag *tag, const char *name, const char *fallback)
{
    const char *value = attribute_in(tag, "", name);

    return value != NULL ? value : fallback;
}

static const char *
required_attribute(GraphmlReader *reader, const Tag *tag, const char *name)
{
    const char *value = attribute_in(tag, "", name);

    if (value == NULL)
        builder_fail(reader->builder, "<%s> has no attribute \"%s\"", tag->name, name);
    return value;
}

/* Our own attribute of the same name gives the type, where the spelling does not. */
static Value
read_id(GraphmlReader *reader, const Tag *tag, const char *name)
{
    const char *text = pstrdup(required_attribute(reader, tag, name));
    const char *type = attribute_in(tag, GRAPHML_TYPE_NAMESPACE, name);

    if (type == NULL)
        return id_from_text(text, strlen(text));

    Value id = cell_read(reader->builder, cell_type_named(reader->builder, type), name, text,
                         strlen(text));

    if (value_is_null(id))
        builder_fail(reader->builder, "\"%s\" is empty", name);
    return id;
}

static void
register_key(GraphmlReader *reader, const char *id, Key *key)
{
    bool added;
    Value *slot = map_slot(reader->keys, value_cstring(id), &added);

    key->twin = added ? NULL : slot->opaque;
    if (!added && (key->twin->twin != NULL || key->for_nodes == key->twin->for_nodes ||
                   key->for_edges == key->twin->for_edges || key->for_nodes == key->for_edges))
        builder_fail(reader->builder, "duplicate key id \"%s\"", text_excerpt(id, strlen(id)));
    *slot = value_opaque(0, key);
}

static void
start_key(GraphmlReader *reader, const Tag *tag)
{
    MemoryContextSwitchTo(reader->memory);

    const char *id = pstrdup(required_attribute(reader, tag, "id"));
    const char *domain = attribute_or(tag, "for", "all");
    const char *type = attribute_in(tag, GRAPHML_TYPE_NAMESPACE, "type");
    Key *key = reader->declaring = palloc0(sizeof(Key));

    key->for_nodes = strcmp(domain, "all") == 0 || strcmp(domain, "node") == 0;
    key->for_edges = strcmp(domain, "all") == 0 || strcmp(domain, "edge") == 0;
    register_key(reader, id, key);
    if (attribute_in(tag, "", "yfiles.type") != NULL || !(key->for_nodes || key->for_edges))
        return;

    key->is_named = attribute_in(tag, "", "attr.name") != NULL;
    key->name = pstrdup(attribute_or(tag, "attr.name", id));
    key->is_list = attribute_in(tag, "", "attr.list") != NULL;
    reader->has_key_named_label |= strcmp(key->name, "label") == 0;
    key->type = cell_type_named(reader->builder,
                                type != NULL ? type : attribute_or(tag, "attr.type", "string"));
    if (type != NULL || (strcmp(key->name, "labelV") != 0 && strcmp(key->name, "labelE") != 0))
        key->term = builder_key(reader->builder, value_cstring(key->name));
}

static void
set_data(GraphmlReader *reader, Key *key, Value value, const ValueMap *meta)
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
        Key *key = lfirst(cell);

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
read_label_attribute(Element *element, const Tag *tag)
{
    const char *name = element->is_edge ? "label" : "labels";
    const char *text = attribute_in(tag, "", name);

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
start_element(GraphmlReader *reader, const Tag *tag)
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
    if (!element->is_edge || attribute_in(tag, "", "id") != NULL)
        element->id = read_id(reader, tag, "id");
    read_label_attribute(element, tag);

    const char *labels = attribute_in(tag, GRAPHML_TYPE_NAMESPACE, "labels");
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
start_text(GraphmlReader *reader, Key *key)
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
read_meta_properties(GraphmlReader *reader, const Tag *tag)
{
    const char *json = attribute_in(tag, GRAPHML_TYPE_NAMESPACE, "properties");

    if (json == NULL)
        return NULL;

    Value meta = cell_read_json(reader->builder, json, strlen(json));

    if (meta.type != VALUE_MAP || reader->element.is_edge)
        builder_fail(reader->builder, "meta-properties are a JSON object on the <data> of a node");
    return meta.map;
}

static void
start_data(GraphmlReader *reader, const Tag *tag)
{
    const char *id = required_attribute(reader, tag, "key");
    const Value *found = map_find(reader->keys, value_cstring(id));
    Key *key = found != NULL ? found->opaque : NULL;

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
start_default(GraphmlReader *reader, const Tag *tag)
{
    start_text(reader, reader->declaring);
}

/* The nodes of a nested graph join the one graph, after the node that holds them. */
static void
start_graph(GraphmlReader *reader, const Tag *tag)
{
    reader->open_graphs++;
    reader->after_nested_graph = false;
    finish_element(reader);
}

static void
start_unsupported(GraphmlReader *reader, const Tag *tag)
{
    fail(ERRCODE_FEATURE_NOT_SUPPORTED, "GraphML's <%s>, at line %lld, is not supported", tag->name,
         (long long) reader->builder->position.line);
}

static void
start_ignored(GraphmlReader *reader, const Tag *tag)
{
    start_text(reader, NULL);
}

static void
on_start(void *state, XmlName name, const XmlAttribute *attributes, int count)
{
    static const struct
    {
        const char *name;
        void (*start)(GraphmlReader *reader, const Tag *tag);
    } elements[] = {
        {"data", start_data},    {"edge", start_element},          {"node", start_element},
        {"key", start_key},      {"default", start_default},       {"graph", start_graph},
        {"port", start_ignored}, {"hyperedge", start_unsupported}, {"locator", start_unsupported},
    };
    GraphmlReader *reader = state;
    Tag tag = {name.local, attributes, count};

    if (reader->depth > 0)
    {
        reader->has_markup = true;
        yed_start(&reader->yed, ++reader->depth, name, attribute_or(&tag, "active", "0"));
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
    Key *key = reader->key;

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
