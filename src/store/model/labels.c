/* labels.c: lists, adds and removes the labels of a vertex. */
#include "graticule.h"

#include "store/change.h"
#include "store/cursor.h"
#include "store/model/labels.h"
#include "store/model/value_terms.h"

bool
vertex_has_label(Graph *graph, TermId vertex, TermId label)
{
    Fact fact = {{vertex, TERM_LABEL, label}};

    return graph_first(graph, ORDER_PSOX, &fact, 3, &fact);
}

/* The dictionary may number its terms anew, so only their text gives an order that lasts. */
static ValueList *
later_labels(Graph *graph, TermId vertex)
{
    ValueList *labels = value_list_create(0);
    Fact fact = {{vertex, TERM_LATER_LABEL}};

    if (!graph_first(graph, ORDER_SPOX, &fact, 2, &fact))
        return labels;

    FactCursor *cursor = cursor_open(graph, ORDER_SPOX, WANT_ALL);

    cursor_seek(cursor, &fact, 2);
    while (cursor_next_fact(cursor, &fact))
        value_list_add(labels, term_value(graph, term_retag(fact.object, TAG_STRING)));
    cursor_close(cursor);
    value_list_order(labels, NULL);
    return labels;
}

ValueList *
vertex_labels(Graph *graph, TermId vertex)
{
    ValueList *labels = value_list_create(1);
    TermId first = vertex_label(graph, vertex);

    if (term_tag(first) == TAG_VERTEX_LABEL)
    {
        value_list_add(labels, term_value(graph, first));
        value_list_add_all(labels, later_labels(graph, vertex));
    }
    return labels;
}

bool
graph_has_later_labels(Graph *graph)
{
    Fact fact = {.predicate = TERM_LATER_LABEL};

    return graph_tracks_reads(graph) || graph_first(graph, ORDER_PSOX, &fact, 1, &fact);
}

int64
graph_count_vertices(Graph *graph)
{
    return graph_count(graph, ORDER_PSOX, &(Fact){.predicate = TERM_LABEL}, 1) -
           graph_count(graph, ORDER_PSOX, &(Fact){.predicate = TERM_LATER_LABEL}, 1);
}

bool
vertex_add_label(Graph *graph, TermId vertex, TermId label)
{
    TermId first = vertex_label(graph, vertex);

    if (!graph_add(graph, &(Fact){{vertex, TERM_LABEL, label}}))
        return false;
    if (first == TERM_NO_LABEL)
        graph_remove(graph, &(Fact){{vertex, TERM_LABEL, TERM_NO_LABEL}});
    else if (first != TERM_NONE)
        graph_add(graph, &(Fact){{vertex, TERM_LATER_LABEL, label}});
    return true;
}

bool
vertex_remove_label(Graph *graph, TermId vertex, TermId label)
{
    if (!graph_remove(graph, &(Fact){{vertex, TERM_LABEL, label}}))
        return false;
    if (graph_remove(graph, &(Fact){{vertex, TERM_LATER_LABEL, label}}))
        return true;

    const ValueList *later = later_labels(graph, vertex);

    if (later->count == 0)
        graph_add(graph, &(Fact){{vertex, TERM_LABEL, TERM_NO_LABEL}});
    else
        graph_remove(graph, &(Fact){{vertex, TERM_LATER_LABEL,
                                     name_find(graph, TAG_VERTEX_LABEL, later->items[0].string,
                                               later->items[0].length)}});
    return true;
}

const char *
label_fact_problem(Graph *graph, const Fact *fact)
{
    TermId vertex = fact->subject;
    int64 labels = graph_count(graph, ORDER_SPOX, &(Fact){{vertex, TERM_LABEL}}, 2);

    if (!term_is_vertex(vertex) || !vertex_has_label(graph, vertex, fact->object) ||
        (fact->object == TERM_NO_LABEL ? labels > 1 : term_tag(fact->object) != TAG_VERTEX_LABEL))
        return "is a malformed label";
    if (labels != 1 + graph_count(graph, ORDER_SPOX, &(Fact){{vertex, TERM_LATER_LABEL}}, 2))
        return "belongs to a vertex that does not have one first label";
    return NULL;
}
