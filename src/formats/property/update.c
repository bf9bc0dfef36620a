/* update.c: the changes that on_conflict = update makes to stored facts. */
#include "graticule.h"

#include "formats/property/update.h"
#include "store/cursor.h"
#include "store/model/elements.h"

void
update_begin(ElementUpdate *update)
{
    update->number++;
}

void
update_edge(ElementUpdate *update, Fact edge, bool sets_label)
{
    Fact stored;

    element_fact(update->graph, edge.extra, &stored);
    if (!sets_label)
        edge.predicate = stored.predicate;
    if (graph_add(update->graph, &edge))
        graph_remove(update->graph, &stored);
}

/* Most of a file that is loaded again is unchanged, and should cost no writes. */
static bool
is_only_value(Graph *graph, Fact *property)
{
    Fact stored;

    if (!graph_first(graph, ORDER_SPOX, property, 3, &stored) ||
        graph_count(graph, ORDER_SPOX, property, 2) > 1)
        return false;

    /* Its own properties would not be replaced. */
    Fact meta = {.subject = stored.extra};

    if (stored.extra != TERM_NONE && graph_first(graph, ORDER_SPOX, &meta, 1, &meta))
        return false;
    *property = stored;
    return true;
}

bool
update_keeps_property(ElementUpdate *update, Fact *property)
{
    int64 *replaced_in = id_map_enter(&update->replaced_in, property->predicate);

    if (*replaced_in == update->number)
        return false;
    *replaced_in = update->number;
    if (is_only_value(update->graph, property))
        return true;
    properties_remove(update->graph, property->subject, property->predicate);
    return false;
}
