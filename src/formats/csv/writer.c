/* writer.c: writes the Gremlin load format. */
#include "graticule.h"

#include "formats/csv_field.h"
#include "formats/property/property.h"
#include "formats/property/walk.h"
#include "store/cursor.h"
#include "store/model/value_terms.h"

typedef struct CsvWriter
{
    Graph *graph;
    Sink *sink;
    Attributes attributes;
} CsvWriter;

/* Puts a backslash before each of the special characters. */
static void
append_escaped(StringInfo out, const char *text, size_t length, const char *special)
{
    for (size_t i = 0; i < length; i++)
    {
        if (text[i] != '\0' && strchr(special, text[i]) != NULL)
            appendStringInfoCharMacro(out, '\\');
        appendStringInfoCharMacro(out, text[i]);
    }
}

/* Bare, a reader would drop outer spaces, and take nothing for a null, ~id for a header and the id
 * 1.0 for 1. */
static void
append_field(StringInfo out, const char *text, size_t length, ValueType type, bool is_id)
{
    if (value_is_number((Value){.type = type}))
        csv_append_field(out, text, length, false);
    else
        csv_append_text(out, text, length,
                        length == 0 || text[0] == ' ' || text[0] == '~' ||
                            text[length - 1] == ' ' ||
                            (is_id && length > 2 && memcmp(text + length - 2, ".0", 2) == 0));
}

static void
write_header(CsvWriter *writer, TermTag kind)
{
    StringInfo out = &writer->sink->text;
    StringInfoData name;
    ListCell *cell;

    initStringInfo(&name);
    appendStringInfoString(out, kind == TAG_VERTEX ? "~id,~label" : "~id,~from,~to,~label");
    foreach (cell, writer->attributes.all)
    {
        const Attribute *attribute = lfirst(cell);

        resetStringInfo(&name);
        append_escaped(&name, attribute->name.string, attribute->name.length, ":\\");
        appendStringInfo(&name, ":%s%s", attribute->type->name, attribute->many ? "[]" : "");
        appendStringInfoChar(out, ',');
        append_field(out, name.data, name.len, VALUE_STRING, false);
    }
    sink_end_line(writer->sink);
}

/* The text of each column; NULL where the element has no value. */
static StringInfo *
gather_cells(CsvWriter *writer, const ValueList *properties)
{
    StringInfo *cells = palloc0(list_length(writer->attributes.all) * sizeof(StringInfo));
    StringInfo item = makeStringInfo();

    for (int i = 0; i < properties->count; i++)
    {
        const ValueProperty *property = properties->items[i].property;
        Value value = term_value(writer->graph, property->value);
        int number = attribute_number(&writer->attributes, property->key, value);
        const Attribute *attribute = list_nth(writer->attributes.all, number);

        if (cells[number] == NULL)
            cells[number] = makeStringInfo();
        else
            appendStringInfoChar(cells[number], ';');
        resetStringInfo(item);
        cell_write(item, attribute->type, value);
        append_escaped(cells[number], item->data, item->len, attribute->many ? ";\\" : "");
    }
    return cells;
}

/* A vertex's labels are separated by semicolons, and one alone stands for none. */
static Value
label_field(const WalkedElement *element)
{
    if (element->element.type == VALUE_EDGE)
        return element->label;

    const ValueList *labels = element->labels ? element->labels : value_items(element->label);
    StringInfoData text;

    initStringInfo(&text);
    for (int i = 0; i < labels->count; i++)
    {
        appendStringInfoString(&text, i == 0 ? "" : ";");
        append_escaped(&text, labels->items[i].string, labels->items[i].length, ";\\");
    }
    return labels->count == 0 ? value_cstring(";") : value_string(text.data, text.len);
}

static void
write_row(void *state, const WalkedElement *element)
{
    CsvWriter *writer = state;
    StringInfo out = &writer->sink->text;
    Value fixed[] = {element->id, element->from, element->to, label_field(element)};

    for (size_t i = 0; i < lengthof(fixed); i++)
    {
        if (value_is_null(fixed[i]))
            continue;
        if (i > 0)
            appendStringInfoChar(out, ',');

        Value text = value_to_string(fixed[i], NULL);
        append_field(out, text.string, text.length, fixed[i].type, i < lengthof(fixed) - 1);
    }

    StringInfo *cells = gather_cells(writer, element->properties);
    for (int i = 0; i < list_length(writer->attributes.all); i++)
    {
        const Attribute *attribute = list_nth(writer->attributes.all, i);

        appendStringInfoChar(out, ',');
        if (cells[i] != NULL)
            append_field(out, cells[i]->data, cells[i]->len, attribute->type->type, false);
    }
    sink_end_line(writer->sink);
}

static bool
has_meta_properties(Graph *graph)
{
    FactCursor *cursor = cursor_open(graph, ORDER_SPOX, WANT_ALL);
    TermTag tags[] = {TAG_PROPERTY, TAG_NAMED_PROPERTY};
    Fact fact = {0};
    bool found = false;

    for (size_t i = 0; i < lengthof(tags); i++)
    {
        cursor_seek_range(cursor, &fact, 0, term_tag_range(tags[i]));
        while (!found && cursor_next_fact(cursor, &fact))
            found = term_tag(fact.predicate) == TAG_KEY;
    }
    cursor_close(cursor);
    return found;
}

static void
write_table(Graph *graph, Sink *sink, TermTag kind)
{
    if (kind == TAG_VERTEX && has_meta_properties(graph))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("CSV cannot hold the properties of properties"),
                errhint("GraphSON and GraphML keep them."));

    CsvWriter writer = {graph, sink, attributes_survey(graph, kind)};

    write_header(&writer, kind);
    walk_graph(graph, kind, write_row, &writer);
}

void
csv_export_vertices(Graph *graph, Sink *sink)
{
    write_table(graph, sink, TAG_VERTEX);
}

void
csv_export_edges(Graph *graph, Sink *sink)
{
    write_table(graph, sink, TAG_EDGE);
}

void
csv_export(Graph *graph, Sink *sink)
{
    csv_export_vertices(graph, sink);
    csv_export_edges(graph, sink);
}
