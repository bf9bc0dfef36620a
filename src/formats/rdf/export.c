/* export.c: chooses the facts of an export, and the order in which a writer gets them. */
#include "graticule.h"

#include "formats/rdf/export.h"
#include "formats/rdf/property_view.h"
#include "store/cursor.h"
#include "value/rdf/iri.h"

/* Writes the named graphs in a range of names, perhaps as if they were the default graph. */
static void
write_named_graphs(RdfWriter *writer, Graph *graph, TermRange names, bool keeps_names)
{
    FactCursor *cursor = cursor_open(graph, ORDER_XSPO, WANT_ALL);
    Fact fact = {0};

    cursor_seek_range(cursor, &fact, 0, names);
    while (cursor_next_fact(cursor, &fact))
    {
        CHECK_FOR_INTERRUPTS();
        fact.extra = keeps_names ? fact.extra : TERM_NONE;
        rdf_writer_add(writer, &fact);
    }
    cursor_close(cursor);
}

/* The first name of a graph from this id on; TERM_MAX if there is none. */
static TermId
next_graph_name(Graph *graph, TermId from)
{
    FactCursor *cursor = cursor_open(graph, ORDER_XSPO, WANT_ALL);
    Fact fact = {0};

    cursor_seek_range(cursor, &fact, 0, (TermRange){from, TERM_MAX});

    TermId name = cursor_next_fact(cursor, &fact) ? fact.extra : TERM_MAX;

    cursor_close(cursor);
    return name;
}

/*
 * JSON-LD has a named graph inside the node of that name, so there each is written as soon as the
 * default graph's subjects have passed its name. Returns the first name that is left.
 */
static TermId
write_default_graph(RdfWriter *writer, Graph *graph, bool takes_named_graphs)
{
    FactCursor *cursor = cursor_open(graph, ORDER_SPOX, WANT_ALL);
    TermId name = next_graph_name(graph, TERM_NONE);
    Fact fact = {0};

    cursor_seek(cursor, &fact, 0);
    while (cursor_next_fact(cursor, &fact))
    {
        CHECK_FOR_INTERRUPTS();
        if (fact.extra != TERM_NONE)
            continue;
        if (takes_named_graphs && name < fact.subject)
        {
            write_named_graphs(writer, graph, (TermRange){name, fact.subject - 1}, true);
            name = next_graph_name(graph, fact.subject);
        }
        rdf_writer_add(writer, &fact);
    }
    cursor_close(cursor);
    return name;
}

static void
write_property_graph(RdfWriter *writer, Graph *graph)
{
    ViewScan *scanner = view_scan_open(graph, WANT_ALL, false, false);
    uint32 locals = dictionary_count_locals(graph);
    FactBatch batch;

    view_scan_seek(scanner, &(Fact){0}, NULL);
    while (view_scan_next(scanner, &batch))
    {
        for (int i = 0; i < batch.count; i++)
            rdf_writer_add(writer, &(Fact){.term = {batch.column[0][i], batch.column[1][i],
                                                    batch.column[2][i]}});

        /* Each edge makes a triple term. Only objects are local, and the writer keeps none. */
        dictionary_forget_locals(graph, locals);
    }
}

static void
write_dataset(RdfWriter *writer, Graph *graph, RdfExport export, RdfText iri)
{
    bool is_whole = export.named_graph == NULL;

    rdf_writer_use_lists(writer);
    if (iri.length > 0)
    {
        RdfTerm term = rdf_iri(iri);
        TermId name = rdf_term_id(graph, &term, MISSING_IS_NONE);

        /* JSON-LD is asked for one graph as a format of triples is, as by the Graph Store Protocol.
         */
        write_named_graphs(writer, graph, (TermRange){name, name},
                           export.holds_named_graphs && export.layout != RDF_LAYOUT_JSONLD);
        return;
    }

    TermId rest =
        write_default_graph(writer, graph, is_whole && export.layout == RDF_LAYOUT_JSONLD);

    if (is_whole)
        write_named_graphs(writer, graph, (TermRange){rest, TERM_MAX}, true);
}

void
rdf_export(Graph *graph, Sink *sink, RdfExport export)
{
    bool is_rdf = graph_model(graph) == MODEL_RDF;
    bool is_default =
        export.named_graph != NULL && pg_strcasecmp(export.named_graph, "default") == 0;
    RdfText iri = iri_from_argument(is_default ? NULL : export.named_graph, "named_graph");

    /* Leaving the named graphs out, or merging them, would lose data without a word. */
    if (is_rdf && !export.holds_named_graphs && export.named_graph == NULL &&
        next_graph_name(graph, TERM_NONE) != TERM_MAX)
        ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                        errmsg("%s cannot hold the named graphs of \"%s\"", export.title,
                               graph_name(graph)),
                        errhint("Export it as trig or nquads, or choose one with named_graph.")));

    RdfWriter *writer = rdf_writer_begin(export.layout, graph, sink,
                                         is_rdf ? graph_prefixes(graph) : view_prefixes());

    if (is_rdf)
        write_dataset(writer, graph, export, iri);
    else if (iri.length == 0)
        write_property_graph(writer, graph);
    rdf_writer_end(writer);
}
