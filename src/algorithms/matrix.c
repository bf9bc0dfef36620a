/* matrix.c: the costs between many vertices, by one search for each of the fewer ends. */
#include "graticule.h"

#include <math.h>

#include "algorithms/search.h"

static List *
without_repeats(const List *numbers, IdSet *listed)
{
    List *distinct = NIL;
    ListCell *cell;

    foreach (cell, numbers)
        if (id_set_add(listed, lfirst_int(cell)))
            distinct = lappend_int(distinct, lfirst_int(cell));
    return distinct;
}

void
cost_matrix(Network *network, const List *sources, const List *targets, CostVisitor visit,
            void *context)
{
    IdSet sets[] = {id_set_make(CurrentMemoryContext), id_set_make(CurrentMemoryContext)};
    const List *lists[] = {without_repeats(sources, &sets[0]), without_repeats(targets, &sets[1])};
    Heading heading = list_length(lists[0]) <= list_length(lists[1]) ? FORWARD : BACKWARD;
    CostSearch search = {network, heading};
    ListCell *start;
    ListCell *end;

    foreach (start, lists[heading])
    {
        search_restart(&search);
        search_add_start(&search, lfirst_int(start));
        for (uint32 left = list_length(lists[!heading]), vertex;
             left > 0 && search_next(&search, INFINITY, &vertex);)
            left -= id_set_contains(&sets[!heading], vertex);
        foreach (end, lists[!heading])
        {
            const Visit *found = search_visit(&search, lfirst_int(end));
            TermId ends[] = {network_vertex(network, lfirst_int(start)),
                             network_vertex(network, lfirst_int(end))};

            if (found != NULL)
                visit(context, ends[heading], ends[!heading], found->cost);
        }
    }
}
