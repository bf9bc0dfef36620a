/* rdfxml_writer.c: an rdf:Description for each run of a subject, and an element for each triple. */
#include "graticule.h"

#include "common/string.h"
#include "utils/memutils.h"

#include "formats/rdf/characters.h"
#include "formats/rdf/rdfxml_writer.h"
#include "formats/rdf/reader.h"
#include "formats/rdf/term_text.h"
#include "geometry/io/xml_support.h"
#include "store/model/rdf_terms.h"
#include "value/rdf/iri.h"

/* Declared on the element itself, for a namespace that has no prefix. */
#define SPARE_PREFIX "ns"

/* Older readers refuse this attribute, so it stands only where it is needed. */
#define VERSION_ATTRIBUTE " rdf:version=\"1.2\""

struct RdfXmlWriter
{
    Graph *graph;
    Sink *sink;
    MemoryContext scratch;
    TextMap *prefixes; /* by namespace */
    TermId subject;    /* of the open description */
};

static void
put(RdfXmlWriter *writer, const char *text)
{
    rdf_append(&writer->sink->text, rdf_text(text));
}

static void
put_escaped(RdfXmlWriter *writer, const char *before, RdfText text, const char *after)
{
    put(writer, before);
    xml_append_escaped(&writer->sink->text, text.data, text.length);
    put(writer, after);
}

static bool
is_reserved_namespace(RdfText iri)
{
    return rdf_text_equal(iri, RDF_TEXT("http://www.w3.org/2000/xmlns/")) ||
           rdf_text_equal(iri, RDF_TEXT("http://www.w3.org/XML/1998/namespace"));
}

static void
declare_prefix(RdfXmlWriter *writer, TextMap *taken, const Prefix *prefix)
{
    RdfText name = rdf_text(prefix->name), iri = rdf_text(prefix->iri);

    if (!is_name(name, is_ascii_letter) || !pg_is_ascii(prefix->name) ||
        pg_strncasecmp(prefix->name, "xml", 3) == 0 || !iri_is_absolute(iri) ||
        !iri_has_legal_characters(iri) || is_reserved_namespace(iri) ||
        text_map_find(writer->prefixes, iri) != NULL || !text_map_put(taken, name, iri))
        return;
    text_map_put(writer->prefixes, iri, name);
    sink_end_line(writer->sink);
    put_escaped(writer, psprintf("    xmlns:%s=\"", prefix->name), iri, "\"");
}

