/* term_pages.c: writes pages of terms, and expands them into the cache. */
#include "graticule.h"

#include "libpq/pqformat.h"

#include "store/cache.h"
#include "store/dictionary/term_pages.h"

#define LONG_TERM 1024
#define LOOK_BACK 8
#define LEAST_SLOTS 256
#define LONG_TERM_MARK 255 /* in place of how far back the shared start is */

/* Each term is followed by a zero byte. A long term takes no room at all. */
typedef struct TermPage
{
    int64 id;
    LinkUse use;            /* of its slot */
    uint8 tags[PAGE_TERMS]; /* TAG_RESERVED where there is no term */
    uint32 starts[PAGE_TERMS + 1];
    char text[FLEXIBLE_ARRAY_MEMBER];
} TermPage;

typedef struct StoredTerm
{
    uint8 back;
    uint8 shared;
    uint16 rest_length;
    const char *rest;
} StoredTerm;

static const TermEntry no_term = {"", 0, TAG_RESERVED};

static int64
long_term_row(uint64 number)
{
    return -(int64) number - 1;
}

static int
shared_start(const TermEntry *left, const TermEntry *right)
{
    int limit = Min(Min(left->length, right->length), PG_UINT8_MAX);
    int length = 0;

    while (length + 8 <= limit && memcmp(left->data + length, right->data + length, 8) == 0)
        length += 8;
    while (length < limit && left->data[length] == right->data[length])
        length++;
    return length;
}

static void
append_term(StringInfo row, const TermEntry *terms, int index)
{
    const TermEntry *term = &terms[index];
    int best_back = 0;
    int best_shared = 0;

    for (int back = 1; back <= Min(index, LOOK_BACK); back++)
    {
        int shared = term[-back].length <= LONG_TERM ? shared_start(term - back, term) : 0;

        if (shared > best_shared)
        {
            best_back = back;
            best_shared = shared;
        }
    }
    pq_sendint8(row, best_back);
    pq_sendint8(row, best_shared);
    pq_sendint16(row, term->length - best_shared);
    pq_sendbytes(row, term->data + best_shared, term->length - best_shared);
}

static void
write_page(Graph *graph, int64 id, const TermEntry *terms, int count)
{
    StringInfoData row;

    row_begin(&row);
    for (int i = 0; i < count; i++)
    {
        pq_sendint8(&row, terms[i].tag);
        if (terms[i].length <= LONG_TERM)
            append_term(&row, terms, i);
        else
            pq_sendint8(&row, LONG_TERM_MARK);
    }
    tables_insert(&graph->tables, TABLE_DICTIONARY, id, &row);
}

static void
write_long_term(Graph *graph, uint64 number, const TermEntry *term)
{
    StringInfoData row;

    row_begin(&row);
    pq_sendbytes(&row, term->data, term->length);
    tables_insert(&graph->tables, TABLE_DICTIONARY, long_term_row(number), &row);
}

void
term_pages_write(Graph *graph)
{
    const TermTable *terms = &graph->cache->recent.terms;
    Base *base = &graph->cache->base;

    for (uint32 i = 0; i < terms->count; i++)
    {
        uint64 number = base->packed_terms + i;

        CHECK_FOR_INTERRUPTS();
        if (i % PAGE_TERMS == 0)
            write_page(graph, number / PAGE_TERMS, &terms->entries[i],
                       Min(terms->count - i, PAGE_TERMS));
        if (terms->entries[i].length > LONG_TERM)
            write_long_term(graph, number, &terms->entries[i]);
    }
    base->packed_terms += TYPEALIGN(PAGE_TERMS, terms->count);
}

/* Reads the term at index, given where the earlier ones start, and returns the room it needs. */
static uint32
read_term(ByteReader *bytes, const uint32 *starts, int index, StoredTerm *term)
{
    term->back = bytes_number(bytes, 1);
    if (term->back == LONG_TERM_MARK)
        return 0;
    term->shared = bytes_number(bytes, 1);
    term->rest_length = bytes_number(bytes, 2);
    term->rest = bytes_take(bytes, term->rest_length);

    int source = index - term->back;

    if (term->shared + term->rest_length > LONG_TERM)
        fail_damaged("a page holds a long term");
    if (source < 0 || (term->shared > 0 &&
                       (term->back == 0 || term->shared >= starts[source + 1] - starts[source])))
        fail_damaged("a term shares its start with one that is not there");
    return term->shared + term->rest_length + 1;
}

static TermPage *
expand_page(Row row, MemoryContext context)
{
    TermPage header = {.id = row.id};
    StoredTerm terms[PAGE_TERMS];
    int count = 0;

    for (; count < PAGE_TERMS && row.bytes.next < row.bytes.end; count++)
    {
        header.tags[count] = bytes_number(&row.bytes, 1);
        header.starts[count + 1] =
            header.starts[count] + read_term(&row.bytes, header.starts, count, &terms[count]);
    }

    TermPage *page = MemoryContextAlloc(context, sizeof(TermPage) + header.starts[count]);

    *page = header;
    for (int i = 0; i < count; i++)
    {
        const StoredTerm *term = &terms[i];
        char *text = page->text + page->starts[i];

        if (term->back == LONG_TERM_MARK)
            continue;
        memmove(text, page->text + page->starts[i - term->back], term->shared);
        memcpy(text + term->shared, term->rest, term->rest_length);
        text[term->shared + term->rest_length] = '\0';
    }
    pfree(row.memory);
    return page;
}

