/* view.c: names the base and lists the recent terms, and replays the log on top of such a list. */
#include "graticule.h"

#include "libpq/pqformat.h"

#include "store/log/replay.h"
#include "store/view.h"

Snapshot
view_snapshot(const Graph *graph)
{
    return graph->tables.snapshot;
}

void
view_write(const Graph *graph, StringInfo view)
{
    const GraphCache *cache = graph->cache;
    const TermTable *terms = &cache->recent.terms;

    pq_sendint32(view, graph->tables.id);
    pq_sendint64(view, cache->base.lineage[0]);
    pq_sendint64(view, cache->recent.change_count);
    pq_sendint32(view, terms->count);
    for (const TermEntry *term = terms->entries; term < terms->entries + terms->count; term++)
    {
        CHECK_FOR_INTERRUPTS();
        pq_sendint8(view, term->tag);
        pq_sendint32(view, term->length);
        pq_sendbytes(view, term->data, (int) term->length);
    }
}

static TermProbe
read_term(StringInfo view)
{
    TermTag tag = pq_getmsgint(view, 1);
    int length = (int) pq_getmsgint(view, 4);

    CHECK_FOR_INTERRUPTS();
    return term_probe(tag, pq_getmsgbytes(view, length), length);
}

/* Whether the table has the view's terms under the view's numbers, and no others. */
static bool
has_same_terms(const TermTable *terms, StringInfo view)
{
    uint32 count = pq_getmsgint(view, 4);
    bool is_same = count == terms->count;

    for (uint32 i = 0; i < count; i++)
    {
        TermProbe probe = read_term(view);

        is_same = is_same && term_entry_equal(&terms->entries[i], &probe.entry);
    }
    return is_same;
}

/* A base of format 1 has brought some of them already. */
static void
add_terms(TermTable *terms, void *argument)
{
    StringInfoData view = *(StringInfo) argument;

    for (uint32 count = pq_getmsgint(&view, 4); count > 0; count--)
    {
        TermProbe probe = read_term(&view);

        if (term_table_find(terms, &probe) < 0)
            term_table_add(terms, &probe);
    }
}

bool
view_adopt(Graph *graph, StringInfo view)
{
    const GraphCache *cache = graph->cache;

    if (pq_getmsgint(view, 4) != graph->tables.id ||
        (uint64) pq_getmsgint64(view) != cache->base.lineage[0] ||
        pq_getmsgint64(view) != cache->recent.change_count)
        return false;

    StringInfoData terms = *view;

    if (has_same_terms(&cache->recent.terms, view))
        return true;
    log_replay_after(graph, add_terms, &terms);
    return has_same_terms(&cache->recent.terms, &terms);
}
