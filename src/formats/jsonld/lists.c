/* lists.c: a list is written as one if nothing else is said of its cells, in any graph. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "formats/jsonld/lists.h"
#include "store/cursor.h"
#include "store/model/rdf_terms.h"

/* Lists that lie deeper are written as triples, which keeps within the nesting that a load takes.
 */
#define DEPTH_LIMIT 100

static TermId
find_iri(Graph *graph, const char *iri)
{
    RdfTerm term = rdf_iri(rdf_text(iri));

    return rdf_term_id(graph, &term, MISSING_IS_NONE);
}

static TermId
object_of(const GraphLists *lists, TermId subject, TermId predicate)
{
    Fact fact = {{subject, predicate}};

    return graph_first(lists->graph, ORDER_SPOX, &fact, 2, &fact) ? fact.object : TERM_NONE;
}

TermId
lists_take_item(const GraphLists *lists, TermId *cell)
{
    TermId item = object_of(lists, *cell, lists->first);

    query_tick();
    *cell = object_of(lists, *cell, lists->rest);
    return item;
}

/* Whether the subject of a fact under rdf:rest is a plain cell. If so, link is what leads to it. */
static bool
is_plain_cell(const GraphLists *lists, Fact rest, Fact *link)
{
    Graph *graph = lists->graph;
    TermId cell = rest.subject;
    Fact first = {{cell, lists->first}}, any = {{cell, TERM_NONE, cell, cell}};
    bool is_typed = graph_contains(graph, &(Fact){{cell, lists->type, lists->list, rest.extra}});

    return rdf_id_kind(cell) == RDF_BLANK &&
           graph_count(graph, ORDER_SPOX, &any, 1) == 2 + is_typed &&
           graph_first(graph, ORDER_SPOX, &first, 2, &first) && first.extra == rest.extra &&
           graph_count(graph, ORDER_XSPO, &any, 1) == 0 &&
           graph_count(graph, ORDER_OPSX, &any, 1) == 1 &&
           graph_first(graph, ORDER_OPSX, &any, 1, link) && link->extra == rest.extra &&
           link->predicate != lists->type;
}

static void
mark_list(GraphLists *lists, const IdSet *plain, TermId cell, int depth)
{
    while (depth < DEPTH_LIMIT && id_set_contains(plain, cell) && id_set_add(&lists->cells, cell))
        mark_list(lists, plain, lists_take_item(lists, &cell), depth + 1);
}

/* Goes back from an end of a list. Returns what leads to its first plain cell, or else to nil. */
static Fact
walk_back(const GraphLists *lists, Fact link, IdSet *plain)
{
    Fact earlier;

    while (link.predicate == lists->rest && is_plain_cell(lists, link, &earlier))
    {
        query_tick();
        id_set_add(plain, link.subject);
        link = earlier;
    }
    return link;
}

GraphLists *
lists_find(Graph *graph)
{
    GraphLists *lists = palloc(sizeof(GraphLists));
    IdSet plain = id_set_make(CurrentMemoryContext);
    FactCursor *ends = cursor_open(graph, ORDER_POSX, WANT_ALL);
    Fact *links = NULL;
    int64 count = 0, capacity = 0;

    *lists = (GraphLists){graph,
                          find_iri(graph, RDF_NAMESPACE "first"),
                          find_iri(graph, RDF_NAMESPACE "rest"),
                          find_iri(graph, RDF_NAMESPACE "nil"),
                          find_iri(graph, RDF_NAMESPACE "type"),
                          find_iri(graph, RDF_NAMESPACE "List"),
                          id_set_make(CurrentMemoryContext)};

    Fact end = {.predicate = lists->rest, .object = lists->nil};

    for (cursor_seek(ends, &end, 2); cursor_next_fact(ends, &end); query_tick())
    {
        links = array_grow(links, &capacity, count + 1, sizeof(Fact));
        links[count++] = walk_back(lists, end, &plain);
    }
    cursor_close(ends);

    /* Starting from outside leaves out the lists that only hold each other. */
    for (int64 i = 0; i < count; i++)
        if (!id_set_contains(&plain, links[i].subject))
            mark_list(lists, &plain, links[i].object, 0);
    return lists;
}
