/* writer.c: lays facts out as the statements of N-Triples, N-Quads, Turtle or TriG. */
#include "graticule.h"

#include "utils/memutils.h"

#include "formats/rdf/characters.h"
#include "formats/rdf/property_view.h"
#include "formats/rdf/writer.h"
#include "store/cursor.h"
#include "value/rdf/iri.h"

#define INDENT "    "

struct RdfWriter
{
    RdfLayout layout;
    Graph *graph;
    Sink *sink;
    MemoryContext scratch;
    TextMap *namespaces;
    bool has_written;
    Fact last; /* Turtle leaves the line of the last fact open, until it sees what follows */
};

static void
put(RdfWriter *writer, const char *text)
{
    rdf_append(&writer->sink->text, rdf_text(text));
}

static void
end_line(RdfWriter *writer, const char *ending)
{
    put(writer, ending);
    sink_end_line(writer->sink);
    writer->has_written = true;
}

static void
declare_prefixes(RdfWriter *writer, List *prefixes)
{
    TextMap *names = text_map_create();
    ListCell *cell;

    writer->namespaces = text_map_create();
    foreach (cell, prefixes)
    {
        const Prefix *prefix = lfirst(cell);
        RdfText name = rdf_text(prefix->name);
        RdfText iri = rdf_text(prefix->iri);

        if (!is_prefix_name(name) || !iri_is_absolute(iri) || !iri_has_legal_characters(iri) ||
            !text_map_put(names, name, iri))
            continue;
        if (text_map_find(writer->namespaces, iri) == NULL)
            text_map_put(writer->namespaces, iri, name);
        end_line(writer, psprintf("@prefix %s: <%s> .", prefix->name, prefix->iri));
    }
}

RdfWriter *
rdf_writer_begin(RdfLayout layout, Graph *graph, Sink *sink, List *prefixes)
{
    RdfWriter *writer = palloc(sizeof(RdfWriter));

    *writer = (RdfWriter){.layout = layout, .graph = graph, .sink = sink};
    writer->scratch = AllocSetContextCreate(CurrentMemoryContext, "RDF term", ALLOCSET_SMALL_SIZES);
    if (layout == RDF_LAYOUT_TURTLE)
        declare_prefixes(writer, prefixes);
    return writer;
}

/* Writes one of a fact's terms, and a space after it unless it is Turtle's object. */
static void
put_term(RdfWriter *writer, const Fact *fact, FactColumn column)
{
    MemoryContext caller = MemoryContextSwitchTo(writer->scratch);
    StringInfo out = &writer->sink->text;
    char spelling[XSD_INLINE_LENGTH];
    RdfTerm term;

    rdf_term_peek(writer->graph, fact->term[column], spelling, &term);
    if (writer->layout == RDF_LAYOUT_LINES)
        ntriples_append_term(out, &term);
    else if (column == FACT_PREDICATE && rdf_text_equal(term.text, RDF_TEXT(RDF_NAMESPACE "type")))
        put(writer, "a");
    else
        turtle_append_term(out, &term, writer->namespaces);
    if (writer->layout == RDF_LAYOUT_LINES || column != FACT_OBJECT)
        put(writer, " ");
    MemoryContextReset(MemoryContextSwitchTo(caller));
}

/* Ends the open statement, and moves into the graph of the next fact. */
static void
change_subject(RdfWriter *writer, const Fact *next)
{
    bool same_graph = next->extra == writer->last.extra;

    if (writer->last.subject != TERM_NONE)
        end_line(writer, " .");
    if (!same_graph && writer->last.extra != TERM_NONE)
        end_line(writer, "}");
    if (writer->has_written && next->subject != TERM_NONE)
        end_line(writer, "");
    if (!same_graph && next->extra != TERM_NONE)
    {
        put_term(writer, next, FACT_EXTRA);
        end_line(writer, "{");
    }
}

