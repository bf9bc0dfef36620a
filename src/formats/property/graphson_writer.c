/* graphson_writer.c: writes GraphSON 3 adjacency lists, in which each line is a vertex. */
#include "graticule.h"

#include "formats/property/property.h"
#include "formats/property/walk.h"
#include "formats/value_json.h"
#include "store/cursor.h"
#include "store/model/value_terms.h"

typedef struct GraphsonWriter
{
    Graph *graph;
    Sink *sink;
    ElementView view;
    FactCursor *out_edges, *in_edges;
} GraphsonWriter;

static void
append_term(GraphsonWriter *writer, const char *before, TermId term)
{
    appendStringInfoString(&writer->sink->text, before);
    value_write_graphson(&writer->sink->text, term_value(writer->graph, term), NULL);
}

/* Ends the object of an edge or a vertex property with its own properties. */
static void
finish_object(GraphsonWriter *writer, Value element)
{
    const ValueList *properties = writer->view.properties(writer->view.terms.source, element);

    for (int i = 0; i < properties->count; i++)
    {
        append_term(writer, i == 0 ? ",\"properties\":{" : ",", properties->items[i].property->key);
        append_term(writer, ":", properties->items[i].property->value);
    }
    appendStringInfoString(&writer->sink->text, properties->count > 0 ? "}}" : "}");
}

/* Begins an object in ,"member":{"name":[...],"name":[...]}, whose last name so far is *name. */
static void
begin_object(GraphsonWriter *writer, const char *member, TermId *name, TermId next, TermId id)
{
    if (*name == TERM_NONE)
        appendStringInfo(&writer->sink->text, ",\"%s\":{", member);
    if (*name != next)
        append_term(writer, *name == TERM_NONE ? "" : "],", next);
    append_term(writer, *name != next ? ":[{\"id\":" : ",{\"id\":", id);
    *name = next;
}

static void
end_member(GraphsonWriter *writer, TermId name)
{
    if (name != TERM_NONE)
        appendStringInfoString(&writer->sink->text, "]}");
}

static void
append_edges(GraphsonWriter *writer, TermId vertex, bool out)
{
    FactCursor *cursor = out ? writer->out_edges : writer->in_edges;
    Fact fact = {.subject = vertex, .object = vertex};
    TermId label = TERM_NONE;

    cursor_seek_range(cursor, &fact, 1, term_tag_range(TAG_EDGE_LABEL));
    while (cursor_next_fact(cursor, &fact))
    {
        CHECK_FOR_INTERRUPTS();
        begin_object(writer, out ? "outE" : "inE", &label, fact.predicate, fact.extra);
        append_term(writer, out ? ",\"inV\":" : ",\"outV\":", out ? fact.object : fact.subject);
        finish_object(writer, value_edge(fact.subject, fact.predicate, fact.object, fact.extra));
    }
    end_member(writer, label);
}

static void
write_vertex(void *state, const WalkedElement *vertex)
{
    GraphsonWriter *writer = state;
    StringInfo out = &writer->sink->text;
    TermId key = TERM_NONE;

    append_term(writer, "{\"id\":", vertex->element.vertex);
    appendStringInfoString(out, ",\"label\":");
    value_write_graphson(out, vertex->label, NULL);
    if (vertex->labels != NULL)
    {
        appendStringInfoString(out, ",\"labels\":");
        labels_append_json(out, vertex->labels);
    }
    append_edges(writer, vertex->element.vertex, false);
    append_edges(writer, vertex->element.vertex, true);
    for (int i = 0; i < vertex->properties->count; i++)
    {
        Value property = vertex->properties->items[i];

        begin_object(writer, "properties", &key, property.property->key, property.property->id);
        append_term(writer, ",\"value\":", property.property->value);
        finish_object(writer, property);
    }
    end_member(writer, key);
    sink_line(writer->sink, "}");
}

void
graphson_export(Graph *graph, Sink *sink)
{
    GraphsonWriter writer = {graph, sink, element_view_of_graph(graph),
                             cursor_open(graph, ORDER_SPOX, WANT_ALL),
                             cursor_open(graph, ORDER_OPSX, WANT_ALL)};

    walk_graph(graph, TAG_VERTEX, write_vertex, &writer);
}
