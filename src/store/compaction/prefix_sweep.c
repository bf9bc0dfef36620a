/*
 * prefix_sweep.c: looks for an IRI under each prefix.
 *
 * Nothing indexes IRIs by their starts. But a prefix remembers the first term that has it, and the
 * search goes on from there only once that term is gone, so each term is read about once in all.
 */
#include "graticule.h"

#include "store/cache.h"
#include "store/compaction/prefix_sweep.h"
#include "store/dictionary/term_pages.h"
#include "value/id_set.h"

/* Datatypes are stored as codes, so the dictionary does not show that their prefixes are in use. */
static const char *const standard_starts[] = {"http://www.w3.org/", "http://www.opengis.net/"};

#define NOT_FOUND PG_UINT64_MAX

typedef struct PrefixSearch
{
    TermTable iris;
    uint64 *first_uses; /* by position in iris */
    uint64 *lengths;    /* that they have, in order */
    int64 length_count;
    int64 missing;
} PrefixSearch;

/* An IRI's text, or a literal's datatype, which follows one byte of code. */
static void
note_term(PrefixSearch *search, TermEntry term, uint64 number)
{
    int skipped = term.tag == TAG_LITERAL;

    if (term.tag != TAG_IRI && term.tag != TAG_LITERAL)
        return;
    for (int64 i = 0; i < search->length_count && skipped + search->lengths[i] <= term.length; i++)
    {
        TermProbe start = term_probe(TAG_IRI, term.data + skipped, search->lengths[i]);
        int64 position = term_table_find(&search->iris, &start);

        if (position >= 0 && search->first_uses[position] == NOT_FOUND)
        {
            search->first_uses[position] = number;
            search->missing--;
        }
    }
}

/* The cached copy of a page may still have the terms that were just removed. */
static void
search_pages(Graph *graph, PrefixSearch *search, int64 first, int64 last)
{
    RowScan pages = term_pages_scan(graph, first);

    for (RowOrigin page; search->missing > 0 && row_scan_step(&pages, &page) && page.id <= last;)
    {
        uint64 present = term_page_tagged(graph, page.id, TAG_IRI) |
                         term_page_tagged(graph, page.id, TAG_LITERAL);

        cache_trim();
        for (int i = 0; i < PAGE_TERMS; i++)
            if ((present >> i & 1) != 0)
                note_term(search, term_pages_get(graph, page.id * PAGE_TERMS + i),
                          page.id * PAGE_TERMS + i);
    }
    row_scan_end(&pages);
}

static int64
position_of(const PrefixSearch *search, const Prefix *prefix)
{
    TermProbe probe = term_probe(TAG_IRI, prefix->iri, strlen(prefix->iri));

    return term_table_find(&search->iris, &probe);
}

static bool
is_standard(const Prefix *prefix)
{
    for (size_t i = 0; i < lengthof(standard_starts); i++)
        if (strncmp(prefix->iri, standard_starts[i], strlen(standard_starts[i])) == 0)
            return true;
    return false;
}

static PrefixSearch
search_begin(const List *prefixes)
{
    Size size = list_length(prefixes) * sizeof(uint64);
    PrefixSearch search = {{CurrentMemoryContext}, palloc(size), palloc(size)};
    ListCell *cell;

    foreach (cell, prefixes)
    {
        const Prefix *prefix = lfirst(cell);
        TermProbe probe = term_probe(TAG_IRI, prefix->iri, strlen(prefix->iri));

        if (is_standard(prefix) || term_table_find(&search.iris, &probe) >= 0)
            continue;
        search.first_uses[term_table_add(&search.iris, &probe)] = NOT_FOUND;
        search.lengths[search.missing++] = probe.entry.length;
    }
    search.length_count = ids_sort_distinct(search.lengths, search.missing);
    return search;
}

static void
find_uses(Graph *graph, PrefixSearch *search, const List *prefixes)
{
    IdSet *searched = id_set_create(CurrentMemoryContext);
    int64 first = PG_INT64_MAX;
    ListCell *cell;

    foreach (cell, prefixes)
    {
        const Prefix *prefix = lfirst(cell);
        int64 position = position_of(search, prefix);
        int64 page = (int64) (prefix->first_use / PAGE_TERMS);

        if (position >= 0 && search->first_uses[position] == NOT_FOUND &&
            id_set_add(searched, page))
            search_pages(graph, search, page, page);
        if (position >= 0 && search->first_uses[position] == NOT_FOUND)
            first = Min(first, page);
    }
    if (search->missing > 0)
        search_pages(graph, search, first, PG_INT64_MAX);
}

void
prefixes_sweep(Graph *graph)
{
    GraphCache *cache = graph->cache;
    const List *prefixes = cache->recent.prefixes.prefixes;
    PrefixSearch search = search_begin(prefixes);
    ListCell *cell;

    find_uses(graph, &search, prefixes);
    cache->recent.prefixes = (PrefixTable){0};
    foreach (cell, prefixes)
    {
        Prefix prefix = *(const Prefix *) lfirst(cell);
        int64 position = position_of(&search, &prefix);

        prefix.first_use = position < 0 ? 0 : search.first_uses[position];
        if (prefix.first_use != NOT_FOUND && cache->base.roots[ORDER_SPOX].count > 0)
            prefix_table_add(&cache->recent.prefixes, cache->recent_context, prefix);
    }
}
