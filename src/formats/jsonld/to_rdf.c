/*
 * to_rdf.c: the algorithms that turn JSON-LD into RDF. The store merges what is said of one node,
 * so there is no node map. What cannot be a term becomes TERM_NONE, and its triples are left out.
 */
#include "graticule.h"

#include <math.h>

#include "base/memory_limit.h"
#include "formats/jsonld/canonical_json.h"
#include "formats/jsonld/to_rdf.h"
#include "formats/rdf/characters.h"
#include "value/scalar/real.h"

/* From here on, a whole number is a double. */
#define INTEGER_LIMIT 1e21

static TermId load_item(QuadMaker *maker, const Item *item, bool is_used);

static RdfLoad *
load_of(const QuadMaker *maker)
{
    return &maker->processor->load;
}

static void
add_triple(QuadMaker *maker, TermId subject, TermId predicate, TermId object)
{
    query_tick();
    if (!maker->is_muted && subject != TERM_NONE && predicate != TERM_NONE && object != TERM_NONE)
        rdf_load_triple(load_of(maker), subject, predicate, object);
}

static TermId
blank_node(QuadMaker *maker, RdfText label)
{
    BlankNodes *nodes = load_of(maker)->blank_nodes;

    if (is_name(label, is_name_start) && label.data[label.length - 1] != '.')
        return blank_node_labelled(nodes, label);

    Value key = value_string(label.data, label.length);
    const Value *known = map_find(maker->odd_labels, key);

    if (known != NULL)
        return (TermId) known->integer;

    TermId node = blank_node_new(nodes);
    MemoryContext outer = MemoryContextSwitchTo(maker->processor->memory[FOR_LOAD]);

    map_put(maker->odd_labels, value_copy(key), value_long((int64) node));
    MemoryContextSwitchTo(outer);
    return node;
}

static TermId
iri_term(QuadMaker *maker, const Json *source, RdfText iri)
{
    if (is_well_formed_iri(iri))
        return rdf_load_term(load_of(maker), rdf_iri(iri));
    processor_note_dropped(maker->processor, source, text_is_null(iri) ? RDF_TEXT("@id") : iri,
                           "is not an absolute IRI");
    return TERM_NONE;
}

static TermId
resource_term(QuadMaker *maker, const Json *source, RdfText id)
{
    if (is_blank_identifier(id))
        return blank_node(maker, rdf_text_after(id, 2));

    /* The specification takes a base for granted, and so would drop these. */
    const char *problem = text_is_null(id) || keyword_of(id)
                              ? NULL
                              : rdf_reference_problem(load_of(maker)->base_iri, id);

    if (problem != NULL)
        input_fail(maker->processor->input, source->at, "%s", problem);
    return iri_term(maker, source, id);
}

/* An integer that is written as one keeps all its digits. */
static RdfTerm
number_literal(RdfText text, bool as_double)
{
    StringInfo spelling = makeStringInfo();
    bool is_plain = true;
    double number;

    real_parse(text.data, text.length, false, &number);
    if (as_double || number != trunc(number) || fabs(number) >= INTEGER_LIMIT)
    {
        if (!isfinite(number))
            return rdf_literal(number < 0 ? RDF_TEXT("-INF") : RDF_TEXT("INF"), XSD_DOUBLE);

        RealDigits digits = real_digits(number, false);

        real_print_scientific(spelling, &digits);
        return rdf_literal(rdf_text(spelling->data), XSD_DOUBLE);
    }
    for (int i = 1; i < text.length; i++)
        is_plain &= is_ascii_digit(text.data[i]);
    if (number == 0 || is_plain)
        return rdf_literal(number == 0 ? RDF_TEXT("0") : text, XSD_INTEGER);

    RealDigits digits = real_digits(number, false);

    real_print_plain(spelling, &digits);
    return rdf_literal(rdf_text(spelling->data), XSD_INTEGER);
}

static RdfTerm
json_literal(QuadMaker *maker, const Json *json)
{
    StringInfo text = makeStringInfo();

    if (!json_append_canonical(text, json))
        jsonld_fail(maker->processor, json, "invalid JSON literal", "a number is out of range");
    return rdf_typed_literal((RdfText){text->data, text->len}, RDF_TEXT(RDF_NAMESPACE "JSON"));
}

static TermId
language_term(QuadMaker *maker, const Item *item)
{
    RdfDirection direction =
        rdf_text_equal(item->index, RDF_TEXT(DIRECTION_MARK)) ? item->direction : RDF_NO_DIRECTION;

    if (rdf_language_is_valid(item->language))
        return rdf_load_term(load_of(maker),
                             rdf_language_literal(item->value->text, item->language, direction));
    processor_note_dropped(maker->processor, item->source, item->language, "is not a language tag");
    return TERM_NONE;
}

