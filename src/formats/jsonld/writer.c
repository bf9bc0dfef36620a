/* writer.c: what the Serialize RDF as JSON-LD algorithm gives, written as the facts come. */
#include "graticule.h"

#include "utils/memutils.h"

#include "formats/jsonld/canonical_json.h"
#include "formats/jsonld/lists.h"
#include "formats/jsonld/syntax.h"
#include "formats/jsonld/writer.h"
#include "formats/rdf/term_text.h"
#include "store/model/rdf_terms.h"

/* A load holds one item of the document at a time, so a large node or graph is written as several.
 */
#define FACTS_PER_ITEM 100000

/* The key "@type", among predicates. */
#define TYPE_KEY TERM_MAX

/* An array of nodes: the document, or a named graph in it. */
typedef struct NodeArray
{
    const char *margin;
    TermId subject; /* of the open node; TERM_NONE before the first */
    TermId key;     /* of its open array of values, or TERM_NONE */
    IdMap keys;     /* all that it has had, since a key must not repeat */
} NodeArray;

struct JsonLdWriter
{
    Graph *graph;
    Sink *sink;
    const GraphLists *lists;
    MemoryContext scratch;
    NodeArray top, named;
    TermId graph_name; /* while named is open */
    int64 facts_in_item;
};

static void
put(JsonLdWriter *writer, const char *text)
{
    rdf_append(&writer->sink->text, rdf_text(text));
}

static void
put_string(JsonLdWriter *writer, const char *before, RdfText text)
{
    put(writer, before);
    text_append_json(&writer->sink->text, text.data, text.length);
}

static void
put_iri(JsonLdWriter *writer, const char *before, RdfText iri)
{
    if (!is_well_formed_iri(iri))
        fail(ERRCODE_DATA_EXCEPTION, "JSON-LD cannot hold the malformed IRI <%s>",
             rdf_text_excerpt(iri));
    put_string(writer, before, iri);
}

static void
put_identifier(JsonLdWriter *writer, const char *before, TermId id)
{
    RdfTerm term = rdf_term_read(writer->graph, id);

    if (term.kind == RDF_BLANK)
        put_string(writer, before, rdf_text(psprintf("_:%.*s", term.text.length, term.text.data)));
    else
        put_iri(writer, before, term.text);
}

static void
next_line(JsonLdWriter *writer, const char *ending, const char *margin, const char *indent)
{
    put(writer, ending);
    sink_end_line(writer->sink);
    put(writer, margin);
    put(writer, indent);
}

/* A load makes JSON canonical, so any other spelling has to stay a string to be kept. */
static bool
is_canonical_json(RdfText text)
{
    StringInfo canonical = makeStringInfo();
    Json json;

    if (!json_parse(text, &json))
        fail(ERRCODE_DATA_EXCEPTION, "invalid JSON literal: JSON-LD cannot hold \"%s\"^^rdf:JSON",
             rdf_text_excerpt(text));
    return json_append_canonical(canonical, &json) &&
           rdf_text_equal(text, (RdfText){canonical->data, canonical->len});
}

static void
put_literal(JsonLdWriter *writer, const RdfTerm *literal)
{
    if (rdf_text_equal(literal->other_datatype, RDF_TEXT(RDF_NAMESPACE "JSON")) &&
        is_canonical_json(literal->text))
    {
        put(writer, "{\"@value\": ");
        rdf_append(&writer->sink->text, literal->text);
        put(writer, ", \"@type\": \"@json\"}");
        return;
    }
    put_string(writer, "{\"@value\": ", literal->text);
    if (rdf_datatype_has_language(literal->datatype))
        put_string(writer, ", \"@language\": ", literal->language);
    else if (literal->datatype != XSD_STRING)
        put_iri(writer, ", \"@type\": ", rdf_datatype_iri(literal));
    if (literal->direction != RDF_NO_DIRECTION)
        put_string(writer, ", \"@index\": \"" DIRECTION_MARK "\", \"@direction\": ",
                   rdf_direction_name(literal->direction));
    put(writer, "}");
}

static bool
is_list_cell(const JsonLdWriter *writer, TermId id)
{
    return writer->lists != NULL && id_set_contains(&writer->lists->cells, id);
}

