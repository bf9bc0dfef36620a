/* dictionary.c: gives ids to terms, whether the graph has them or only one call does. */
#include "graticule.h"

#include "store/cache.h"
#include "store/compaction/compaction.h"
#include "store/dictionary/dictionary.h"
#include "store/dictionary/lookup.h"
#include "store/dictionary/term_pages.h"
#include "store/mapped.h"

static bool
is_computed(const Graph *graph, TermTag tag)
{
    return tag == TAG_IRI && graph->computed_iris != NULL;
}

static TermId
add_recent(Graph *graph, const TermProbe *probe)
{
    GraphCache *cache = graph->cache;
    TermId id = term_make(probe->entry.tag,
                          cache->base.packed_terms + term_table_add(&cache->recent.terms, probe));

    graph->version++;
    compact_if_full(graph);
    return id;
}

/*
 * Beside other writers, a miss would hide from the call's reads just what it was looking for. With
 * an id, the call goes on to read a range of facts, empty for now, that can be checked like any
 * other.
 */
static TermId
find(Graph *graph, const TermProbe *probe)
{
    TermTag tag = probe->entry.tag;

    if (unlikely(graph->mapped != NULL))
        return tag == TAG_STRING || tag >= TAG_VALUE
                   ? mapped_methods->find_term(graph->mapped, probe)
                   : TERM_NONE;

    TermId id = term_find(graph, probe);
    Recent *recent = &graph->cache->recent;

    if (id != TERM_NONE || graph->writing.reads == NULL)
        return id;
    recent->doubtful_terms = recent->terms.count + 1;
    return add_recent(graph, probe);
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
    TermProbe probe = term_probe(tag, data, length);
    TermId id = term_find(graph, &probe);

    if (id == TERM_NONE)
    {
        graph_require_write(graph);
        id = add_recent(graph, &probe);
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

static inline TermEntry
entry_of(Graph *graph, TermId id)
{
    uint64 number = term_payload(id);

    if (number < graph->cache->base.packed_terms)
    {
        cache_trim();
        return term_pages_get(graph, number);
    }
    if (term_is_local(id) && number - LOCAL_TERM_FLAG < graph->local_terms.count)
        return graph->local_terms.entries[number - LOCAL_TERM_FLAG];
    return graph->mapped != NULL ? mapped_methods->read_term(graph->mapped, number)
                                 : term_by_number(graph, number);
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
