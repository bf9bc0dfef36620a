/* graphml_writer.c: writes GraphML, a node or edge a line. */
#include "graticule.h"

#include "formats/property/property.h"
#include "formats/property/walk.h"
#include "formats/value_json.h"
#include "geometry/io/xml_support.h"
#include "store/model/value_terms.h"

typedef struct Domain
{
    Graph *graph;
    Sink *sink;
    const char *tag;
    const char *label_key;
    Attributes attributes;
} Domain;

static void
append_attribute(StringInfo out, const char *name, Value value)
{
    if (value_is_null(value))
        return;

    Value text = value_to_string(value, NULL);

    xml_append_attribute(out, name, text.string, text.length);
}

/* An id's type is written where its spelling would suggest another. */
static void
append_id(StringInfo out, const char *name, Value id)
{
    append_attribute(out, name, id);
    if (id.type == VALUE_UUID ||
        (id.type == VALUE_STRING && id_from_text(id.string, id.length).type != VALUE_STRING))
        append_attribute(out, psprintf("graticule:%s", name),
                         value_cstring(cell_type_of(id)->name));
}

/* Our own type also tells a property named labelV from the label. */
static bool
needs_own_type(const Attribute *attribute)
{
    return (pg_strcasecmp(attribute->type->name, attribute->type->graphml) != 0 &&
            attribute->type->type != VALUE_BOOLEAN) ||
           value_is_text(attribute->name, "labelV") || value_is_text(attribute->name, "labelE");
}

static void
write_keys(const Domain *domain)
{
    StringInfo out = &domain->sink->text;
    ListCell *cell;

    appendStringInfo(out, "  <key id=\"%s\" for=\"%s\" attr.name=\"%s\" attr.type=\"string\"/>",
                     domain->label_key, domain->tag, domain->label_key);
    sink_end_line(domain->sink);
    foreach (cell, domain->attributes.all)
    {
        const Attribute *attribute = lfirst(cell);

        appendStringInfo(out, "  <key id=\"%c%d\" for=\"%s\"", domain->tag[0],
                         foreach_current_index(cell), domain->tag);
        append_attribute(out, "attr.name", attribute->name);
        append_attribute(out, "attr.type", value_cstring(attribute->type->graphml));
        if (needs_own_type(attribute))
            append_attribute(out, "graticule:type", value_cstring(attribute->type->name));
        sink_line(domain->sink, "/>");
    }
}

/* GraphML has no place for them, so they go where other readers do not look. */
static void
append_meta_properties(StringInfo out, Graph *graph, Value property)
{
    ElementView view = element_view_of_graph(graph);
    const ValueList *properties = view.properties(view.terms.source, property);
    StringInfoData json;

    if (properties->count == 0)
        return;
    initStringInfo(&json);
    for (int i = 0; i < properties->count; i++)
    {
        appendStringInfoChar(&json, i == 0 ? '{' : ',');
        value_write_graphson(&json, term_value(graph, properties->items[i].property->key), NULL);
        appendStringInfoChar(&json, ':');
        value_write_graphson(&json, term_value(graph, properties->items[i].property->value), NULL);
    }
    appendStringInfoChar(&json, '}');
    xml_append_attribute(out, "graticule:properties", json.data, json.len);
}

static void
write_element(void *state, const WalkedElement *element)
{
    const Domain *domain = state;
    StringInfo out = &domain->sink->text;
    StringInfo text = makeStringInfo();

    appendStringInfo(out, "    <%s", domain->tag);
    append_id(out, "id", element->id);
    append_id(out, "source", element->from);
    append_id(out, "target", element->to);
    if (element->labels != NULL)
    {
        labels_append_json(text, element->labels);
        xml_append_attribute(out, "graticule:labels", text->data, text->len);
    }
    appendStringInfo(out, "><data key=\"%s\">", domain->label_key);
    xml_append_escaped(out, element->label.string, element->label.length);
    for (int i = 0; i < element->properties->count; i++)
    {
        const ValueProperty *property = element->properties->items[i].property;
        Value value = term_value(domain->graph, property->value);

        appendStringInfo(out, "</data><data key=\"%c%d\"", domain->tag[0],
                         attribute_number(&domain->attributes, property->key, value));
        if (value_is_null(element->from))
            append_meta_properties(out, domain->graph, element->properties->items[i]);
        appendStringInfoChar(out, '>');
        resetStringInfo(text);
        cell_write(text, cell_type_of(value), value);
        xml_append_escaped(out, text->data, text->len);
    }
    appendStringInfo(out, "</data></%s>", domain->tag);
    sink_end_line(domain->sink);
}

void
graphml_export(Graph *graph, Sink *sink)
{
    Domain nodes = {graph, sink, "node", "labelV", attributes_survey(graph, TAG_VERTEX)};
    Domain edges = {graph, sink, "edge", "labelE", attributes_survey(graph, TAG_EDGE)};

    sink_line(sink, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
    sink_line(sink, "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\""
                    " xmlns:graticule=\"" GRAPHML_TYPE_NAMESPACE "\">");
    write_keys(&nodes);
    write_keys(&edges);
    sink_line(sink, "  <graph id=\"G\" edgedefault=\"directed\">");
    walk_graph(graph, TAG_VERTEX, write_element, &nodes);
    walk_graph(graph, TAG_EDGE, write_element, &edges);
    sink_line(sink, "  </graph>");
    sink_line(sink, "</graphml>");
}
