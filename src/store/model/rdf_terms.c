/*
 * rdf_terms.c: the dictionary's bytes for RDF terms. These layouts are stored.
 *
 *   TAG_IRI, TAG_BLANK, TAG_STRING   the text
 *   TAG_LANGUAGE_STRING              direction, language, zero, spelling
 *   the other literals' tags         datatype, the IRI of an unknown one, zero, spelling
 *   TAG_TRIPLE                       three ids, most significant byte first
 */
#include "graticule.h"

#include "utils/builtins.h"

#include "store/cursor.h"
#include "store/dictionary/lookup.h"
#include "store/dictionary/term_batch.h"
#include "store/model/rdf_terms.h"
#include "store/write/serials.h"
#include "value/xsd/number.h"

/* Terms up to this size are put together on the stack. */
#define SMALL_TERM_LENGTH 512

/* A label that we make up is this letter, the number of its load or update, and a suffix. */
#define MADE_UP_LABEL_LETTER 'g'

struct BlankNodes
{
    Graph *graph;
    MissingTerm missing;
    bool keeps_labels; /* the graph had no facts, so a label from a document clashes with none */
    uint64 count;
    int scope_length;
    char scope[MAXINT8LEN + 2];
};

static _Noreturn void
fail_damaged_term(Graph *graph, TermId id)
{
    fail(ERRCODE_DATA_CORRUPTED, "term %llu of graph \"%s\" is damaged", (unsigned long long) id,
         graph_name(graph));
}

static TermId
bytes_id(Graph *graph, TermTag tag, RdfText bytes, MissingTerm missing)
{
    if (missing == MISSING_IS_ADDED)
        return dictionary_add(graph, tag, bytes.data, bytes.length);
    if (missing == MISSING_IS_BATCHED)
        return term_batch_put(graph, tag, bytes.data, bytes.length);
    if (missing == MISSING_IS_LOCAL)
        return dictionary_find_or_local(graph, tag, bytes.data, bytes.length);
    return dictionary_find(graph, tag, bytes.data, bytes.length);
}

/* The id of the bytes that are these pieces, joined. */
static TermId
joined_id(Graph *graph, TermTag tag, const RdfText *pieces, int count, MissingTerm missing)
{
    char small[SMALL_TERM_LENGTH];
    int length = 0;

    for (int i = 0; i < count; i++)
        length += pieces[i].length;

    char *bytes = length <= SMALL_TERM_LENGTH ? small : palloc(length);
    char *end = bytes;
    for (int i = 0; i < count; end += pieces[i++].length)
        if (pieces[i].length > 0)
            memcpy(end, pieces[i].data, pieces[i].length);

    TermId id = bytes_id(graph, tag, (RdfText){bytes, length}, missing);
    if (bytes != small)
        pfree(bytes);
    return id;
}

static TermTag
literal_tag(RdfDatatype datatype)
{
    if (rdf_datatype_has_language(datatype))
        return TAG_LANGUAGE_STRING;
    if (xsd_is_numeric(datatype))
        return TAG_NUMBER_LITERAL;
    if (datatype >= GEO_WKT_LITERAL && datatype <= GEO_GEOJSON_LITERAL)
        return TAG_GEOMETRY_LITERAL;
    return TAG_LITERAL;
}

static TermId
literal_id(Graph *graph, const RdfTerm *term, MissingTerm missing)
{
    if (term->datatype == XSD_STRING)
        return bytes_id(graph, TAG_STRING, term->text, missing);

    TermId id = xsd_inline_id(term->text, term->datatype);
    if (id != TERM_NONE)
        return id;

    TermTag tag = literal_tag(term->datatype);
    char code = (char) (tag == TAG_LANGUAGE_STRING ? (int) term->direction : (int) term->datatype);
    RdfText qualifier = tag == TAG_LANGUAGE_STRING ? term->language : term->other_datatype;
    RdfText pieces[] = {{&code, 1}, qualifier, {"", 1}, term->text};

    rdf_check_text_length(qualifier.length);
    return joined_id(graph, tag, pieces, lengthof(pieces), missing);
}

