/* writer.c: lays facts out as the statements of N-Triples, N-Quads, Turtle or TriG, or hands them
 * on. */
#include "graticule.h"

#include "utils/memutils.h"

#include "formats/jsonld/writer.h"
#include "formats/rdf/characters.h"
#include "formats/rdf/rdfxml_writer.h"
#include "formats/rdf/writer.h"
#include "value/rdf/iri.h"

#define INDENT "    "

struct RdfWriter
{
    RdfLayout layout;
    Graph *graph;
    Sink *sink;
    MemoryContext scratch;
    TextMap *namespaces;
    RdfXmlWriter *xml;
    JsonLdWriter *jsonld;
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
    else if (layout == RDF_LAYOUT_XML)
        writer->xml = rdfxml_writer_begin(graph, sink, prefixes);
    else if (layout == RDF_LAYOUT_JSONLD)
        writer->jsonld = jsonld_writer_begin(graph, sink);
    return writer;
}

void
rdf_writer_use_lists(RdfWriter *writer)
{
    if (writer->layout == RDF_LAYOUT_JSONLD)
        jsonld_writer_use_lists(writer->jsonld);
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

static void
add_line(RdfWriter *writer, const Fact *fact)
{
    for (FactColumn column = FACT_SUBJECT; column <= FACT_EXTRA; column++)
        if (column != FACT_EXTRA || fact->extra != TERM_NONE)
            put_term(writer, fact, column);
    end_line(writer, ".");
}

void
rdf_writer_add(RdfWriter *writer, const Fact *fact)
{
    if (writer->layout == RDF_LAYOUT_LINES)
        add_line(writer, fact);
    else if (writer->layout == RDF_LAYOUT_TURTLE)
        add_to_turtle(writer, fact);
    else if (writer->layout == RDF_LAYOUT_XML)
        rdfxml_writer_add(writer->xml, fact);
    else
        jsonld_writer_add(writer->jsonld, fact);
}

void
rdf_writer_end(RdfWriter *writer)
{
    if (writer->layout == RDF_LAYOUT_TURTLE)
        change_subject(writer, &(Fact){0});
    else if (writer->layout == RDF_LAYOUT_XML)
        rdfxml_writer_end(writer->xml);
    else if (writer->layout == RDF_LAYOUT_JSONLD)
        jsonld_writer_end(writer->jsonld);
    MemoryContextDelete(writer->scratch);
}
