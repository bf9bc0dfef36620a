/* term_pages.c: writes pages of terms, and expands them into the cache. */
#include "graticule.h"

#include "libpq/pqformat.h"

#include "store/dictionary.h"
#include "store/replica.h"
#include "store/term_pages.h"

#define LONG_TERM 1024
#define LOOK_BACK 8
#define LONG_TERM_MARK 255 /* in place of how far back the shared start is */

/* Each term is followed by a zero byte. A long term takes no room at all. */
typedef struct TermPage
{
    uint8 tags[PAGE_TERMS]; /* TAG_RESERVED past the last term */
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
write_page(Graph *graph, uint64 first, const TermEntry *terms, int count)
{
    StringInfoData row;

    row_begin(&row);
    for (int i = 0; i < count; i++)
    {
        StringInfoData own_row;

        pq_sendint8(&row, terms[i].tag);
        if (terms[i].length <= LONG_TERM)
        {
            append_term(&row, terms, i);
            continue;
        }
        pq_sendint8(&row, LONG_TERM_MARK);
        row_begin(&own_row);
        pq_sendbytes(&own_row, terms[i].data, terms[i].length);
        table_insert(&graph->tables, TABLE_DICTIONARY, long_term_row(first + i), &own_row);
    }
    table_insert(&graph->tables, TABLE_DICTIONARY, first / PAGE_TERMS, &row);
}

void
term_pages_write(Graph *graph)
{
    const TermTable *terms = &graph->replica->recent.terms;
    Base *base = &graph->replica->base;

    for (uint32 done = 0; done < terms->count; done += PAGE_TERMS)
    {
        CHECK_FOR_INTERRUPTS();
        write_page(graph, base->packed_terms, terms->entries + done,
                   Min(terms->count - done, PAGE_TERMS));
        base->packed_terms += PAGE_TERMS;
    }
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

    if (source < 0 || (term->shared > 0 &&
                       (term->back == 0 || term->shared >= starts[source + 1] - starts[source])))
        fail_damaged("a term shares its start with one that is not there");
    return term->shared + term->rest_length + 1;
}

static TermPage *
read_page(Graph *graph, int64 id)
{
    Row row = table_get(&graph->tables, TABLE_DICTIONARY, id);
    TermPage header = {.starts = {0}};
    StoredTerm terms[PAGE_TERMS];
    int count = 0;

    for (; count < PAGE_TERMS && row.bytes.next < row.bytes.end; count++)
    {
        header.tags[count] = bytes_number(&row.bytes, 1);
        header.starts[count + 1] =
            header.starts[count] + read_term(&row.bytes, header.starts, count, &terms[count]);
    }

    Size size = sizeof(TermPage) + header.starts[count];
    TermPage *page = MemoryContextAlloc(graph->replica->cache_context, size);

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
    cache_put(graph->replica, TABLE_DICTIONARY, id, page, size);
    return page;
}

static TermEntry
get_long_term(Graph *graph, uint64 number, uint8 tag)
{
    TermEntry *term = cache_get(graph->replica, TABLE_DICTIONARY, long_term_row(number));

    if (term != NULL)
        return *term;

    Row row = table_get(&graph->tables, TABLE_DICTIONARY, long_term_row(number));
    Size length = row.bytes.end - row.bytes.next;
    Size size = sizeof(TermEntry) + length + 1;

    if (length > TERM_LENGTH_LIMIT)
        fail_damaged("a term is too long");
    term = MemoryContextAlloc(graph->replica->cache_context, size);

    char *text = memcpy(term + 1, row.bytes.next, length);

    text[length] = '\0';
    *term = (TermEntry){text, length, tag};
    pfree(row.memory);
    cache_put(graph->replica, TABLE_DICTIONARY, row.id, term, size);
    return *term;
}

TermEntry
term_pages_get(Graph *graph, uint64 number)
{
    const TermPage *page = cache_get(graph->replica, TABLE_DICTIONARY, number / PAGE_TERMS);
    int index = number % PAGE_TERMS;

    if (page == NULL)
        page = read_page(graph, number / PAGE_TERMS);
    if (page->tags[index] == TAG_RESERVED)
        return (TermEntry){.data = "", .tag = TAG_RESERVED};

    uint32 room = page->starts[index + 1] - page->starts[index];

    if (room == 0)
        return get_long_term(graph, number, page->tags[index]);
    return (TermEntry){page->text + page->starts[index], room - 1, page->tags[index]};
}