static TermEntry
get_long_term(Graph *graph, uint64 number, uint8 tag)
{
    TermEntry *term = cache_get(graph->cache, TABLE_DICTIONARY, long_term_row(number));

    if (term != NULL)
        return *term;

    Row row = tables_get(&graph->tables, TABLE_DICTIONARY, long_term_row(number));
    Size length = row.bytes.end - row.bytes.next;
    Size size = sizeof(TermEntry) + length + 1;

    if (length > TERM_LENGTH_LIMIT)
        fail_damaged("a term is too long");
    term = MemoryContextAlloc(graph->cache->block_context, size);

    char *text = memcpy(term + 1, row.bytes.next, length);

    text[length] = '\0';
    *term = (TermEntry){text, length, tag};
    pfree(row.memory);
    cache_put(graph->cache, TABLE_DICTIONARY, row.id, term, NULL);
    return *term;
}

static inline TermPage **
slot_of(const GraphCache *cache, int64 id)
{
    return &cache->page_slots[id & (cache->page_slot_count - 1)];
}

static void
leave_slot(GraphCache *cache, void *item)
{
    const TermPage *page = item;

    if (cache->page_slot_count == 0 || *slot_of(cache, page->id) != page)
        return;
    cache_note_use(cache, TABLE_DICTIONARY, page->id, page->use);
    *slot_of(cache, page->id) = NULL;
}

/* They grow with the cache, so that a connection's first query does not pay for a large graph. */
static void
grow_slots(GraphCache *cache)
{
    uint32 count = Max(2 * cache->page_slot_count, LEAST_SLOTS);
    TermPage **slots = MemoryContextAllocZero(cache->block_context, count * sizeof(TermPage *));

    if (cache->page_slot_count > 0)
        pfree(cache->page_slots);
    cache->page_slots = slots;
    cache->page_slot_count = count;
}

static pg_noinline TermPage *
fill_slot(Graph *graph, int64 id)
{
    GraphCache *cache = graph->cache;
    TermPage *page = cache_get(cache, TABLE_DICTIONARY, id);

    if (page == NULL)
    {
        page = expand_page(tables_get(&graph->tables, TABLE_DICTIONARY, id), cache->block_context);
        cache_put(cache, TABLE_DICTIONARY, id, page, leave_slot);
    }
    if (cache->page_slot_count == 0 ||
        (cache->page_slot_count <= id && cache->page_slot_count < 2 * cache->row_index.count))
        grow_slots(cache);
    page->use = (LinkUse){cache->calls};
    return *slot_of(cache, id) = page;
}

static inline const TermPage *
get_page(Graph *graph, int64 id)
{
    GraphCache *cache = graph->cache;
    TermPage *page = cache->page_slot_count == 0 ? NULL : *slot_of(cache, id);

    if (unlikely(page == NULL || page->id != id))
        page = fill_slot(graph, id);
    link_follow(&page->use, cache);
    return page;
}

/* A long term has no data, and a length that only tells that it is long. */
static inline TermEntry
page_entry(const TermPage *page, int index)
{
    if (page->tags[index] == TAG_RESERVED)
        return no_term;

    uint32 room = page->starts[index + 1] - page->starts[index];

    if (room == 0)
        return (TermEntry){NULL, LONG_TERM + 1, page->tags[index]};
    return (TermEntry){page->text + page->starts[index], room - 1, page->tags[index]};
}

TermEntry
term_pages_get(Graph *graph, uint64 number)
{
    TermEntry term = page_entry(get_page(graph, number / PAGE_TERMS), number % PAGE_TERMS);

    return term.data != NULL ? term : get_long_term(graph, number, term.tag);
}

RowScan
term_pages_scan(Graph *graph, int64 first)
{
    return row_scan_begin(&graph->tables, TABLE_DICTIONARY, first,
                          (int64) graph->cache->base.packed_terms / PAGE_TERMS - 1,
                          ForwardScanDirection);
}

uint64
term_page_tagged(Graph *graph, int64 id, TermTag tag)
{
    TermPage *page =
        expand_page(tables_get(&graph->tables, TABLE_DICTIONARY, id), CurrentMemoryContext);
    uint64 bits = 0;

    for (int i = 0; i < PAGE_TERMS; i++)
        bits |= (uint64) (page->tags[i] == tag) << i;
    pfree(page);
    return bits;
}

void
term_page_remove(Graph *graph, int64 id, uint64 removed)
{
    /* Not the cached copy, which may still have terms that an earlier sweep removed. */
    TermPage *page =
        expand_page(tables_take(&graph->tables, TABLE_DICTIONARY, id), CurrentMemoryContext);
    TermEntry terms[PAGE_TERMS];
    int count = 0;

    for (int i = 0; i < PAGE_TERMS; i++)
    {
        terms[i] = page_entry(page, i);
        if ((removed >> i & 1) != 0 && terms[i].data == NULL)
            tables_delete(&graph->tables, TABLE_DICTIONARY, long_term_row(id * PAGE_TERMS + i));
        if ((removed >> i & 1) != 0)
            terms[i] = no_term;
        if (terms[i].tag != TAG_RESERVED)
            count = i + 1;
    }
    if (count > 0)
        write_page(graph, id, terms, count);
    pfree(page);
}
