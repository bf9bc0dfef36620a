/* dictionary.c: finds terms among the recent ones, the packed ones, and those local to a call. */
#include "graticule.h"

#include "store/btree/tree.h"
#include "store/cache.h"
#include "store/dictionary/dictionary.h"
#include "store/dictionary/term_pages.h"
#include "store/log/compaction.h"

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

static TermId
find(Graph *graph, const TermProbe *probe)
{
    const GraphCache *cache = graph->cache;
    int64 position = term_table_find(&cache->recent.terms, probe);

    if (position >= 0)
        return term_make(probe->entry.tag, cache->base.packed_terms + position);
    return find_packed(graph, probe);
}

static bool
is_computed(const Graph *graph, TermTag tag)
{
    return tag == TAG_IRI && graph->computed_iris != NULL;
}

TermId
dictionary_find(Graph *graph, TermTag tag, const char *data, Size length)
{
    if (is_computed(graph, tag))
        return graph->computed_iris->find(graph, data, length);

    TermProbe probe = term_probe(tag, data, length);
    TermId id = find(graph, &probe);

    cache_trim();
    return id;
}

TermId
dictionary_add(Graph *graph, TermTag tag, const char *data, Size length)
{
    GraphCache *cache = graph->cache;
    TermProbe probe = term_probe(tag, data, length);
    TermId id = find(graph, &probe);

    if (id == TERM_NONE)
    {
        graph_require_write(graph);
        id =
            term_make(tag, cache->base.packed_terms + term_table_add(&cache->recent.terms, &probe));
        graph->version++;
        compact_if_full(graph);
    }
    cache_trim();
    return id;
}

TermId
dictionary_find_or_local(Graph *graph, TermTag tag, const char *data, Size length)
{
    TermProbe probe = term_probe(tag, data, length);
    int64 position = term_table_find(&graph->local_terms, &probe);

    /* Only a writer can have added a term since it was found missing. */
    bool known_missing = position >= 0 && graph->access != GRAPH_WRITE;
    TermId id = known_missing             ? TERM_NONE
                : is_computed(graph, tag) ? graph->computed_iris->find(graph, data, length)
                                          : find(graph, &probe);

    if (id == TERM_NONE && position < 0)
        position = term_table_add(&graph->local_terms, &probe);
    cache_trim();
    return id != TERM_NONE ? id : term_make(tag, LOCAL_TERM_FLAG | position);
}

uint32
dictionary_count_locals(const Graph *graph)
{
    return graph->local_terms.count;
}

void
dictionary_forget_locals(Graph *graph, uint32 count)
{
    term_table_truncate(&graph->local_terms, count);
}

static TermEntry
entry_of(Graph *graph, TermId id)
{
    const GraphCache *cache = graph->cache;
    uint64 number = term_payload(id);

    if (number < cache->base.packed_terms)
    {
        cache_trim();
        return term_pages_get(graph, number);
    }

    bool local = (number & LOCAL_TERM_FLAG) != 0;
    const TermTable *table = local ? &graph->local_terms : &cache->recent.terms;
    uint64 position = number - (local ? LOCAL_TERM_FLAG : cache->base.packed_terms);

    if (position >= table->count)
        fail_damaged("term %llu is missing", (unsigned long long) number);
    return table->entries[position];
}

TermBytes
dictionary_peek(Graph *graph, TermId id)
{
    if (!term_in_dictionary(id))
        fail_damaged("id %llx stands where a term of the dictionary belongs",
                     (unsigned long long) id);

    TermBytes text;

    if (is_computed(graph, term_tag(id)) && graph->computed_iris->text(graph, id, &text))
        return text;

    TermEntry entry = entry_of(graph, id);

    if (entry.tag != (term_tag(id) < TAG_IRI ? TAG_STRING : term_tag(id)))
        fail_damaged("term %llu is not of the kind its id says",
                     (unsigned long long) term_payload(id));
    return (TermBytes){entry.data, entry.length};
}

TermBytes
dictionary_copy(Graph *graph, TermId id)
{
    TermBytes bytes = dictionary_peek(graph, id);

    return (TermBytes){memcpy(palloc(bytes.length + 1), bytes.data, bytes.length + 1),
                       bytes.length};
}