static void
put_object(JsonLdWriter *writer, TermId id)
{
    RdfTerm term = rdf_term_read(writer->graph, id);

    if (term.kind == RDF_TRIPLE)
        ereport(ERROR,
                (errcode(ERRCODE_DATA_EXCEPTION), errmsg("JSON-LD 1.1 cannot hold triple terms"),
                 errhint("The other RDF formats can. A property graph has one for each edge.")));
    if (term.kind == RDF_LITERAL)
        put_literal(writer, &term);
    else if (is_list_cell(writer, id) || rdf_term_is_iri(&term, RDF_TEXT(RDF_NAMESPACE "nil")))
    {
        put(writer, "{\"@list\": [");
        while (is_list_cell(writer, id))
        {
            put_object(writer, lists_take_item(writer->lists, &id));
            put(writer, is_list_cell(writer, id) ? ", " : "");
            MemoryContextReset(writer->scratch);
        }
        put(writer, "]}");
    }
    else
    {
        put_identifier(writer, "{\"@id\": ", id);
        put(writer, "}");
    }
}

static void
close_node(JsonLdWriter *writer, NodeArray *array)
{
    put(writer, array->key != TERM_NONE ? "]}" : array->subject != TERM_NONE ? "}" : "");
}

static void
open_node(JsonLdWriter *writer, NodeArray *array, TermId subject)
{
    close_node(writer, array);
    next_line(writer, array->subject != TERM_NONE ? "," : "", array->margin, "");
    put_identifier(writer, "{\"@id\": ", subject);
    array->subject = subject;
    array->key = TERM_NONE;
    id_map_clear(&array->keys);
    if (array == &writer->top)
        writer->facts_in_item = 0;
}

static void
open_key(JsonLdWriter *writer, NodeArray *array, TermId subject, TermId key)
{
    if (subject != array->subject || id_map_get(&array->keys, key) != 0)
        open_node(writer, array, subject);
    next_line(writer, array->key != TERM_NONE ? "]," : ",", array->margin, " ");
    *id_map_enter(&array->keys, key) = 1;
    array->key = key;
}

/* "@graph" counts as a key of the node that names it, under an id that is no predicate's. */
static void
change_graph(JsonLdWriter *writer, TermId name)
{
    if (writer->graph_name != TERM_NONE)
        close_node(writer, &writer->named);
    writer->graph_name = name;
    writer->named.subject = writer->named.key = TERM_NONE;
    if (name == TERM_NONE)
        return;
    open_key(writer, &writer->top, name, TERM_LABEL);
    put(writer, "\"@graph\": [");
}

static TermId
key_of(const JsonLdWriter *writer, const Fact *fact)
{
    RdfTerm predicate = rdf_term_read(writer->graph, fact->predicate);

    return rdf_id_kind(fact->object) <= RDF_IRI &&
                   rdf_term_is_iri(&predicate, RDF_TEXT(RDF_NAMESPACE "type"))
               ? TYPE_KEY
               : fact->predicate;
}

static void
put_fact(JsonLdWriter *writer, NodeArray *array, const Fact *fact, bool is_cut)
{
    TermId key = key_of(writer, fact);

    if (fact->subject == array->subject && key == array->key && !is_cut)
        next_line(writer, ",", array->margin, "   ");
    else
    {
        open_key(writer, array, fact->subject, key);
        if (key == TYPE_KEY)
            put(writer, "\"@type\"");
        else
            put_identifier(writer, "", key);
        put(writer, ": [");
    }
    if (key == TYPE_KEY)
        put_identifier(writer, "", fact->object);
    else
        put_object(writer, fact->object);
}

void
jsonld_writer_add(JsonLdWriter *writer, const Fact *fact)
{
    if (is_list_cell(writer, fact->subject))
        return;

    MemoryContext outer = MemoryContextSwitchTo(writer->scratch);
    bool is_cut = ++writer->facts_in_item > FACTS_PER_ITEM;

    if (fact->extra != writer->graph_name || is_cut)
        change_graph(writer, fact->extra);
    put_fact(writer, fact->extra != TERM_NONE ? &writer->named : &writer->top, fact, is_cut);
    MemoryContextReset(MemoryContextSwitchTo(outer));
}

JsonLdWriter *
jsonld_writer_begin(Graph *graph, Sink *sink)
{
    JsonLdWriter *writer = palloc(sizeof(JsonLdWriter));

    *writer = (JsonLdWriter){
        graph,
        sink,
        NULL,
        AllocSetContextCreate(CurrentMemoryContext, "JSON-LD term", ALLOCSET_DEFAULT_SIZES),
        .top = {"", .keys = {CurrentMemoryContext}},
        .named = {"   ", .keys = {CurrentMemoryContext}},
    };
    put(writer, "[");
    return writer;
}

void
jsonld_writer_use_lists(JsonLdWriter *writer)
{
    writer->lists = lists_find(writer->graph);
}

void
jsonld_writer_end(JsonLdWriter *writer)
{
    change_graph(writer, TERM_NONE);
    close_node(writer, &writer->top);
    sink_end_line(writer->sink);
    sink_line(writer->sink, "]");
    MemoryContextDelete(writer->scratch);
}