static void
add_to_turtle(RdfWriter *writer, const Fact *fact)
{
    const char *margin = fact->extra == TERM_NONE ? "" : INDENT;
    FactColumn first_new = FACT_OBJECT;

    if (fact->subject != writer->last.subject || fact->extra != writer->last.extra)
    {
        change_subject(writer, fact);
        first_new = FACT_SUBJECT;
    }
    else if (fact->predicate != writer->last.predicate)
    {
        end_line(writer, " ;");
        first_new = FACT_PREDICATE;
    }
    else
        end_line(writer, ",");

    put(writer, margin);
    for (FactColumn column = FACT_SUBJECT; column <= FACT_OBJECT; column++)
        if (column < first_new)
            put(writer, INDENT);
        else
            put_term(writer, fact, column);
    writer->last = *fact;
}

void
rdf_writer_add(RdfWriter *writer, const Fact *fact)
{
    if (writer->layout == RDF_LAYOUT_TURTLE)
    {
        add_to_turtle(writer, fact);
        return;
    }
    for (FactColumn column = FACT_SUBJECT; column <= FACT_EXTRA; column++)
        if (column != FACT_EXTRA || fact->extra != TERM_NONE)
            put_term(writer, fact, column);
    end_line(writer, ".");
}

void
rdf_writer_end(RdfWriter *writer)
{
    change_subject(writer, &(Fact){0});
    MemoryContextDelete(writer->scratch);
}

/* ORDER_SPOX gives the default graph here, and ORDER_XSPO the named ones. */
static void
write_facts(RdfWriter *writer, FactOrder order)
{
    FactCursor *cursor = cursor_open(writer->graph, order, WANT_ALL);
    Fact fact = {0};

    cursor_seek(cursor, &fact, 0);
    while (cursor_next_fact(cursor, &fact))
    {
        CHECK_FOR_INTERRUPTS();
        if (order == ORDER_XSPO || fact.extra == TERM_NONE)
            rdf_writer_add(writer, &fact);
    }
    cursor_close(cursor);
}

static void
write_property_graph(RdfWriter *writer)
{
    ViewScan *scanner = view_scan_open(writer->graph, WANT_ALL, false, false);
    uint32 locals = dictionary_count_locals(writer->graph);
    FactBatch batch;

    view_scan_seek(scanner, &(Fact){0}, NULL);
    while (view_scan_next(scanner, &batch))
    {
        for (int i = 0; i < batch.count; i++)
            rdf_writer_add(writer, &(Fact){.term = {batch.column[0][i], batch.column[1][i],
                                                    batch.column[2][i]}});

        /* Each edge makes a triple term. Only objects are local, and the writer keeps none. */
        dictionary_forget_locals(writer->graph, locals);
    }
}

static void
export_graph(Graph *graph, Sink *sink, RdfLayout layout)
{
    bool is_rdf = graph_model(graph) == MODEL_RDF;
    RdfWriter *writer =
        rdf_writer_begin(layout, graph, sink, is_rdf ? graph_prefixes(graph) : view_prefixes());

    if (is_rdf)
    {
        write_facts(writer, ORDER_SPOX);
        write_facts(writer, ORDER_XSPO);
    }
    else
        write_property_graph(writer);
    rdf_writer_end(writer);
}

/* Leaving the named graphs out, or merging them, would lose data without a word. */
static void
refuse_named_graphs(Graph *graph, const char *format, const char *alternative)
{
    Fact found;

    if (graph_model(graph) == MODEL_RDF && graph_first(graph, ORDER_XSPO, &(Fact){0}, 0, &found))
        ereport(ERROR,
                (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                 errmsg("%s cannot hold the named graphs of \"%s\"", format, graph_name(graph)),
                 errhint("Export it as %s, or choose triples with CONSTRUCT.", alternative)));
}

void
nquads_export(Graph *graph, Sink *sink)
{
    export_graph(graph, sink, RDF_LAYOUT_LINES);
}

void
trig_export(Graph *graph, Sink *sink)
{
    export_graph(graph, sink, RDF_LAYOUT_TURTLE);
}

void
ntriples_export(Graph *graph, Sink *sink)
{
    refuse_named_graphs(graph, "N-Triples", "nquads");
    nquads_export(graph, sink);
}

void
turtle_export(Graph *graph, Sink *sink)
{
    refuse_named_graphs(graph, "Turtle", "trig");
    trig_export(graph, sink);
}
