/* change.c: records changes to single facts among the recent ones. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "store/change.h"
#include "store/cursor.h"
#include "store/dictionary/dictionary.h"
#include "store/handle.h"
#include "store/compaction/compaction.h"

static void
note_element(Graph *graph, const Fact *fact, int weight)
{
    TermTag tag = term_tag(fact->predicate);
    TermId element = tag == TAG_EDGE_LABEL ? fact->extra : fact->subject;
    int64 count = graph->changed_count;

    if ((tag != TAG_KEY &&
         (weight < 0 || (tag != TAG_EDGE_LABEL && fact->predicate != TERM_LABEL))) ||
        (count > 0 && graph->changed_elements[count - 1] == element))
        return;

    MemoryContext caller = MemoryContextSwitchTo(graph->context);

    graph->changed_elements =
        array_grow(graph->changed_elements, &graph->changed_capacity, count + 1, sizeof(TermId));
    graph->changed_elements[graph->changed_count++] = element;
    MemoryContextSwitchTo(caller);
}

int64
graph_changed_elements(const Graph *graph, const TermId **elements)
{
    *elements = graph->changed_elements;
    return graph->changed_count;
}

static void
record_change(Graph *graph, const Fact *fact, int weight)
{
    for (int i = 0; i < FACT_COLUMNS; i++)
        Assert(!term_is_local(fact->term[i]));
    graph_require_write(graph);
    recent_append(graph->cache, &(Change){key_from_fact(ORDER_SPOX, fact->term), weight});
    graph->version++;
    note_element(graph, fact, weight);
    compact_if_full(graph);
}

/* A change is recorded only if it has an effect, which keeps the cursor's counts exact. */
static bool
change_fact(Graph *graph, const Fact *fact, int weight)
{
    graph_require_write(graph);
    if (graph_contains(graph, fact) == (weight > 0))
        return false;
    record_change(graph, fact, weight);
    return true;
}

bool
graph_add(Graph *graph, const Fact *fact)
{
    return change_fact(graph, fact, 1);
}

bool
graph_remove(Graph *graph, const Fact *fact)
{
    return change_fact(graph, fact, -1);
}

void
graph_add_new(Graph *graph, const Fact *fact)
{
    record_change(graph, fact, 1);
}

void
graph_remove_found(Graph *graph, const Fact *fact)
{
    record_change(graph, fact, -1);
}