RdfXmlWriter *
rdfxml_writer_begin(Graph *graph, Sink *sink, List *prefixes)
{
    RdfXmlWriter *writer = palloc(sizeof(RdfXmlWriter));
    TextMap *taken = text_map_create();
    ListCell *cell;

    *writer = (RdfXmlWriter){
        graph, sink,
        AllocSetContextCreate(CurrentMemoryContext, "RDF term", ALLOCSET_DEFAULT_SIZES),
        text_map_create()};
    text_map_put(taken, RDF_TEXT("its"), RDF_TEXT(ITS_NAMESPACE));
    text_map_put(taken, RDF_TEXT(SPARE_PREFIX), RDF_TEXT(""));
    sink_line(sink, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
    put(writer, "<rdf:RDF");
    declare_prefix(writer, taken, &(Prefix){"rdf", RDF_NAMESPACE});
    foreach (cell, prefixes)
        declare_prefix(writer, taken, lfirst(cell));
    sink_line(sink, ">");
    return writer;
}

/* An XML name cannot start with a digit. */
static void
put_node(RdfXmlWriter *writer, const char *iri_attribute, const RdfTerm *node)
{
    if (node->kind == RDF_IRI)
        put_escaped(writer, iri_attribute, node->text, "\"");
    else if (node->text.length == 0 || is_ascii_digit(node->text.data[0]) ||
             node->text.data[0] == '_')
        put_escaped(writer, " rdf:nodeID=\"_", node->text, "\"");
    else
        put_escaped(writer, " rdf:nodeID=\"", node->text, "\"");
}

static void
open_description(RdfXmlWriter *writer, const RdfTerm *subject)
{
    put(writer, "<rdf:Description");
    put_node(writer, " rdf:about=\"", subject);
    put(writer, ">");
}

/* Where the longest XML name starts that ends the IRI and has no character above highest. */
static int
name_start(RdfText iri, int32 highest)
{
    int start = iri.length;

    for (Size next = 0; next < (Size) iri.length;)
    {
        int at = (int) next;
        int32 c = utf8_next(iri.data, iri.length, &next);

        if (c > highest || (!is_name_character(c) && c != '.'))
            start = iri.length;
        else if (start == iri.length && (is_name_letter(c) || c == '_'))
            start = at;
    }
    return start;
}

/* Writes the start of a property's tag, and returns its name. */
static char *
open_property(RdfXmlWriter *writer, RdfText iri)
{
    /* Parsers agree on the letters of Latin-1. Beyond those, the editions of XML differ. */
    int start = name_start(iri, 0xFF);

    if (start == iri.length)
        start = name_start(iri, 0xFFFF);

    RdfText space = {iri.data, start};
    char *local = pnstrdup(iri.data + start, iri.length - start);
    const RdfText *prefix = text_map_find(writer->prefixes, space);

    if (start == iri.length || is_reserved_namespace(space) ||
        (rdf_text_equal(space, RDF_TEXT(RDF_NAMESPACE)) && rdfxml_is_syntax_name(local)))
        ereport(ERROR, (errcode(ERRCODE_DATA_EXCEPTION),
                        errmsg("RDF/XML cannot hold the predicate <%s>", rdf_text_excerpt(iri)),
                        errdetail("A predicate must end in an XML name, and not be part of the "
                                  "format's own syntax.")));

    char *name = prefix != NULL ? psprintf("%.*s:%s", prefix->length, prefix->data, local)
                                : psprintf(SPARE_PREFIX ":%s", local);

    put(writer, "<");
    put(writer, name);
    if (prefix == NULL)
        put_escaped(writer, " xmlns:" SPARE_PREFIX "=\"", space, "\"");
    return name;
}

static void
put_literal(RdfXmlWriter *writer, const RdfTerm *literal)
{
    if (rdf_datatype_has_language(literal->datatype))
        put_escaped(writer, " xml:lang=\"", literal->language, "\"");
    else if (literal->datatype != XSD_STRING)
        put_escaped(writer, " rdf:datatype=\"", rdf_datatype_iri(literal), "\"");
    if (literal->direction != RDF_NO_DIRECTION)
        put_escaped(writer,
                    VERSION_ATTRIBUTE " xmlns:its=\"" ITS_NAMESPACE
                                      "\" its:version=\"2.0\" its:dir=\"",
                    rdf_direction_name(literal->direction), "\"");
    put_escaped(writer, ">", literal->text, "");
}

static void
put_property(RdfXmlWriter *writer, const RdfTerm *predicate, const RdfTerm *object)
{
    const char *name = open_property(writer, predicate->text);

    if (object->kind <= RDF_IRI)
    {
        put_node(writer, " rdf:resource=\"", object);
        put(writer, "/>");
        return;
    }
    if (object->kind == RDF_LITERAL)
        put_literal(writer, object);
    else
    {
        check_stack_depth();
        put(writer, VERSION_ATTRIBUTE " rdf:parseType=\"Triple\">");
        open_description(writer, &object->parts[0]);
        put_property(writer, &object->parts[1], &object->parts[2]);
        put(writer, "</rdf:Description>");
    }
    put(writer, psprintf("</%s>", name));
}

static void
close_description(RdfXmlWriter *writer)
{
    if (writer->subject != TERM_NONE)
        sink_line(writer->sink, "  </rdf:Description>");
}

void
rdfxml_writer_add(RdfXmlWriter *writer, const Fact *fact)
{
    MemoryContext outer = MemoryContextSwitchTo(writer->scratch);
    RdfTerm predicate = rdf_term_read(writer->graph, fact->predicate);
    RdfTerm object = rdf_term_read(writer->graph, fact->object);

    if (fact->subject != writer->subject)
    {
        RdfTerm subject = rdf_term_read(writer->graph, fact->subject);

        close_description(writer);
        writer->subject = fact->subject;
        put(writer, "  ");
        open_description(writer, &subject);
        sink_end_line(writer->sink);
    }
    put(writer, "    ");
    put_property(writer, &predicate, &object);
    sink_end_line(writer->sink);
    MemoryContextReset(MemoryContextSwitchTo(outer));
}

void
rdfxml_writer_end(RdfXmlWriter *writer)
{
    close_description(writer);
    sink_line(writer->sink, "</rdf:RDF>");
    MemoryContextDelete(writer->scratch);
}