TermId
rdf_term_id(Graph *graph, const RdfTerm *term, MissingTerm missing)
{
    if (term->kind == RDF_TRIPLE)
    {
        TermId parts[3];

        check_stack_depth();
        for (int i = 0; i < 3; i++)
            parts[i] = rdf_term_id(graph, &term->parts[i], missing);
        return rdf_triple_id(graph, parts, missing);
    }
    if (unlikely(term->text.length > RDF_MAX_TEXT_LENGTH))
        rdf_check_text_length(term->text.length);
    if (term->kind == RDF_LITERAL)
        return literal_id(graph, term, missing);
    return bytes_id(graph, term->kind == RDF_IRI ? TAG_IRI : TAG_BLANK, term->text, missing);
}

void
rdf_triple_parts(Graph *graph, TermId triple, TermId parts[3])
{
    TermBytes bytes = dictionary_peek(graph, triple);

    if (!triple_term_read((TermEntry){bytes.data, bytes.length, TAG_TRIPLE}, parts) ||
        !rdf_ids_form_triple(parts))
        fail_damaged_term(graph, triple);
}

/* Only an object can be a triple term, so the nesting is a chain. */
static bool
nests_within(Graph *graph, TermId id, int limit)
{
    TermId parts[3] = {TERM_NONE, TERM_NONE, id};

    for (; term_tag(parts[2]) == TAG_TRIPLE; rdf_triple_parts(graph, parts[2], parts))
        if (limit-- == 0)
            return false;
    return true;
}

TermId
rdf_triple_id(Graph *graph, const TermId parts[3], MissingTerm missing)
{
    TermId stored[3];

    if (!rdf_ids_form_triple(parts))
        return TERM_NONE;
    if (!nests_within(graph, parts[2], RDF_MAX_TRIPLE_DEPTH - 1))
        fail(ERRCODE_STATEMENT_TOO_COMPLEX, "triple terms nest deeper than the limit of %d",
             RDF_MAX_TRIPLE_DEPTH);
    for (int i = 0; i < 3; i++)
        stored[i] = missing == MISSING_IS_ADDED ? rdf_term_keep(graph, parts[i]) : parts[i];

    TermEntry term = triple_term_make(stored);

    return bytes_id(graph, TAG_TRIPLE, (RdfText){term.data, (int) term.length}, missing);
}

TermId
rdf_term_keep(Graph *graph, TermId id)
{
    if (!term_is_local(id))
        return id;
    if (term_tag(id) == TAG_TRIPLE)
    {
        TermId parts[3];

        rdf_triple_parts(graph, id, parts);
        return rdf_triple_id(graph, parts, MISSING_IS_ADDED);
    }

    TermBytes bytes = dictionary_peek(graph, id);
    return dictionary_add(graph, term_tag(id), bytes.data, bytes.length);
}

static bool
decode_literal(TermTag tag, RdfText bytes, RdfTerm *term)
{
    const char *zero = bytes.length < 2 ? NULL : memchr(bytes.data + 1, 0, bytes.length - 1);

    if (zero == NULL)
        return false;

    uint8 code = bytes.data[0];
    RdfText qualifier = {bytes.data + 1, (int) (zero - bytes.data - 1)};
    *term = rdf_literal(rdf_text_after(bytes, qualifier.length + 2), code);
    if (tag == TAG_LANGUAGE_STRING)
    {
        term->datatype = code == RDF_NO_DIRECTION ? RDF_LANG_STRING : RDF_DIR_LANG_STRING;
        term->direction = code;
        term->language = qualifier;
        return code <= RDF_RIGHT_TO_LEFT;
    }
    if (code == RDF_OTHER_DATATYPE)
        term->other_datatype = qualifier;
    return code < RDF_DATATYPE_COUNT && literal_tag(code) == tag;
}

/* Fills term from the bytes of any id in the dictionary but a triple term's. */
static void
decode(Graph *graph, TermId id, TermBytes stored, RdfTerm *term)
{
    RdfText bytes = {stored.data, stored.length};

    switch (term_tag(id))
    {
        case TAG_IRI:
            *term = rdf_iri(bytes);
            break;
        case TAG_BLANK:
            *term = rdf_blank(bytes);
            break;
        case TAG_STRING:
            rdf_set_literal(term, bytes, XSD_STRING);
            break;
        default:
            if (!decode_literal(term_tag(id), bytes, term))
                fail_damaged_term(graph, id);
    }
}

