/* lookup.c: finds a term by its bytes, through the tree of hashes, or by its number. */
#include "graticule.h"

#include "store/btree/tree.h"
#include "store/dictionary/lookup.h"
#include "store/dictionary/term_pages.h"

static Walker *
hash_walker(Graph *graph)
{
    if (graph->hash_walker == NULL)
    {
        graph->hash_walker = MemoryContextAlloc(graph->context, sizeof(Walker));
        *graph->hash_walker = (Walker){.graph = graph, .tree = TREE_TERM_HASHES};
    }
    return graph->hash_walker;
}

/* The keys are (hash, number). A cursor could trim the cache, where the probe's bytes may lie. */
static TermId
find_packed(Graph *graph, const TermProbe *probe)
{
    Walker *walker = hash_walker(graph);
    Key key = {{probe->hash}};

    for (walker_find(walker, &key); walker->leaf != NULL; walker_advance(walker))
    {
        RowSpan span = block_find(walker->leaf, &key, &key, 0);

        for (int row = span.start; row < span.end; row++)
        {
            uint64 number = term_payload(column_get(&walker->leaf->column[1], row));
            TermEntry candidate = term_pages_get(graph, number);

            if (term_entry_equal(&candidate, &probe->entry))
                return term_make(candidate.tag, number);
        }
        if (walker->next == NULL || walker->next->part[0] != probe->hash)
            break;
        CHECK_FOR_INTERRUPTS();
    }
    return TERM_NONE;
}

/* Every call looks up the labels and keys of its text, which are the same few each time. */
static TermId
find_packed_again(Graph *graph, const TermProbe *probe)
{
    Recent *recent = &graph->cache->recent;
    FoundTerm *found = &recent->found_terms[probe->hash % FOUND_TERM_SLOTS];

    if (found->hash == probe->hash && found->term != TERM_NONE && !recent->is_torn)
    {
        TermEntry candidate = term_pages_get(graph, term_payload(found->term));

        if (term_entry_equal(&candidate, &probe->entry))
            return found->term;
    }

    TermId term = find_packed(graph, probe);

    if (term != TERM_NONE)
        *found = (FoundTerm){probe->hash, term};
    return term;
}

TermId
term_find_recent(const Graph *graph, const TermProbe *probe)
{
    const GraphCache *cache = graph->cache;
    int64 position = term_table_find(&cache->recent.terms, probe);

    return position < 0 ? TERM_NONE
                        : term_make(probe->entry.tag, cache->base.packed_terms + position);
}

TermId
term_find(Graph *graph, const TermProbe *probe)
{
    TermId id = term_find_recent(graph, probe);

    return id != TERM_NONE ? id : find_packed_again(graph, probe);
}

TermEntry
term_by_number(Graph *graph, uint64 number)
{
    const GraphCache *cache = graph->cache;

    if (number < cache->base.packed_terms)
    {
        cache_trim();
        return term_pages_get(graph, number);
    }
    if (number - cache->base.packed_terms >= cache->recent.terms.count)
        fail_damaged("term %llu is missing", (unsigned long long) number);
    return cache->recent.terms.entries[number - cache->base.packed_terms];
}