static TermId
literal_term(QuadMaker *maker, const Item *item)
{
    const Json *value = item->value;
    RdfText type = item->types != NIL ? *(RdfText *) linitial(item->types) : NULL_TEXT;
    RdfTerm literal = rdf_literal(value->text, XSD_STRING);

    if (keyword_of(type) == AT_JSON)
        return rdf_load_term(load_of(maker), json_literal(maker, value));
    if (!text_is_null(item->language))
        return language_term(maker, item);
    if (value->kind == JSON_NUMBER)
        literal =
            number_literal(value->text, rdf_text_equal(type, RDF_TEXT(XSD_NAMESPACE "double")));
    else if (json_is_boolean(value))
        literal = rdf_literal(rdf_text(value->kind == JSON_TRUE ? "true" : "false"), XSD_BOOLEAN);
    if (text_is_null(type))
        return rdf_load_term(load_of(maker), literal);
    if (is_well_formed_iri(type) && !rdf_datatype_has_language(rdf_datatype_from_iri(type)))
        return rdf_load_term(load_of(maker), rdf_typed_literal(literal.text, type));
    processor_note_dropped(maker->processor, item->source, type, "cannot be its datatype");
    return TERM_NONE;
}

/* The nodes in a list count even if no triple leads to the list. */
static TermId
load_list(QuadMaker *maker, const Item *list, bool is_used)
{
    RdfLoad *load = load_of(maker);
    TermId rest = is_used ? rdf_load_name(load, "nil") : TERM_NONE;

    for (int i = list_length(list->items) - 1; i >= 0; i--)
    {
        TermId first = load_item(maker, list_nth(list->items, i), is_used);

        if (!is_used)
            continue;

        TermId cell = blank_node_new(load->blank_nodes);

        if (first != TERM_NONE)
            add_triple(maker, cell, rdf_load_name(load, "first"), first);
        add_triple(maker, cell, rdf_load_name(load, "rest"), rest);
        rest = cell;
    }
    return rest;
}

static void
load_items(QuadMaker *maker, const List *items)
{
    ListCell *cell;

    foreach (cell, items)
        load_item(maker, lfirst(cell), false);
}

static void
load_property(QuadMaker *maker, const Item *node, TermId subject, const ItemProperty *property)
{
    TermId predicate =
        property->items != NIL ? iri_term(maker, node->source, property->iri) : TERM_NONE;
    ListCell *cell;

    foreach (cell, property->items)
    {
        TermId object =
            load_item(maker, lfirst(cell), subject != TERM_NONE && predicate != TERM_NONE);

        if (property->is_reverse)
            add_triple(maker, object, predicate, subject);
        else
            add_triple(maker, subject, predicate, object);
    }
}

typedef struct UnreadGraph
{
    QuadMaker *maker;
    const ActiveContext *active;
} UnreadGraph;

static void
load_graph_item(void *state, const Json *json)
{
    const UnreadGraph *graph = state;
    Processor *processor = graph->maker->processor;
    MemoryContext outer = MemoryContextSwitchTo(processor->memory[FOR_GRAPH_ITEM]);

    processor->reading = FOR_GRAPH_ITEM;
    load_items(graph->maker, jsonld_expand(processor, graph->active, json));
    MemoryContextSwitchTo(outer);
    processor_forget(processor, FOR_GRAPH_ITEM);
    rdf_load_between_statements(&processor->load);
}

/* Only the topmost node has an unread graph, and after that no id of its own is used again. */
static void
load_graph_contents(QuadMaker *maker, const Item *node)
{
    Processor *processor = maker->processor;

    load_items(maker, node->graph);
    if (node->unread_graph != NULL)
        json_visit_unread(processor->input, node->unread_graph, processor->memory[FOR_GRAPH_ITEM],
                          load_graph_item, &(UnreadGraph){maker, node->unread_context});
}

static void
load_named_graph(QuadMaker *maker, const Item *node, TermId name)
{
    RdfLoad *load = load_of(maker);
    TermId outer = load->current_graph;
    bool was_muted = maker->is_muted;

    maker->is_muted = name == TERM_NONE;
    if (name != TERM_NONE)
        load->current_graph = rdf_term_keep(load->graph, name);
    load_graph_contents(maker, node);
    load->current_graph = outer;
    maker->is_muted = was_muted;
}

static TermId
load_node(QuadMaker *maker, const Item *node)
{
    RdfLoad *load = load_of(maker);
    TermId subject = node->has & AT_ID ? resource_term(maker, node->source, node->id)
                                       : blank_node_new(load->blank_nodes);
    ListCell *cell;

    foreach (cell, node->types)
        add_triple(maker, subject, rdf_load_name(load, "type"),
                   resource_term(maker, node->source, *(RdfText *) lfirst(cell)));
    foreach (cell, node->properties)
        load_property(maker, node, subject, lfirst(cell));
    load_items(maker, node->included);
    if (node->has & AT_GRAPH)
        load_named_graph(maker, node, subject);
    return subject;
}

/* is_used says whether a triple will hold the result. */
static TermId
load_item(QuadMaker *maker, const Item *item, bool is_used)
{
    check_stack_depth();
    query_tick();
    if (item->has & AT_VALUE)
        return is_used ? literal_term(maker, item) : TERM_NONE;
    return item->has & AT_LIST ? load_list(maker, item, is_used) : load_node(maker, item);
}

void
jsonld_load_value(QuadMaker *maker, const ActiveContext *active, const Json *json,
                  bool is_whole_document)
{
    List *items = jsonld_expand(maker->processor, active, json);
    const Item *only = list_length(items) == 1 ? linitial(items) : NULL;

    /* A document that is nothing but a graph holds the default graph. */
    if (is_whole_document && only != NULL && only->has == AT_GRAPH)
        load_graph_contents(maker, only);
    else
        load_items(maker, items);
}
