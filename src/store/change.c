/* change.c: records changes to single facts among the recent ones. */
#include "graticule.h"

#include "store/change.h"
#include "store/cursor.h"
#include "store/dictionary/dictionary.h"
#include "store/handle.h"
#include "store/log/compaction.h"

/* A change is recorded only if it has an effect, which keeps the cursor's counts exact. */
static bool
change_fact(Graph *graph, const Fact *fact, int weight)
{
    graph_require_write(graph);
    if (graph_contains(graph, fact) == (weight > 0))
        return false;
    recent_append(graph->cache, &(Change){key_from_fact(ORDER_SPOX, fact->term), weight});
    graph->version++;
    compact_if_full(graph);
    return true;
}

bool
graph_add(Graph *graph, const Fact *fact)
{
    for (int i = 0; i < FACT_COLUMNS; i++)
        Assert(!term_is_local(fact->term[i]));
    return change_fact(graph, fact, 1);
}

bool
graph_remove(Graph *graph, const Fact *fact)
{
    return change_fact(graph, fact, -1);
}
