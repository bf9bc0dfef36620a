/* load.c: passes a document's triples, lists, reifiers and prefixes to the store. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "formats/rdf/characters.h"
#include "formats/rdf/load.h"
#include "store/cursor.h"
#include "store/dictionary/term_batch.h"
#include "value/rdf/iri.h"

#define MAX_WAITING_FACTS (2 * TERM_BATCH_SIZE)

RdfLoad
rdf_load_begin(const LoadRequest *request)
{
    RdfText named_graph = iri_from_argument(request->named_graph, "named_graph");
    RdfLoad load = {
        .graph = request->graph,
        .memory = memory_limit_create_context("load"),
        .base_iri = iri_from_argument(request->base_iri, "base_iri"),
        .replaces = request->options.on_conflict == CONFLICT_UPDATE,
        .blank_nodes = blank_nodes_begin(request->graph, GRAPH_WRITE),
    };

    if (named_graph.length > 0)
        load.current_graph = load.default_graph = rdf_load_term(&load, rdf_iri(named_graph));
    load.loader = loader_begin(request->graph);
    return load;
}

/* The loader's facts are not yet to be seen, so this never removes what the document has added. */
static void
remove_other_objects(RdfLoad *load, const Fact *fact)
{
    Fact stored;

    if ((fact->subject == load->replaced.subject && fact->predicate == load->replaced.predicate &&
         fact->extra == load->replaced.extra) ||
        !graph_first(load->graph, ORDER_SPOX, fact, 2, &stored))
        return;
    load->replaced = *fact;

    FactCursor *cursor = cursor_open(load->graph, ORDER_SPOX, WANT_ALL);

    cursor_seek(cursor, fact, 2);
    while (cursor_next_fact(cursor, &stored))
    {
        CHECK_FOR_INTERRUPTS();
        if (stored.extra == fact->extra && stored.object != fact->object)
            graph_remove(load->graph, &stored);
    }
    cursor_close(cursor);
}

static void
add_fact(RdfLoad *load, const Fact *fact)
{
    if (load->replaces)
        remove_other_objects(load, fact);
    loader_add(load->loader, fact);
}

static void
add_waiting_facts(RdfLoad *load)
{
    term_batch_resolve(load->graph, load->waiting, load->waiting_count);
    for (int i = 0; i < load->waiting_count; i++)
        add_fact(load, &load->waiting[i]);
    load->waiting_count = 0;
}

static void
end_batch(RdfLoad *load)
{
    add_waiting_facts(load);
    dictionary_forget_locals(load->graph, 0);
}

void
rdf_load_between_statements(RdfLoad *load)
{
    /* Like the loader's own facts, these are no part of what the reader holds. */
    if (load->waiting == NULL && term_batch_may_start(load->graph))
        load->waiting = MemoryContextAlloc(MemoryContextGetParent(load->memory),
                                           MAX_WAITING_FACTS * sizeof(Fact));
    else if (load->waiting != NULL && dictionary_count_locals(load->graph) == TERM_BATCH_SIZE)
        end_batch(load);
}

void
rdf_load_triple(RdfLoad *load, TermId subject, TermId predicate, TermId object)
{
    Fact fact = {.term = {subject, predicate, object, load->current_graph}};

    if (load->waiting == NULL)
    {
        add_fact(load, &fact);
        return;
    }
    load->waiting[load->waiting_count++] = fact;
    if (load->waiting_count == MAX_WAITING_FACTS)
        add_waiting_facts(load);
}

int64
rdf_load_finish(RdfLoad *load)
{
    if (load->waiting != NULL)
    {
        end_batch(load);
        pfree(load->waiting);
    }
    MemoryContextDelete(load->memory);
    return loader_finish(load->loader);
}

void
rdf_load_reifier(RdfLoad *load, TermId reifier, const TermId triple[3])
{
    TermId reifies = rdf_load_name(load, "reifies");

    rdf_load_triple(load, reifier, reifies, rdf_triple_id(load->graph, triple, MISSING_IS_ADDED));
}

static void
link_cell(RdfLoad *load, RdfList *list, TermId cell)
{
    if (list->first_cell == TERM_NONE)
        list->first_cell = cell;
    else
        rdf_load_triple(load, list->last_cell, rdf_load_name(load, "rest"), cell);
    list->last_cell = cell;
}

void
rdf_load_list_item(RdfLoad *load, RdfList *list, TermId item)
{
    link_cell(load, list, blank_node_new(load->blank_nodes));
    rdf_load_triple(load, list->last_cell, rdf_load_name(load, "first"), item);
}

TermId
rdf_load_list_end(RdfLoad *load, RdfList *list)
{
    link_cell(load, list, rdf_load_name(load, "nil"));
    return list->first_cell;
}

void
rdf_load_prefix(RdfLoad *load, RdfText name, RdfText iri)
{
    if (!is_prefix_name(name) || !iri_is_absolute(iri) || !iri_has_legal_characters(iri))
        return;

    char *name_copy = pnstrdup(name.data, name.length);
    char *iri_copy = pnstrdup(iri.data, iri.length);

    graph_add_prefix(load->graph, name_copy, iri_copy);
    pfree(name_copy);
    pfree(iri_copy);
}

const char *
rdf_reference_problem(RdfText base, RdfText reference)
{
    if (base.length > 0 || iri_is_absolute(reference))
        return NULL;
    return psprintf("relative IRI <%s> has no base to resolve against; pass base_iri",
                    rdf_text_excerpt(reference));
}
