/*
 * dot_writer.c: writes Graphviz's dot language.
 *
 * Properties go into the text that is drawn. As attributes they would steer Graphviz: one named
 * "image" reads a file, and one named "URL" makes a link.
 */
#include "graticule.h"

#include "formats/property/property.h"
#include "formats/property/walk.h"
#include "store/model/value_terms.h"

typedef struct DotWriter
{
    Graph *graph;
    Sink *sink;
} DotWriter;

/* Graphviz reads character references in the text that it draws. */
static void
append_text(StringInfo out, Value value)
{
    static const char *const escapes[] = {
        ['\n'] = "\\n", ['"'] = "\\\"", ['&'] = "&amp;", ['\\'] = "\\\\"};
    Value text = value_to_string(value, NULL);

    for (uint32 i = 0; i < text.length; i++)
    {
        unsigned char byte = text.string[i];

        if (byte < lengthof(escapes) && escapes[byte] != NULL)
            appendStringInfoString(out, escapes[byte]);
        else if (byte < ' ')
            appendStringInfo(out, "&#%d;", 0x2400 + byte); /* the control's picture */
        else
            appendStringInfoCharMacro(out, text.string[i]);
    }
}

static void
write_element(void *state, const WalkedElement *element)
{
    const DotWriter *writer = state;
    StringInfo out = &writer->sink->text;
    bool is_edge = element->element.type == VALUE_EDGE;

    appendStringInfoString(out, "  \"");
    append_text(out, is_edge ? element->from : element->id);
    if (is_edge)
    {
        appendStringInfoString(out, "\" -> \"");
        append_text(out, element->to);
    }
    appendStringInfoString(out, "\" [label=\"");
    append_text(out, element->label);
    for (int i = 1; element->labels != NULL && i < element->labels->count; i++)
    {
        appendStringInfoChar(out, ':');
        append_text(out, element->labels->items[i]);
    }
    if (!is_edge)
    {
        appendStringInfoChar(out, ' ');
        append_text(out, element->id);
    }
    for (int i = 0; i < element->properties->count; i++)
    {
        const ValueProperty *property = element->properties->items[i].property;

        appendStringInfoString(out, "\\n");
        append_text(out, term_value(writer->graph, property->key));
        appendStringInfoString(out, ": ");
        append_text(out, term_value(writer->graph, property->value));
    }
    sink_line(writer->sink, "\"];");
}

void
dot_export(Graph *graph, Sink *sink)
{
    DotWriter writer = {graph, sink};

    appendStringInfoString(&sink->text, "digraph \"");
    append_text(&sink->text, value_cstring(graph_name(graph)));
    sink_line(sink, "\" {");
    walk_graph(graph, TAG_VERTEX, write_element, &writer);
    walk_graph(graph, TAG_EDGE, write_element, &writer);
    sink_line(sink, "}");
}