static RdfTerm
read_triple(Graph *graph, TermId id)
{
    RdfTerm whole;
    RdfTerm *term = &whole;

    if (!nests_within(graph, id, RDF_MAX_TRIPLE_DEPTH))
        fail_damaged_term(graph, id);
    while (term_tag(id) == TAG_TRIPLE)
    {
        RdfTerm *parts = palloc(3 * sizeof(RdfTerm));
        TermId ids[3];

        rdf_triple_parts(graph, id, ids);
        parts[0] = rdf_term_read(graph, ids[0]);
        parts[1] = rdf_term_read(graph, ids[1]);
        *term = rdf_triple(parts);
        term = &parts[2];
        id = ids[2];
    }
    *term = rdf_term_read(graph, id);
    return whole;
}

void
rdf_term_peek(Graph *graph, TermId id, char *spelling, RdfTerm *term)
{
    if (term_is_inline_literal(id))
        *term = xsd_inline_literal(id, spelling);
    else if (term_tag(id) == TAG_TRIPLE)
        *term = read_triple(graph, id);
    else
        decode(graph, id, dictionary_peek(graph, id), term);
}

RdfTerm
rdf_term_read(Graph *graph, TermId id)
{
    RdfTerm term;

    if (term_is_inline_literal(id))
        return xsd_inline_literal(id, palloc(XSD_INLINE_LENGTH));
    if (term_tag(id) == TAG_TRIPLE)
        return read_triple(graph, id);
    decode(graph, id, dictionary_copy(graph, id), &term);
    return term;
}

BlankNodes *
blank_nodes_begin(Graph *graph, GraphAccess access)
{
    BlankNodes *nodes = palloc0(sizeof(BlankNodes));

    nodes->graph = graph;
    nodes->missing = access == GRAPH_WRITE ? MISSING_IS_ADDED : MISSING_IS_LOCAL;
    nodes->keeps_labels =
        access == GRAPH_WRITE && graph_estimate(graph, ORDER_SPOX, &(Fact){0}, 0) == 0;
    return nodes;
}

/* Not before the first node, since most updates make none. No writer gets the number 0. */
static void
name_scope(BlankNodes *nodes)
{
    uint64 number = nodes->missing == MISSING_IS_ADDED ? graph_next_serial(nodes->graph) + 1 : 0;

    nodes->scope[0] = MADE_UP_LABEL_LETTER;
    nodes->scope_length = 1 + pg_ulltoa_n(number, nodes->scope + 1);
}

static TermId
scoped_node(BlankNodes *nodes, RdfText separator, RdfText suffix)
{
    if (nodes->scope_length == 0)
        name_scope(nodes);

    RdfText pieces[] = {{nodes->scope, nodes->scope_length}, separator, suffix};

    rdf_check_text_length(suffix.length);
    return joined_id(nodes->graph, TAG_BLANK, pieces, lengthof(pieces), nodes->missing);
}

TermId
blank_node_new(BlankNodes *nodes)
{
    char digits[MAXINT8LEN];

    return scoped_node(nodes, RDF_TEXT("n"),
                       (RdfText){digits, pg_ulltoa_n(++nodes->count, digits)});
}

TermId
blank_node_labelled(BlankNodes *nodes, RdfText label)
{
    bool looks_made_up = label.length > 1 && label.data[0] == MADE_UP_LABEL_LETTER &&
                         label.data[1] >= '0' && label.data[1] <= '9';

    if (!nodes->keeps_labels || looks_made_up)
        return scoped_node(nodes, RDF_TEXT("_"), label);

    RdfTerm node = rdf_blank(label);
    TermId id = rdf_term_id(nodes->graph, &node, nodes->missing);

    /* Another writer may have found the graph empty too, and kept the same label. */
    for (FactOrder order = 0; order < FACT_ORDERS; order++)
        graph_assume_none(nodes->graph, order, &(Fact){{id, id, id, id}}, 1);
    return id;
}

TermId
blank_node_keyed(BlankNodes *nodes, uint64 first, uint64 second)
{
    char key[2 * MAXINT8LEN];

    snprintf(key, sizeof(key), "%llx-%llx", (unsigned long long) first,
             (unsigned long long) second);
    return scoped_node(nodes, RDF_TEXT("k"), rdf_text(key));
}
